//! Two tensors, element by element.

use super::{
    bounds::{Bounds, gap, size},
    tally::{Pair, tally},
    words::Topic,
};
use crate::units::grouped;
use lowerdeck_api::{
    Element, Summary, Tensor,
    agreement::{Finding, Tally, Tolerance, Verdict},
    element_count, quote,
};

/// Nothing if they are the same.
pub fn compare(topic: Topic<'_>, [a, b]: [&Tensor; 2], tolerance: Tolerance) -> Option<Finding> {
    match a.dtype == b.dtype {
        true => compare_values(topic, [a, b], tolerance),
        false => Some(unlike_types(topic, [a, b])),
    }
}

/// Likewise, but a value may be the same in another type.
pub fn compare_values(
    topic: Topic<'_>,
    [a, b]: [&Tensor; 2],
    tolerance: Tolerance,
) -> Option<Finding> {
    if a.shape != b.shape || a.dtype.is_bytes() != b.dtype.is_bytes() {
        return Some(unlike_types(topic, [a, b]));
    }
    let (bounds, is_complete) =
        (Bounds::new(b.dtype, a.dtype, tolerance), a.is_complete() && b.is_complete());
    let bytes = [a, b].map(|tensor| tensor.elements().typed());
    if is_complete && bytes[0].is_some() && bytes[0] == bytes[1] {
        return None;
    }
    let count = element_count(&a.shape).unwrap_or(u64::MAX);
    let tally = Tally { count, ..of_elements([a, b], bounds) };
    if is_complete {
        return topic.tallied(tally);
    }
    let summaries = [a, b].map(|it| match it.is_complete() && it.summary.is_none() {
        true => it.abridged().summary,
        false => it.summary.clone(),
    });
    let digests = summaries.each_ref().map(|summary| summary.as_ref()?.digest.as_ref());
    let has_digests = digests.iter().all(Option::is_some);
    if has_digests && digests[0] == digests[1] {
        return None;
    }
    let figure = match &summaries {
        [Some(a), Some(b)] => unlike_figure([a, b], bounds),
        _ => None,
    };
    let (verdict, rest) = match figure {
        Some((name, values)) => {
            let values = topic.in_each(&values.map(|value| value.to_string()));
            (Verdict::Different, format!("Of them all, the {name} is {values}."))
        }
        None if tally.differing > 0 => (Verdict::Different, String::new()),
        None if has_digests && bounds.is_exact() && !is_rounded(a) => {
            (Verdict::Different, "Some of the others differ.".into())
        }
        None if has_digests && tally.unequal == 0 => {
            (Verdict::Unknown, "The others are not all the same, by how much is unknown.".into())
        }
        None => (Verdict::Unknown, "The others may differ.".into()),
    };
    let lacking = topic.names[usize::from(a.is_complete() || a.summary.is_none())];
    let (seen, count) = (grouped(tally.seen), grouped(count));
    let found = topic.counts(&tally).unwrap_or_else(|| "they are the same.".into());
    let text = format!(
        "{topic}: only the first {seen} of {count} elements are kept in {lacking}, and {found} \
         {rest}"
    );
    Some(Finding { tally: Some(tally), ..topic.finding(verdict, text.trim_end().into()) })
}

fn is_rounded(tensor: &Tensor) -> bool {
    tensor.dtype.int_range().is_none() && !tensor.dtype.is_bytes()
}

fn unlike_types(topic: Topic<'_>, tensors: [&Tensor; 2]) -> Finding {
    let types = tensors.map(|it| format!("{} of shape {:?}", it.dtype, it.shape));
    topic.unlike(&format!("{topic} is"), types)
}

/// Of as many as both have.
fn of_elements([a, b]: [&Tensor; 2], bounds: Bounds) -> Tally {
    if a.dtype.is_bytes() {
        let pair = |(x, y)| Pair { gap: (x != y).then_some(f64::INFINITY), room: 0.0, size: None };
        let pairs = || a.byte_strings().iter().zip(b.byte_strings().iter()).map(pair);
        return tally(pairs, bounds, |place| {
            let text = |it: &Tensor| it.byte_strings().iter().nth(place).map(quote);
            (index_of(place, &a.shape), [a, b].map(|it| text(it).unwrap_or_default()))
        });
    }
    let pair = |(x, y)| {
        let size = size(x);
        Pair { gap: gap(x, y), room: bounds.room(size), size: Some(size) }
    };
    let pairs = || a.elements().iter().zip(b.elements().iter()).map(pair);
    tally(pairs, bounds, |place| {
        let text = |it: &Tensor| it.elements().get(place).map(|x| x.display(it.dtype));
        (index_of(place, &a.shape), [a, b].map(|it| text(it).unwrap_or_default()))
    })
}

/// The index on each axis of the element at a place in row-major order.
pub fn index_of(place: usize, shape: &[u64]) -> Vec<u64> {
    let (mut index, mut rest) = (vec![0; shape.len()], place as u64);
    for (slot, &size) in index.iter_mut().zip(shape).rev() {
        (*slot, rest) = (rest % size.max(1), rest / size.max(1));
    }
    index
}

/// A figure that is further off than elements within the tolerance could make it.
fn unlike_figure([a, b]: [&Summary; 2], bounds: Bounds) -> Option<(&'static str, [Element; 2])> {
    if a.nans != b.nans {
        return Some(("number of NaNs", [a.nans, b.nans].map(Element::unsigned)));
    }
    let largest = a.min.as_complex().0.abs().max(a.max.as_complex().0.abs());
    let room = bounds.room(largest) + bounds.atol.unwrap_or(bounds.near_zero * largest);
    // The mean has the roundings of its own sum.
    let of_sum = a.count as f64 * f64::EPSILON * largest;
    let figures = [
        ("least", [a.min, b.min], room),
        ("greatest", [a.max, b.max], room),
        ("mean", [a.mean, b.mean], room + of_sum),
    ];
    let is_off =
        |&(_, [a, b], room): &(_, [Element; 2], f64)| gap(a, b).is_some_and(|it| it > room);
    figures.into_iter().find(is_off).map(|(name, values, _)| (name, values))
}
