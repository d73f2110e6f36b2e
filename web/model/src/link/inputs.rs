//! A stored request's inputs, as one would type them.

use crate::{inputs::nested, units::joined};
use lowerdeck_api::{Fill, Function, Input, Parameter, element_count, link::Link, quote};

/// Each input's text, with the parameter that took it.
pub fn typed(link: &Link) -> Vec<(String, Option<&Parameter>)> {
    let inputs = link.request.run.iter().flat_map(|run| &run.inputs).enumerate();
    let typed = inputs.map(|(index, input)| {
        let parameter = entry(link).and_then(|entry| entry.inputs.get(index));
        (text(input, parameter), parameter)
    });
    typed.collect()
}

pub fn entry(link: &Link) -> Option<&Function> {
    let name = link.request.run.as_ref()?.entry.as_ref().or(link.trace.entry.as_ref())?;
    link.trace.functions.iter().find(|function| function.name == name.trim_start_matches('@'))
}

pub fn text(input: &Input, parameter: Option<&Parameter>) -> String {
    let Some(fill) = input.fill else {
        let numbers = input.data.iter().flatten().map(|number| number.to_string());
        let strings = input.strings.iter().flat_map(|strings| strings.iter().map(quote));
        let elements: Vec<_> = numbers.chain(strings).collect();
        let count = elements.len() as u64;
        let shape = input.shape.clone().or_else(|| parameter?.value.as_ref()?.static_shape());
        let shape = shape.filter(|shape| element_count(shape) == Some(count));
        return match shape.unwrap_or(vec![count]) {
            // Brackets cannot say how many columns no rows have.
            shape if count == 0 && shape.len() > 1 => format!("zeros:{}", joined(&shape, "x")),
            shape => nested(&shape, &elements),
        };
    };
    let name = match fill {
        Fill::Random => "random",
        Fill::Iota => "iota",
        Fill::Ones => "ones",
        Fill::Zeros => "zeros",
    };
    let shape = input.shape.as_ref().filter(|shape| !shape.is_empty());
    let shape = shape.map(|shape| format!(":{}", joined(shape, "x")));
    let bounds = input.low.zip(input.high).filter(|_| fill == Fill::Random);
    let bounds = bounds.map(|(low, high)| format!(" in {low}..{high}"));
    [Some(name.into()), shape, bounds].into_iter().flatten().collect()
}

/// What the API can say of an input, and its text cannot.
pub fn untyped(input: &Input) -> Option<String> {
    let lone = input.low.is_some() != input.high.is_some();
    let parts = [
        input.seed.map(|seed| format!("seed {seed}")),
        input.low.filter(|_| lone).map(|low| format!("low {low}")),
        input.high.filter(|_| lone).map(|high| format!("high {high}")),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
