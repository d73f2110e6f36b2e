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

#[cfg(test)]
mod tests {
    use super::*;
    use half::{bf16, f16};

    /// Every finite value from zero up.
    fn values(elem: ElemType) -> Vec<f64> {
        let value = |bits| match elem {
            ElemType::F16 => f16::from_bits(bits).to_f64(),
            _ => bf16::from_bits(bits).to_f64(),
        };
        (0..).map(value).take_while(|it| it.is_finite()).collect()
    }

    #[test]
    fn a_narrow_grid_is_that_of_its_bits() {
        for elem in [ElemType::F16, ElemType::Bf16] {
            let (format, values) = (Format::of(elem).unwrap(), values(elem));
            assert_eq!(Some(&format.largest()), values.last());
            for (bits, &[low, high]) in values.array_windows().enumerate() {
                let middle = low.midpoint(high);
                assert_eq!([format.ulp(low), format.ulp(-middle)], [high - low; 2], "{low}");
                let rounded =
                    [middle.next_down(), middle, middle.next_up()].map(|x| format.round(x));
                assert_eq!(rounded, [low, if bits % 2 == 0 { low } else { high }, high]);
            }
        }
    }

    #[test]
    fn a_wide_grid_is_the_processors() {
        let mut random = fastrand::Rng::with_seed(1);
        let [single, double] = [ElemType::F32, ElemType::F64].map(|it| Format::of(it).unwrap());
        for _ in 0..100_000 {
            let x = (random.f64() - 0.5) * 2f64.powi(random.i32(-160..140));
            let near = x as f32;
            assert_eq!(single.round(x), f64::from(near), "{x}");
            if near.abs() < f32::MAX {
                let step = near.abs().next_up() - near.abs();
                assert_eq!(single.ulp(near.into()), f64::from(step), "{x}");
            }
            let x = f64::from_bits(random.u64(..f64::MAX.to_bits()) >> (random.u32(..3) * 6));
            assert_eq!((double.round(x), double.ulp(x)), (x, x.next_up() - x), "{x}");
        }
    }
}
