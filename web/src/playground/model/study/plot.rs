//! A unary template over a range, and how far it is from a wider reference.

use super::{
    Subject,
    format::Format,
    functions::{self, USUAL_RANGE},
    reference::{self, Reference},
};
use lowerdeck_api::{ElemType, TypeClass};

const SAMPLES: u32 = 4096;
/// A positive range whose ends are this far apart is sampled and drawn logarithmically.
const LOGARITHMIC_RATIO: f64 = 1000.0;
/// Zeros and poles lie at whole numbers, so a range with up to this many has them all sampled.
const MOST_WHOLE_NUMBERS: f64 = 64.0;

pub struct Plot {
    pub input: ElemType,
    pub is_logarithmic: bool,
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    /// Or why there is nothing to say of it.
    pub accuracy: Result<Accuracy, String>,
}

pub struct Accuracy {
    pub reference: &'static str,
    /// Signed. Infinite where only one side is NaN or infinite.
    pub ulps: Vec<f64>,
    pub is_in_ulp_of_one: bool,
}

/// The types of the operand and of the result, if the subject can be plotted.
pub fn types(subject: &Subject) -> Result<[ElemType; 2], String> {
    let ([input], [output]) = (&subject.entry.inputs[..], &subject.run.outputs[..]) else {
        return Err("A plot is for a kernel of one input and one output.".into());
    };
    let value = input.value.as_ref().filter(|value| value.admits(&[SAMPLES.into()]));
    let value = value.ok_or("A plot needs an input that takes a vector of any length.")?;
    let types = [value.dtype, output.dtype];
    match types.iter().any(|elem| elem.class() == TypeClass::Complex) {
        true => Err("A plot is for real types.".into()),
        false => Ok(types),
    }
}

pub fn default_range(subject: &Subject) -> [f64; 2] {
    functions::alone_in(subject.source()).map_or(USUAL_RANGE, |op| op.range)
}

/// An end that is left empty is the default's.
pub fn read_range(texts: &[String; 2], default: [f64; 2]) -> Result<[f64; 2], String> {
    let read = |end: usize| match texts[end].trim() {
        "" => Ok(default[end]),
        text => (text.replace('−', "-").parse().ok().filter(|it: &f64| it.is_finite()))
            .ok_or_else(|| format!("`{text}` is not a finite number.")),
    };
    let (low, high) = (read(0)?, read(1)?);
    if low < high { Ok([low, high]) } else { Err("From must be below To.".into()) }
}

pub async fn measure(subject: &Subject, range: [f64; 2]) -> Result<Plot, String> {
    let types @ [input, output] = types(subject)?;
    let (xs, is_logarithmic) = samples(input, range);
    if xs.len() < 2 {
        return Err(format!("The range holds fewer than two values of {input}."));
    }
    let (_, ys) = reference::evaluate(subject.request.clone(), subject.call().entry, &xs).await?;
    if ys.len() != xs.len() {
        return Err("A plot is for a kernel that gives one value for each that it takes.".into());
    }
    let accuracy = match Format::of(output) {
        None => Err(format!("The result is {output}, which has no ulp to measure an error in.")),
        Some(format) => (reference::at(subject, types, &xs).await)
            .map(|reference| accuracy(subject, format, &ys, reference))
            .map_err(|cause| format!("There is no wider reference. {cause}")),
    };
    Ok(Plot { input, is_logarithmic, xs, ys, accuracy })
}

/// Distinct values of the type, rising, and whether they are spread logarithmically.
fn samples(elem: ElemType, range: [f64; 2]) -> (Vec<f64>, bool) {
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
    let [low, high] = range.map(|end| round(end.clamp(least, most)));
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
    (xs, is_logarithmic)
}

fn accuracy(subject: &Subject, format: Format, ys: &[f64], reference: Reference) -> Accuracy {
    let floor = functions::alone_in(subject.source()).map_or(0.0, |op| op.ulp_floor);
    let error = |(&y, &[high, low]): (&f64, &[f64; 2])| {
        if y.is_finite() && high.is_finite() {
            ((y - high) - low) / format.ulp(high.abs().max(floor))
        } else if y == format.round(high) || (y.is_nan() && high.is_nan()) {
            0.0
        } else {
            f64::INFINITY
        }
    };
    let ulps = ys.iter().zip(&reference.values).map(error).collect();
    Accuracy { reference: reference.name, ulps, is_in_ulp_of_one: floor > 0.0 }
}

impl Plot {
    /// The results, with gaps for the few near a pole that would flatten all the others.
    pub fn without_spikes(&self) -> Vec<f64> {
        let mut sorted: Vec<_> = self.ys.iter().copied().filter(|y| y.is_finite()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let bulk = &sorted[sorted.len() / 25..sorted.len() - sorted.len() / 25];
        let (low, high) = match bulk {
            [low, .., high] if low < high => (low - (high - low), high + (high - low)),
            _ => return self.ys.clone(),
        };
        let is_spike = |y: f64| y.is_finite() && !(low..=high).contains(&y);
        self.ys.iter().map(|&y| if is_spike(y) { f64::NAN } else { y }).collect()
    }
}
