//! Whether two runs were asked the same: by the values that went in, however they were spelled.

use super::{bounds::gap, tensors::index_of, words::Topic};
use crate::side::Side;
use lowerdeck_api::{
    Input, Numbers, Tensor, ValueType,
    agreement::{Finding, Subject, Verdict},
    quote,
};
use lowerdeck_runtime::{encode, input_numbers, input_shape};

/// A finding for each input that is not the same.
pub fn compare(sides: [Side<'_>; 2]) -> Vec<Finding> {
    let names = sides.map(|side| side.name);
    let topic = |index| Topic { subject: Subject::Input, index, names };
    let findings = match sides.map(|side| side.inputs().len()) {
        [a, b] if a == b => (0..a).filter_map(|at| of_one(topic(Some(at)), sides, at)).collect(),
        counts => {
            vec![topic(None).unlike("The number of inputs is", counts.map(|it| it.to_string()))]
        }
    };
    findings.into_iter().map(|it| Finding { verdict: Verdict::OtherInputs, ..it }).collect()
}

/// Two programs need not give their entries one name, so this is only for two that have both.
pub fn other_entry([a, b]: [Side<'_>; 2]) -> Option<Finding> {
    let entries = [&a.entry()?.name, &b.entry()?.name];
    let has_both = a.function(entries[1]).is_some() && b.function(entries[0]).is_some();
    (has_both && entries[0] != entries[1]).then(|| {
        let topic = Topic { subject: Subject::Call, index: None, names: [a.name, b.name] };
        let finding = topic.unlike("The entry is", entries.map(|name| format!("@{name}")));
        Finding { verdict: Verdict::OtherInputs, ..finding }
    })
}

/// A numeric input, with no more than its first `count` elements.
pub fn as_tensor(side: Side<'_>, index: usize, count: usize) -> Option<Tensor> {
    let parameter = parameter(side, index).filter(|it| !it.dtype.is_bytes())?;
    let (dtype, input) = (parameter.dtype, side.inputs().get(index)?);
    let mut bytes = Vec::with_capacity(count * dtype.bytes());
    for value in input_numbers(input, parameter, index as u64 + 1).take(count) {
        let end = bytes.len();
        bytes.resize(end + dtype.bytes(), 0);
        encode(value, dtype, &mut bytes[end..]);
    }
    let tensor = Tensor::of_numbers(
        dtype,
        input_shape(input, parameter)?,
        Numbers::from_bytes(dtype, bytes),
    );
    Some(if tensor.is_complete() {
        tensor
    } else {
        Tensor { data: None, first: tensor.data, ..tensor }
    })
}

fn parameter<'a>(side: Side<'a>, index: usize) -> Option<&'a ValueType> {
    side.entry()?.inputs.get(index)?.value.as_ref()
}

fn of_one(topic: Topic<'_>, sides: [Side<'_>; 2], index: usize) -> Option<Finding> {
    let inputs = sides.map(|side| &side.inputs()[index]);
    let by_spelling = || {
        let text = format!("{topic} is given in another way.");
        (inputs[0] != inputs[1]).then(|| topic.finding(Verdict::OtherInputs, text))
    };
    let [Some(first), Some(second)] = sides.map(|side| parameter(side, index)) else {
        return by_spelling();
    };
    let (Some(shape), Some(other_shape)) =
        (input_shape(inputs[0], first), input_shape(inputs[1], second))
    else {
        return by_spelling();
    };
    if shape != other_shape {
        let shapes = [&shape, &other_shape].map(|shape| format!("{shape:?}"));
        return Some(topic.unlike(&format!("{topic} has the shape"), shapes));
    }
    // The same `0.1` is the same input to an f32 and to an f64, though each rounds it its own way.
    if inputs[0] == inputs[1] && first.dtype.class() == second.dtype.class() {
        return None;
    }
    let (place, values) = match (first.dtype.is_bytes(), second.dtype.is_bytes()) {
        (false, false) => {
            let [a, b] = [(inputs[0], first), (inputs[1], second)]
                .map(|(input, parameter)| input_numbers(input, parameter, index as u64 + 1));
            let (place, (a, b)) = a.zip(b).enumerate().find(|(_, (a, b))| gap(*a, *b).is_some())?;
            (place, [a.display(first.dtype), b.display(second.dtype)])
        }
        (true, true) => unlike_strings(inputs)?,
        _ => return by_spelling(),
    };
    let lead = match index_of(place, &shape) {
        index if index.is_empty() => format!("{topic} is"),
        index => format!("{topic} at {index:?} is"),
    };
    Some(topic.unlike(&lead, values))
}

/// A fill spells out none, and leaves each empty.
fn unlike_strings(inputs: [&Input; 2]) -> Option<(usize, [String; 2])> {
    let count = inputs.iter().filter_map(|input| input.count()).max()?;
    let [a, b] = inputs.map(|input| {
        let given = input.strings.iter().flat_map(|strings| strings.iter());
        given.chain(std::iter::repeat(&[][..])).take(count as usize)
    });
    let (place, (a, b)) = a.zip(b).enumerate().find(|(_, (a, b))| a != b)?;
    Some((place, [quote(a), quote(b)]))
}
