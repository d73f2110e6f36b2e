//! How far apart two values are, and how far they may be.

use lowerdeck_api::{ElemType, Element, SmallFloat, TypeClass, agreement::Tolerance};

struct Precision {
    dtype: ElemType,
    /// The step from 1 to the next value.
    epsilon: f64,
    /// Below this, the steps get no smaller.
    least_normal: f64,
    /// How many steps a value may be off: enough for a fused multiply or another library's `exp`.
    steps: f64,
    /// How many steps of a tensor's typical element a sum that cancels may be off.
    steps_near_zero: f64,
}

/// The coarsest first. A narrow type gets fewer steps, as a few of them are already per cents.
const PRECISIONS: [Precision; 4] = {
    const fn row(dtype: ElemType, bits: u32, least_normal: f64, steps: [f64; 2]) -> Precision {
        let epsilon = 1.0 / (1u64 << bits) as f64;
        Precision { dtype, epsilon, least_normal, steps: steps[0], steps_near_zero: steps[1] }
    }
    [
        row(ElemType::Bf16, 7, f32::MIN_POSITIVE as f64, [2.0, 2.0]),
        row(ElemType::F16, 10, 1.0 / 16_384.0, [4.0, 8.0]),
        row(ElemType::F32, 23, f32::MIN_POSITIVE as f64, [32.0, 256.0]),
        row(ElemType::F64, 52, f64::MIN_POSITIVE, [32.0, 256.0]),
    ]
};

#[derive(Clone, Copy)]
pub struct Bounds {
    pub rtol: f64,
    /// `None` leaves it to be found from the elements.
    pub atol: Option<f64>,
    /// The most that a found `atol` may be, as a share of the typical element.
    pub near_zero: f64,
    least_normal: f64,
}

impl Bounds {
    const EXACT: Self = Self { rtol: 0.0, atol: Some(0.0), near_zero: 0.0, least_normal: 0.0 };

    /// For a result of `dtype`, whose reference is rounded to `reference`.
    pub fn new(dtype: ElemType, reference: ElemType, Tolerance { rtol, atol }: Tolerance) -> Self {
        let types = [dtype.real(), reference.real()];
        let small = types.into_iter().find_map(|dtype| {
            let format = SmallFloat::of(dtype)?;
            let (epsilon, least_normal) =
                (0.5f64.powi(format.digits.into()), format.least_normal());
            // One step, and none where a step is as large as the number.
            Some(Precision {
                dtype,
                epsilon,
                least_normal,
                steps: f64::from(format.digits.min(1)),
                steps_near_zero: 0.0,
            })
        });
        match (
            dtype.class(),
            small.as_ref().or(PRECISIONS.iter().find(|row| types.contains(&row.dtype))),
        ) {
            (TypeClass::Bool | TypeClass::Bytes, _) => Self::EXACT,
            (TypeClass::Float | TypeClass::Complex, Some(row)) => Self {
                rtol: rtol.unwrap_or(row.steps * row.epsilon),
                atol,
                near_zero: row.steps_near_zero * row.epsilon,
                least_normal: row.least_normal,
            },
            _ => Self { rtol: rtol.unwrap_or(0.0), atol: atol.or(Some(0.0)), ..Self::EXACT },
        }
    }

    pub fn is_exact(self) -> bool {
        self.rtol == 0.0 && self.atol == Some(0.0)
    }

    /// How far off a value of this size may be, before `atol`.
    pub fn room(self, size: f64) -> f64 {
        self.rtol * size.max(self.least_normal)
    }
}

/// That of its finite parts.
pub fn size(value: Element) -> f64 {
    let (re, im) = value.as_complex();
    let [re, im] = [re, im].map(|part| if part.is_finite() { part.abs() } else { 0.0 });
    length(re, im).min(f64::MAX)
}

/// `None` if they are the same, as any two NaNs are. The two zeros are not, and are 0 apart.
pub fn gap(a: Element, b: Element) -> Option<f64> {
    let is_integer = |value| !matches!(value, Element::Float(_) | Element::Complex(..));
    if (is_integer(a) || is_integer(b))
        && let (Some(a), Some(b)) = (whole(a), whole(b))
    {
        return (a != b).then(|| a.abs_diff(b) as f64);
    }
    let of_parts = |a: f64, b: f64| match (a - b).abs() {
        _ if a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan()) => None,
        gap if gap.is_nan() => Some(f64::INFINITY),
        gap => Some(gap),
    };
    let (a, b) = (a.as_complex(), b.as_complex());
    match (of_parts(a.0, b.0), of_parts(a.1, b.1)) {
        (None, None) => None,
        (re, im) => Some(length(re.unwrap_or(0.0), im.unwrap_or(0.0))),
    }
}

/// Exact also past 2^53, where a double cannot tell an integer from its neighbours.
fn whole(value: Element) -> Option<i128> {
    match value {
        Element::Float(value) => (value.fract() == 0.0 && value.abs() < 1e30).then_some(value as _),
        _ => value.as_int(),
    }
}

/// `hypot` is slow, and most values are real.
fn length(re: f64, im: f64) -> f64 {
    if im == 0.0 { re } else { re.hypot(im) }
}
