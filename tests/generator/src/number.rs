//! Element types and their values.

use half::{bf16, f16};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Elem {
    Int(u32),
    Index,
    F16,
    BF16,
    F32,
    F64,
}

#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// Zero-extended from its type's width.
    Int(u64),
    /// A value that its type holds exactly. All NaNs are one.
    Float(f64),
    /// Also what memory holds before it is written, and after it is freed.
    Poison,
}

pub const BOOL: Elem = Elem::Int(1);
pub const I64: Elem = Elem::Int(64);

impl Number {
    pub fn unsigned(self) -> Option<i128> {
        if let Self::Int(bits) = self { Some(bits.into()) } else { None }
    }

    pub fn signed(self, elem: Elem) -> Option<i128> {
        let spare = 128 - elem.bits();
        Some(self.unsigned()? << spare >> spare)
    }

    pub fn float(self) -> Option<f64> {
        if let Self::Float(x) = self { Some(x) } else { None }
    }

    pub fn truth(self) -> Option<bool> {
        Some(self.unsigned()? != 0)
    }

    pub fn is_poison(self) -> bool {
        matches!(self, Self::Poison)
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => {
                a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
            }
            _ => false,
        }
    }
}

impl From<bool> for Number {
    fn from(truth: bool) -> Self {
        Self::Int(truth.into())
    }
}

impl Elem {
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::Index | Self::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        !matches!(self, Self::Int(_) | Self::Index)
    }

    /// Whether the API's tensors have this type.
    pub fn crosses_api(self) -> bool {
        matches!(self.bits(), 1 | 8 | 16 | 32 | 64)
    }

    /// The bits of a float's significand, with the hidden one.
    pub fn precision(self) -> i32 {
        match self {
            Self::F16 => 11,
            Self::BF16 => 8,
            Self::F32 => 24,
            _ => 53,
        }
    }

    fn max_exponent(self) -> i32 {
        (1 << (self.bits() as i32 - self.precision() - 1)) - 1
    }

    /// The least and the greatest signed integer.
    pub fn range(self) -> (i128, i128) {
        let half = 1 << (self.bits() - 1);
        (-half, half - 1)
    }

    /// The distance between this type's floats around `x`.
    pub fn ulp(self, x: f64) -> f64 {
        let exponent = ((x.to_bits() >> 52) & 0x7ff) as i32 - 1023;
        let power = |n: i32| f64::from_bits(((n + 1023) as u64) << 52);
        power(exponent.clamp(1 - self.max_exponent(), 1023)) * power(1 - self.precision())
    }

    /// The nearest float of this type, with ties to even.
    pub fn round(self, x: f64) -> Number {
        if self == Self::F64 || !x.is_finite() {
            return Number::Float(x);
        }
        let rounded = (x / self.ulp(x)).round_ties_even() * self.ulp(x);
        let overflows = rounded.abs() >= 2f64.powi(self.max_exponent() + 1);
        Number::Float(if overflows { f64::INFINITY.copysign(x) } else { rounded })
    }

    /// An integer as this type: wrapped, or rounded once.
    pub fn whole(self, n: i128) -> Number {
        if !self.is_float() {
            return Number::Int(n as u64 & (u64::MAX >> (64 - self.bits())));
        }
        let near = n as f64;
        self.round_sum(near, (n - near as i128) as f64)
    }

    /// Rounds `near + rest` once, where `near` is the f64 nearest to that sum.
    pub fn round_sum(self, near: f64, rest: f64) -> Number {
        // An odd last bit keeps an inexact f64 from passing for a tie of the narrower type.
        let is_settled = self == Self::F64 || !near.is_finite() || near.to_bits() & 1 == 1;
        self.round(match rest {
            _ if is_settled || rest == 0.0 => near,
            ..0.0 => near.next_down(),
            _ => near.next_up(),
        })
    }

    pub fn encode(self, number: Number) -> Option<u64> {
        Some(match (self, number) {
            (_, Number::Poison) => return None,
            (_, Number::Int(bits)) => bits,
            (Self::F16, Number::Float(x)) => f16::from_f64(x).to_bits().into(),
            (Self::BF16, Number::Float(x)) => bf16::from_f64(x).to_bits().into(),
            (Self::F32, Number::Float(x)) => (x as f32).to_bits().into(),
            (_, Number::Float(x)) => x.to_bits(),
        })
    }

    pub fn decode(self, bits: u64) -> Number {
        match self {
            Self::F16 => Number::Float(f16::from_bits(bits as u16).to_f64()),
            Self::BF16 => Number::Float(bf16::from_bits(bits as u16).to_f64()),
            Self::F32 => Number::Float(f32::from_bits(bits as u32).into()),
            Self::F64 => Number::Float(f64::from_bits(bits)),
            _ => self.whole(bits.into()),
        }
    }

    /// As MLIR writes it in an attribute.
    pub fn literal(self, number: Number) -> Option<String> {
        Some(match number {
            Number::Float(x) if x.is_nan() => format!("0x{:X}", self.encode(NAN)?),
            Number::Float(x) if x.is_infinite() => format!("0x{:X}", self.encode(number)?),
            Number::Float(x) => {
                let text = format!("{x:?}");
                if text.contains('.') { text } else { text.replace('e', ".0e") }
            }
            _ if self == BOOL => number.unsigned()?.to_string(),
            _ => number.signed(self)?.to_string(),
        })
    }

    /// Small values, values at the type's edges, and any values, about as often each.
    pub fn draw(self, rng: &mut fastrand::Rng) -> Number {
        let sign = if rng.bool() { 1 } else { -1 };
        match (rng.u8(..8), self.is_float()) {
            (0..3, _) => self.whole(rng.i128(-4..10)),
            (3..5, false) => self.whole(sign * (1 << rng.u32(..self.bits())) + rng.i128(-1..=1)),
            (5, false) => self.whole(self.range().0 + rng.i128(-1..=1)),
            // Beside a tie between two floats.
            (6, false) => {
                let tie = (1 << [8, 11, 24][rng.usize(..3)]) + 1 + 2 * rng.i128(0..2);
                self.whole(sign * (tie << rng.u32(..self.bits())) + rng.i128(-1..=1))
            }
            (3..6, true) => self.round((rng.f64() - 0.5) * 2f64.powi(rng.i32(-2..10))),
            (6, true) => {
                let top = 2f64.powi(self.max_exponent());
                let greatest = top + (top - self.ulp(top));
                let least = self.ulp(0.0);
                let edges = [0.0, f64::INFINITY, f64::NAN, greatest, least, 0.5, 2.5, 1e-5];
                self.round(sign as f64 * edges[rng.usize(..edges.len())])
            }
            _ => self.decode(rng.u64(..)),
        }
    }
}

const NAN: Number = Number::Float(f64::NAN);

impl fmt::Display for Elem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Index => write!(f, "index"),
            Self::BF16 => write!(f, "bf16"),
            _ => write!(f, "f{}", self.bits()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_as_the_hardware_and_half_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let x = (rng.f64() - 0.5) * 2f64.powi(rng.i32(-160..140));
            let single = x as f32;
            assert_eq!(Elem::F32.round(x), Number::Float(single.into()));
            assert_eq!(Elem::F16.round(single.into()), Number::Float(f16::from_f32(single).into()));
            let brain = Number::Float(bf16::from_f32(single).into());
            assert_eq!(Elem::BF16.round(single.into()), brain);
            // Just past a tie, which two roundings would miss.
            let n = ((rng.i64(1 << 24..1 << 25) | 1) << 37) + rng.i64(-1..=1);
            assert_eq!(Elem::F32.whole(n.into()), Number::Float((n as f32).into()));
        }
    }
}
