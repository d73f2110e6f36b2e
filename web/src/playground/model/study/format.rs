//! The grid of a floating-point type, in doubles.

use lowerdeck_api::ElemType;

#[derive(Clone, Copy)]
pub struct Format {
    fraction_bits: i32,
    max_exponent: i32,
}

impl Format {
    pub fn of(elem: ElemType) -> Option<Self> {
        let (fraction_bits, max_exponent) = match elem {
            ElemType::F16 => (10, 15),
            ElemType::Bf16 => (7, 127),
            ElemType::F32 => (23, 127),
            ElemType::F64 => (52, 1023),
            _ => return None,
        };
        Some(Self { fraction_bits, max_exponent })
    }

    pub fn largest(self) -> f64 {
        (2.0 - power_of_two(-self.fraction_bits)) * power_of_two(self.max_exponent)
    }

    /// The distance between the type's values around this one.
    pub fn ulp(self, value: f64) -> f64 {
        let exponent = (value.abs().to_bits() >> 52) as i32 - 1023;
        let exponent = exponent.clamp(1 - self.max_exponent, self.max_exponent);
        power_of_two(exponent) * power_of_two(-self.fraction_bits)
    }

    pub fn round(self, value: f64) -> f64 {
        let ulp = self.ulp(value);
        let rounded = (value / ulp).round_ties_even() * ulp;
        if rounded.abs() > self.largest() { f64::INFINITY.copysign(value) } else { rounded }
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
