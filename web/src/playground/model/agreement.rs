//! Whether two runs gave the same.

use crate::units;
use lowerdeck_api::{ElemType, Element, Run, Tensor};

/// Floats this many roundings apart come of a sum in another order, or of a fused multiply.
const ROUNDINGS: f64 = 16.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Same,
    Close,
    Different,
}

pub struct Agreement {
    pub verdict: Verdict,
    pub details: Vec<String>,
}

impl Agreement {
    pub fn of([a, b]: [&Run; 2]) -> Self {
        let tensors = |run: &Run| -> Vec<_> {
            run.outputs.iter().chain(run.written.iter().map(|it| &it.tensor)).cloned().collect()
        };
        let (of_a, of_b) = (tensors(a), tensors(b));
        let mut findings = Vec::new();
        if of_a.len() != of_b.len() {
            let counts =
                format!("A gives {}, B {}.", units::count(of_a.len(), "result"), of_b.len());
            findings.push((Verdict::Different, counts));
        }
        for ((a, b), number) in of_a.iter().zip(&of_b).zip(1..) {
            findings
                .extend(compare(a, b).map(|(it, how)| (it, format!("Output {number}: {how}."))));
        }
        if printed(a) != printed(b) {
            findings.push((Verdict::Different, "They print different text.".into()));
        } else if of_a.is_empty() && a.stdout.is_empty() && findings.is_empty() {
            findings.push((Verdict::Same, "Neither returns or prints anything.".into()));
        }
        let verdict = findings.iter().map(|it| it.0).max().unwrap_or(Verdict::Same);
        Self { verdict, details: findings.into_iter().map(|it| it.1).collect() }
    }
}

/// Without the addresses that `printMemref` shows, which differ from run to run.
fn printed(run: &Run) -> String {
    let parts = run.stdout.split("base@ = 0x").enumerate();
    let is_address = |index: usize, c: char| index > 0 && c.is_ascii_hexdigit();
    parts.map(|(index, part)| part.trim_start_matches(|c| is_address(index, c))).collect()
}

/// Nothing if every element is the same.
fn compare(a: &Tensor, b: &Tensor) -> Option<(Verdict, String)> {
    if (a.dtype, &a.shape) != (b.dtype, &b.shape) {
        let [a, b] = [a, b].map(|it| format!("{} of shape {:?}", it.dtype, it.shape));
        return Some((Verdict::Different, format!("A gives {a}, B {b}")));
    }
    if a.strings != b.strings {
        return Some((Verdict::Different, "their bytes differ".into()));
    }
    let pairs = a.elements().iter().zip(b.elements());
    let mut pairs: Vec<_> = pairs.collect();
    let mut extent = units::count(pairs.len(), "element");
    if let (Some(a), Some(b)) = (&a.summary, &b.summary) {
        let nans = [a.nans, b.nans].map(Element::unsigned);
        pairs.extend([(a.min, b.min), (a.max, b.max), (a.mean, b.mean), nans.into()]);
        extent = format!("the first {extent}, and the min, max, mean and NaNs of all");
    }
    let gaps: Vec<_> = pairs.iter().map(|&(x, y)| gap(x, y, a.dtype)).collect();
    let Some((worst, gap)) =
        gaps.iter().enumerate().filter(|it| *it.1 > 0.0).max_by(|x, y| x.1.total_cmp(y.1))
    else {
        return a.summary.is_some().then(|| (Verdict::Same, format!("compared by {extent}")));
    };
    let count = gaps.iter().filter(|&&gap| gap > 0.0).count();
    let [x, y] = <[_; 2]>::from(pairs[worst]).map(|it| it.display(a.dtype));
    let place =
        if worst < a.elements().len() { format!(" at element {worst}") } else { String::new() };
    let verdict = if *gap <= ROUNDINGS { Verdict::Close } else { Verdict::Different };
    Some((verdict, format!("they differ in {count} of {extent}, most{place}: {x} and {y}")))
}

/// In roundings of the larger of the two.
fn gap(x: Element, y: Element, dtype: ElemType) -> f64 {
    let ((a, b), (c, d)) = (x.as_complex(), y.as_complex());
    let is_same = |x: f64, y: f64| x == y || (x.is_nan() && y.is_nan());
    let digits = match dtype.real() {
        ElemType::Bf16 => 8,
        ElemType::F16 => 11,
        ElemType::F32 => 24,
        ElemType::F64 => 53,
        _ => return if x == y { 0.0 } else { f64::INFINITY },
    };
    if is_same(a, c) && is_same(b, d) {
        return 0.0;
    }
    let relative = (a - c).hypot(b - d) / a.hypot(b).max(c.hypot(d));
    if relative.is_nan() { f64::INFINITY } else { relative * 2f64.powi(digits) }
}
