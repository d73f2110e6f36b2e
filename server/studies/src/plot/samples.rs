//! The points at which a function is plotted.

use super::format::Format;
use lowerdeck_api::{ElemType, study::Range};

/// Before those that round to one value are merged, and a few are added.
pub const SAMPLES: u32 = 4096;
/// A positive range whose ends are this far apart is sampled and drawn logarithmically.
const LOGARITHMIC_RATIO: f64 = 1000.0;
/// Zeros and poles lie at whole numbers, so a range with up to this many has them all sampled.
const MOST_WHOLE_NUMBERS: f64 = 64.0;

pub struct Samples {
    /// Distinct values of the type, rising.
    pub xs: Vec<f64>,
    pub is_logarithmic: bool,
}

impl Samples {
    pub fn of(elem: ElemType, Range { from, to }: Range) -> Self {
        let format = Format::of(elem);
        let (least, most) = match (format, elem.int_range()) {
            (Some(format), _) => (-format.largest(), format.largest()),
            // A double carries an integer exactly up to 2^53.
            (None, range) => {
                let (least, most) = range.unwrap_or_default();
                (least.max(-1 << 53) as f64, most.min(1 << 53) as f64)
            }
        };
        let round = |x: f64| format.map_or(x.round(), |format| format.round(x));
        let [low, high] = [from, to].map(|end| round(end.clamp(least, most)));
        let is_logarithmic = low > 0.0 && high / low >= LOGARITHMIC_RATIO;
        let between = |a: f64, b: f64, share: f64| a * (1.0 - share) + b * share;
        let spread = (0..SAMPLES).map(f64::from).map(|index| {
            // An even grid would have short mantissas, on which much arithmetic is exact.
            let jitter = (index * std::f64::consts::SQRT_2).fract();
            let share = (index + jitter) / f64::from(SAMPLES);
            match is_logarithmic {
                // Without the nudge, each logarithm would be almost exactly a double.
                true => between(low.ln(), high.ln(), share).exp() * (1.0 + 1e-9 * jitter),
                false => between(low, high, share),
            }
        });
        let wholes = if high - low <= MOST_WHOLE_NUMBERS { MOST_WHOLE_NUMBERS as u32 } else { 0 };
        let wholes = (0..wholes).map(|step| low.ceil() + f64::from(step));
        let all = spread.chain(wholes).chain([low, 0.0, high]);
        // Adding zero turns -0 into 0.
        let mut xs: Vec<_> = all.map(|x| round(x.clamp(low, high)) + 0.0).collect();
        xs.sort_unstable_by(f64::total_cmp);
        xs.dedup();
        Self { xs, is_logarithmic }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use half::{bf16, f16};

    fn samples(elem: ElemType, from: f64, to: f64) -> Samples {
        Samples::of(elem, Range { from, to })
    }

    #[test]
    fn an_integer_type_gets_its_own_values_only() {
        assert_eq!(samples(ElemType::Ui8, -5.0, 2.4).xs, [0.0, 1.0, 2.0]);
        assert_eq!(samples(ElemType::I1, -5.0, 5.0).xs, [0.0, 1.0]);
        assert_eq!(samples(ElemType::I8, -1e9, 1e9).xs.len(), 256);
    }

    #[test]
    fn each_decade_of_a_wide_range_gets_as_many() {
        let Samples { xs, is_logarithmic } = samples(ElemType::F32, 1e-4, 1e4);
        let below_one = xs.iter().filter(|&&x| x < 1.0).count();
        assert!(is_logarithmic && below_one.abs_diff(2048) <= 2, "{below_one}");
        assert!(!samples(ElemType::F32, 0.0, 1e4).is_logarithmic);
    }

    #[test]
    fn any_range_gives_rising_values_of_the_type_with_its_whole_numbers() {
        type Rounding = fn(f64) -> f64;
        let types: [(_, Rounding); 5] = [
            (ElemType::F16, |x| f16::from_f64(x).to_f64()),
            (ElemType::Bf16, |x| bf16::from_f64(x).to_f64()),
            (ElemType::F32, |x| f64::from(x as f32)),
            (ElemType::F64, |x| x),
            (ElemType::I32, |x| f64::from(x as i32)),
        ];
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let (elem, held) = types[random.usize(..types.len())];
            let exponents = if random.bool() { -3..7 } else { -1000..1024 };
            let mut end = || (random.f64() * 1.4 - 0.4) * 2f64.powi(random.i32(exponents.clone()));
            let (a, b) = (end(), end());
            let xs = samples(elem, a.min(b), a.max(b)).xs;
            let case = format!("{elem} between {a} and {b}");
            assert!(xs.is_sorted_by(|a, b| a < b), "{case}");
            assert!(xs.iter().all(|&x| x.is_finite() && held(x) == x), "{case}");
            let (first, last) = (xs[0], xs[xs.len() - 1]);
            if elem == ElemType::F64 {
                assert_eq!((first, last), (a.min(b), a.max(b)));
            }
            let wholes = (-64..=64).map(f64::from).filter(|it| (first..=last).contains(it));
            let mut wanted = wholes.filter(|&it| it == 0.0 || last - first < 63.0);
            assert!(wanted.all(|whole| xs.contains(&whole)), "{case}");
        }
    }
}
