//! Floats of 8 bits and fewer.

use crate::ElemType;

/// What a format spends on values that are not finite.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    /// The highest exponent, for infinities and NaNs.
    Ieee,
    /// The highest code of each sign, for NaN.
    LastCode,
    /// The code of -0, for NaN.
    MinusZero,
    /// The highest code. It has only powers of two: no sign, and no zero.
    Scale,
    /// Nothing. What is too large becomes the greatest value, and a NaN becomes -0.
    Finite,
}

#[derive(Clone, Copy)]
pub struct SmallFloat {
    pub bits: u8,
    /// The bits after the point.
    pub digits: u8,
    pub bias: i32,
    specials: Specials,
}

impl SmallFloat {
    pub fn of(elem: ElemType) -> Option<Self> {
        use {ElemType::*, Specials::*};
        let (digits, bias, specials) = match elem {
            F8E3M4 => (4, 3, Ieee),
            F8E4M3 => (3, 7, Ieee),
            F8E4M3Fn => (3, 7, LastCode),
            F8E4M3Fnuz => (3, 8, MinusZero),
            F8E4M3B11Fnuz => (3, 11, MinusZero),
            F8E5M2 => (2, 15, Ieee),
            F8E5M2Fnuz => (2, 16, MinusZero),
            F8E8M0Fnu => (0, 127, Scale),
            _ => return None,
        };
        Some(Self { bits: 8, digits, bias, specials })
    }

    /// By MLIR's name. No tensor of a request has fewer than 8 bits.
    pub fn named(name: &str) -> Option<Self> {
        let (bits, digits, bias) = match name {
            "f4E2M1FN" => (4, 1, 1),
            "f6E2M3FN" => (6, 3, 1),
            "f6E3M2FN" => (6, 2, 3),
            _ => return Self::of(name.parse().ok()?),
        };
        Some(Self { bits, digits, bias, specials: Specials::Finite })
    }

    pub fn sign(self) -> u8 {
        1 << (self.bits - 1)
    }

    /// The code after that of the greatest finite value.
    pub fn past(self) -> u8 {
        match self.specials {
            Specials::Ieee => 0x80 - (1 << self.digits),
            Specials::LastCode => 0x7f,
            Specials::MinusZero | Specials::Finite => self.sign(),
            Specials::Scale => 0xff,
        }
    }

    /// As if every code were a positive number.
    fn magnitude(self, code: u8) -> f64 {
        let (exponent, fraction) =
            (i32::from(code >> self.digits), code & ((1 << self.digits) - 1));
        let fraction = f64::from(fraction) / f64::from(1 << self.digits);
        match exponent == 0 && self.specials != Specials::Scale {
            true => fraction * 2f64.powi(1 - self.bias),
            false => (1.0 + fraction) * 2f64.powi(exponent - self.bias),
        }
    }

    pub fn least_normal(self) -> f64 {
        self.magnitude(1 << self.digits)
    }

    pub fn decode(self, code: u8) -> f64 {
        let sign = self.sign();
        let is_negative = code > sign || (code == sign && self.specials != Specials::MinusZero);
        let is_negative = is_negative && self.specials != Specials::Scale;
        let size = match if is_negative { code - sign } else { code } {
            code if code < self.past() => self.magnitude(code),
            code if code == self.past() && self.specials == Specials::Ieee => f64::INFINITY,
            _ => return f64::NAN,
        };
        if is_negative { -size } else { size }
    }

    /// To the nearest, and at a tie to the even code. What it cannot hold becomes infinite, or NaN.
    pub fn encode(self, value: f64) -> u8 {
        if value.is_nan() || (self.specials == Specials::Scale && value <= 0.0) {
            return if self.specials == Specials::Ieee { 0x7f } else { self.past() };
        }
        // There are few enough codes to search.
        let rounds_to = |&code: &u8| {
            let halfway = self.magnitude(code).midpoint(self.magnitude(code + 1));
            value.abs() < halfway || (value.abs() == halfway && code % 2 == 0)
        };
        let codes: [u8; 256] = std::array::from_fn(|code| code as u8);
        let code = codes[..self.past().into()].partition_point(|code| !rounds_to(code)) as u8;
        let code = if self.specials == Specials::Finite { code.min(self.past() - 1) } else { code };
        let has_sign =
            value.is_sign_negative() && (code != 0 || self.specials != Specials::MinusZero);
        if has_sign { code | self.sign() } else { code }
    }

    /// Whether rounding keeps a number finite if it is, and infinite if it is.
    pub fn holds(self, value: f64) -> bool {
        let held = self.decode(self.encode(value));
        value.is_nan() || held == value || (held.is_finite() && value.is_finite())
    }
}
