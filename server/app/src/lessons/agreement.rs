//! Whether an answer's run gave what it should.

use lowerdeck_api::{Element, Run, Tensor};

/// Of a tensor's largest element. Enough for a sum in another order, or a fused multiply.
const FLOAT_TOLERANCE: f64 = 1e-5;

/// Names the first difference. `tolerance` is how far an element may be off.
pub fn check(found: &Run, wanted: &Run, tolerance: Option<f64>) -> Result<(), String> {
    let [(ours, n), (theirs, m)] = [found, wanted].map(|run| (&run.outputs, run.outputs.len()));
    if n != m {
        return Err(format!("the number of results is {n}, and should be {m}"));
    }
    for (index, (found, wanted)) in ours.iter().zip(theirs).enumerate() {
        let name = if m == 1 { "the result".into() } else { format!("result {}", index + 1) };
        check_tensor(&name, found, wanted, tolerance)?;
    }
    let changed = |run: &Run| run.written.iter().map(|it| it.index + 1).collect::<Vec<_>>();
    if changed(found) != changed(wanted) {
        let [found, wanted] = [found, wanted].map(changed);
        return Err(format!("it changes the inputs {found:?}, and should change {wanted:?}"));
    }
    for (found, wanted) in found.written.iter().zip(&wanted.written) {
        let name = format!("input {} after the call", wanted.index + 1);
        check_tensor(&name, &found.tensor, &wanted.tensor, tolerance)?;
    }
    // What an answer prints to find its mistakes is its own affair.
    match wanted.stdout.is_empty() || found.stdout == wanted.stdout {
        true => Ok(()),
        false => Err(format!("it prints {:?}, and should print {:?}", found.stdout, wanted.stdout)),
    }
}

fn check_tensor(
    name: &str,
    found: &Tensor,
    wanted: &Tensor,
    tolerance: Option<f64>,
) -> Result<(), String> {
    let dtype = wanted.dtype;
    if (found.dtype, &found.shape) != (dtype, &wanted.shape) {
        let [found, wanted] =
            [found, wanted].map(|it| format!("{} of shape {:?}", it.dtype, it.shape));
        return Err(format!("{name} is {found}, and should be {wanted}"));
    }
    if found.strings != wanted.strings {
        let [found, wanted] = [found, wanted].map(|it| itertools::join(it.texts(), ", "));
        return Err(format!("{name} is [{found}], and should be [{wanted}]"));
    }
    let tolerance = tolerance.unwrap_or_else(|| {
        let floats = wanted.elements().iter().filter(|_| dtype.int_range().is_none());
        let sizes = floats.map(|it| distance(it, Element::Float(0.0)));
        FLOAT_TOLERANCE * sizes.filter(|size| size.is_finite()).fold(0.0, f64::max)
    });
    let mut pairs = found.elements().iter().zip(wanted.elements()).enumerate();
    let Some((index, (x, y))) = pairs.find(|(_, (x, y))| distance(*x, *y) > tolerance) else {
        return Ok(());
    };
    let (mut place, mut rest) = (Vec::new(), index as u64);
    for size in wanted.shape.iter().rev() {
        place.insert(0, rest % size);
        rest /= size;
    }
    let place = if place.is_empty() { String::new() } else { format!("element {place:?} of ") };
    Err(format!("{place}{name} is {}, and should be {}", x.display(dtype), y.display(dtype)))
}

/// A NaN is near only to a NaN.
fn distance(x: Element, y: Element) -> f64 {
    if let (Some(x), Some(y)) = (x.as_int(), y.as_int()) {
        return x.abs_diff(y) as f64;
    }
    let apart = |x: f64, y: f64| match (x - y).abs() {
        _ if x == y || (x.is_nan() && y.is_nan()) => 0.0,
        gap if gap.is_nan() => f64::INFINITY,
        gap => gap,
    };
    let ((a, b), (c, d)) = (x.as_complex(), y.as_complex());
    apart(a, c).hypot(apart(b, d))
}
