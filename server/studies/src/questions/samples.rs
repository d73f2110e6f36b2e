//! Sets of inputs for a function that was given none: ordinary values first, and then edges.

use fastrand::Rng;
use lowerdeck_api::{
    Container, ElemType, Element, Fill, Function, Input, Parameter, TypeClass, element_count,
};

/// A larger input is a fill, and has no edge values.
const MAX_SPELLED: u64 = 1 << 14;
/// Sets of edge values are added until each input has had about this many.
const EDGES: u64 = 14;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Mixed,
    Positive,
    Negative,
    /// Which set of them.
    Edges(u64),
}

/// None if it takes what a run cannot pass. The same function always gets the same sets.
pub fn sets_for(entry: &Function) -> Vec<Vec<Input>> {
    let values = || entry.inputs.iter().filter_map(|it| it.value.as_ref());
    // Every size that is not known is the same one, so that they agree. It is prime, and longer
    // than a vector or a tile.
    let rank = values().filter_map(|it| Some(it.shape.as_ref()?.len())).max().unwrap_or(0);
    let size = if rank > 2 { 5 } else { 37 };
    let largest = entry.inputs.iter().filter_map(|it| element_count(&shape_of(it, size)?)).max();
    let edges = largest.map_or(0, |count| EDGES.div_ceil(count.max(1)).max(2));
    let kinds = [Kind::Mixed, Kind::Positive, Kind::Negative]
        .into_iter()
        .chain((0..edges).map(Kind::Edges));
    let set = |(kind, seed)| {
        let (mut random, all) = (Rng::with_seed(seed), entry.inputs.iter().enumerate());
        all.map(|(at, it)| sample(it, at == 0, kind, size, &mut random)).collect()
    };
    kinds
        .zip(1..)
        .take(if entry.inputs.is_empty() { 1 } else { usize::MAX })
        .filter_map(set)
        .collect()
}

fn shape_of(parameter: &Parameter, size: u64) -> Option<Vec<u64>> {
    Some(match &parameter.value.as_ref()?.shape {
        Some(sizes) => sizes.iter().map(|it| it.unwrap_or(size)).collect(),
        None => vec![size],
    })
}

fn sample(
    parameter: &Parameter,
    is_first: bool,
    kind: Kind,
    size: u64,
    random: &mut Rng,
) -> Option<Input> {
    let (value, shape) = (parameter.value.as_ref()?, shape_of(parameter, size)?);
    let (dtype, count) = (value.dtype, element_count(&shape)?);
    let input = Input { shape: Some(shape), ..Input::default() };
    if dtype.is_bytes() {
        return Some(Input { fill: Some(Fill::Zeros), ..input });
    }
    if count > MAX_SPELLED || count == 0 {
        let is_positive = kind == Kind::Positive && dtype.class() != TypeClass::Bool;
        let (low, high) = is_positive.then_some((Element::Int(1), Element::Int(4))).unzip();
        return Some(Input { fill: Some(Fill::Random), low, high, ..input });
    }
    let is_scalar = value.container == Container::Scalar;
    let edges = edges_of(dtype, parameter.text == "index", is_scalar);
    let element = |at: u64| match kind {
        // The first input goes through them all, and the others meet it at random.
        Kind::Edges(set) if is_first => edges[((set * count + at) % edges.len() as u64) as usize],
        Kind::Edges(_) => edges[random.usize(..edges.len())],
        // It is likely to be the length of another input.
        Kind::Mixed if parameter.text == "index" => Element::unsigned(size),
        _ => ordinary(dtype, kind, random),
    };
    Some(Input { data: Some((0..count).map(element).collect()), ..input })
}

/// Never zero, so that a division works.
fn ordinary(dtype: ElemType, kind: Kind, random: &mut Rng) -> Element {
    let is_negative = kind == Kind::Negative || (kind == Kind::Mixed && random.bool());
    let sign = if is_negative { -1 } else { 1 };
    // Thousandths are short to print, and are no binary fractions, so roundings show.
    let mut float = || f64::from(sign * random.i32(100..4000)) / 1000.0;
    match (dtype.class(), dtype.int_range()) {
        (TypeClass::Bool, _) => Element::Bool(random.bool()),
        (TypeClass::Complex, _) => Element::Complex(float(), float()),
        (_, None) => Element::Float(float()),
        (_, Some((least, most))) => {
            let size = if kind == Kind::Positive { random.i128(1..5) } else { random.i128(1..30) };
            let signed = if least < 0 { size * i128::from(sign) } else { size };
            Element::Int(signed.clamp(least, most) as i64)
        }
    }
}

/// Sums of huge floats depend on their order, which a pass may choose, so only a scalar gets one.
fn edges_of(dtype: ElemType, is_index: bool, is_scalar: bool) -> Vec<Element> {
    let huge = if is_scalar { 3e38 } else { 100.0 };
    let floats =
        [0.0, -0.0, 1.0, -1.0, f64::INFINITY, f64::NAN, -f64::INFINITY, 1e-40, huge, -0.5, 1e-6];
    let mut edges = match (dtype.class(), dtype.int_range()) {
        (TypeClass::Bool, _) => vec![Element::Bool(false), Element::Bool(true)],
        (TypeClass::Complex, _) => floats
            .iter()
            .zip(floats.iter().rev())
            .map(|(&re, &im)| Element::Complex(re, im))
            .collect(),
        (_, None) => floats.map(Element::Float).into(),
        (_, Some((least, most))) => {
            // An index is likely to count the turns of a loop.
            let far = [least, most, least + 1, most / 2 + 1].into_iter().filter(|_| !is_index);
            let all = [0, 1, -1, 2, -7, 31, 32].into_iter().chain(far);
            all.map(|it| i64::try_from(it).map_or(Element::Uint(it as u64), Element::Int)).collect()
        }
    };
    edges.retain(|it| it.check(dtype).is_ok());
    edges
}
