//! The text of a run's inputs.

use crate::units::joined;
use lowerdeck_api::{Container, Function, Input, Parameter, TypeClass, ValueType, element_count};

/// Up to this many elements, values say more than a fill does.
const MAX_SPELLED: u64 = 16;

pub const FILLS: [&str; 4] = ["random", "iota", "ones", "zeros"];

pub fn fill_of(text: &str) -> Option<&'static str> {
    FILLS.into_iter().find(|fill| text.trim_start().starts_with(fill))
}

/// An input that fits the parameter. It has no zero, so that a division works too.
pub fn suggestion(entry: &Function, index: usize) -> String {
    let Some(value) = &entry.inputs[index].value else { return String::new() };
    // A row after a matrix shows broadcasting, and is what `bias_add` needs.
    let is_row = index > 0 && value.container == Container::Tensor;
    let shape = shape_for(value, 3, if is_row { &[3] } else { &[2, 3] });
    let Some(count) = element_count(&shape).filter(|&count| count <= MAX_SPELLED) else {
        return format!("random:{}", joined(&shape, "x"));
    };
    let element = |at: u64| {
        let number = if index.is_multiple_of(2) { at + 1 } else { count - at + 1 };
        match value.dtype.class() {
            TypeClass::Bool => (at >> (index % 2)).is_multiple_of(2).to_string(),
            TypeClass::Bytes => format!("b\"{number}\""),
            TypeClass::Complex => format!("{number}+{}i", at % 3),
            TypeClass::Float if value.shape.is_none() => (number as f64 / 4.0).to_string(),
            _ => number.to_string(),
        }
    };
    nested(&shape, &(0..count).map(element).collect::<Vec<_>>())
}

/// Rewrites an input as a fill. One that is a fill already keeps its shape; a new one is large
/// where the type allows, since fills are for timing.
pub fn filled(fill: &str, text: &str, parameter: &Parameter) -> String {
    let kept = text.parse::<Input>().ok().filter(|input| input.fill.is_some());
    let shape = kept.and_then(|input| input.shape).or_else(|| {
        let value = parameter.value.as_ref()?;
        let rank = value.shape.as_ref().map_or(0, Vec::len);
        let size = [1 << 20, 1 << 20, 256, 32].get(rank).copied().unwrap_or(8);
        Some(shape_for(value, size, &[1024, 1024]))
    });
    match shape.filter(|shape| !shape.is_empty()) {
        Some(shape) => format!("{fill}:{}", joined(&shape, "x")),
        None => fill.to_owned(),
    }
}

fn shape_for(value: &ValueType, dynamic: u64, unranked: &[u64]) -> Vec<u64> {
    match &value.shape {
        _ if value.container == Container::Scalar => Vec::new(),
        Some(sizes) => sizes.iter().map(|size| size.unwrap_or(dynamic)).collect(),
        None => unranked.to_vec(),
    }
}

pub fn parse(text: &str, parameter: &Parameter) -> Result<Input, String> {
    let unfit = || format!("a run cannot pass a {}", parameter.text);
    let value = parameter.value.as_ref().ok_or_else(unfit)?;
    let input: Input = text.parse()?;
    if let Some(shape) = input.shape.as_ref().filter(|shape| !value.admits(shape)) {
        return Err(format!("the shape {shape:?} does not fit {}", parameter.text));
    }
    // A print names its own type, and the server says whether the entry takes that.
    input.check_values(input.dtype.unwrap_or(value.dtype))?;
    Ok(input)
}

/// Row-major elements as one types them: `[[1, 2], [3, 4]]`.
pub fn nested(shape: &[u64], elements: &[String]) -> String {
    let Some((&rows, inner)) = shape.split_first() else { return elements.concat() };
    if elements.is_empty() {
        return "[]".into();
    }
    let rows = elements.chunks(elements.len().div_ceil(rows.max(1) as usize));
    format!("[{}]", rows.map(|row| nested(inner, row)).collect::<Vec<_>>().join(", "))
}
