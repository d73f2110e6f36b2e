//! Inputs that are worth timing or mapping, in the likeness of small ones.

use crate::{math_ops, obstacle::Obstacle, subject::Subject};
use itertools::Itertools;
use lowerdeck_api::{
    Element, Fill, Input, TypeClass, ValueType,
    study::{LargerInput, LargerInputs},
};

/// Where a function's rare paths are behind it.
const ABOVE_ONE: [i64; 2] = [1, 4];

/// The inputs that have to grow, each with its index.
pub struct Larger(Vec<(usize, Input)>);

impl Larger {
    /// For an output of `side` squared elements, where the inputs now have these shapes.
    pub fn than(subject: &Subject, shapes: &[Vec<u64>], side: u64) -> Result<Self, Obstacle> {
        let mut inputs = Vec::new();
        for (index, (shape, parameter)) in
            grow(shapes, side).into_iter().zip(&subject.entry.inputs).enumerate()
        {
            let value = parameter.value.as_ref().filter(|value| value.admits(&shape));
            let fixed = || Obstacle::CannotGrow { parameter: parameter.text.clone() };
            let value = value.ok_or_else(fixed)?;
            if shape.iter().any(|&size| size > 1) {
                inputs.push((index, random(subject, value, shape)));
            }
        }
        if inputs.is_empty() { Err(Obstacle::NothingToGrow) } else { Ok(Self(inputs)) }
    }

    pub fn put_in(&self, inputs: &mut [Input]) {
        self.0.iter().for_each(|(index, input)| inputs[*index].clone_from(input));
    }

    pub fn texts(&self) -> LargerInputs {
        texts_of(self.0.iter().map(|(index, input)| (*index, input)))
    }
}

/// Of random inputs, each with its index.
pub fn texts_of<'a>(inputs: impl Iterator<Item = (usize, &'a Input)>) -> LargerInputs {
    let typed = |(index, input): (usize, &Input)| {
        let bounds = input.low.zip(input.high).map(|(low, high)| format!(" in {low}..{high}"));
        let shape = input.shape.iter().flatten().join("x");
        LargerInput { index, text: format!("random:{shape}{}", bounds.unwrap_or_default()) }
    };
    LargerInputs(inputs.map(typed).collect())
}

/// For a request that gives none: as large as the entry's types allow.
pub fn made_up(subject: &Subject, side: u64) -> Vec<Input> {
    let values = subject.entry.inputs.iter().map_while(|parameter| parameter.value.as_ref());
    // A row after a matrix is what `bias_add` needs.
    let small = |(index, value): (usize, &ValueType)| match &value.shape {
        Some(sizes) => sizes.iter().map(|size| size.unwrap_or(2)).collect(),
        None => vec![2; if index == 0 { 2 } else { 1 }],
    };
    let shapes = values.clone().enumerate().map(small).collect_vec();
    let inputs = values.zip(&shapes).map(|(value, shape)| random(subject, value, shape.clone()));
    let mut inputs = inputs.collect_vec();
    if let Ok(larger) = Larger::than(subject, &shapes, side) {
        larger.put_in(&mut inputs);
    }
    inputs
}

fn random(subject: &Subject, value: &ValueType, shape: Vec<u64>) -> Input {
    let wants_positive = value.dtype.class() == TypeClass::Float
        && math_ops::named_in(&subject.source).any(|op| op.is_timed_above_one);
    let [low, high] = ABOVE_ONE.map(|bound| wants_positive.then_some(Element::Int(bound)));
    Input { fill: Some(Fill::Random), shape: Some(shape), low, high, ..Input::default() }
}

/// The last two axes that any input extends along get all the elements.
fn grow(shapes: &[Vec<u64>], side: u64) -> Vec<Vec<u64>> {
    let extends = |shape: &[u64], axis| shape.iter().rev().nth(axis).is_some_and(|&n| n != 1);
    let rank = shapes.iter().map(Vec::len).max().unwrap_or_default();
    let axes = (0..rank).filter(|&axis| shapes.iter().any(|shape| extends(shape, axis)));
    let axes: Vec<_> = axes.take(2).collect();
    let size = if axes.len() == 2 { side } else { side * side };
    let grown = shapes.iter().enumerate().map(|(index, shape)| {
        if axes.is_empty() && index == 0 {
            return [vec![1; shape.len().saturating_sub(1)], vec![size]].concat();
        }
        let grows = |axis| axes.contains(&axis) && extends(shape, axis);
        (0..shape.len()).rev().map(|axis| if grows(axis) { size } else { 1 }).collect()
    });
    grown.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::subject;
    use lowerdeck_api::ElemType;

    /// By NumPy's rule. `None` if they do not broadcast.
    fn broadcast_elements(shapes: &[Vec<u64>]) -> Option<u64> {
        let size = |axis| {
            let sizes = shapes.iter().filter_map(|shape| shape.iter().rev().nth(axis));
            let sizes = sizes.copied().filter(|&size| size != 1).unique();
            sizes.at_most_one().ok().map(|size| size.unwrap_or(1))
        };
        (0..8).map(size).product()
    }

    #[test]
    fn grown_inputs_still_broadcast_and_to_the_wanted_size() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let whole = (0..random.usize(..5)).map(|_| random.u64(..4)).collect_vec();
            let mut operand = |_| {
                let sizes = &whole[random.usize(..=whole.len())..];
                sizes.iter().map(|&size| if random.bool() { size } else { 1 }).collect_vec()
            };
            let old = (0..3).map(&mut operand).collect_vec();
            let new = grow(&old, 64);
            assert_eq!(broadcast_elements(&new), Some(64 * 64), "{old:?} became {new:?}");
            for (old, new) in old.iter().zip(&new).skip(1) {
                let mut axes = old.iter().zip(new);
                assert!(old.len() == new.len() && axes.all(|(&old, &new)| old != 1 || new == 1));
            }
        }
    }

    #[test]
    fn an_input_is_what_its_text_reads_as() {
        let shapes = [vec![2, 3], vec![], vec![3]];
        for (op, dtype, bounds) in [
            ("tf.Pow", ElemType::F32, " in 1..4"),
            ("tf.Pow", ElemType::I32, ""),
            ("tf.AddV2", ElemType::F32, ""),
        ] {
            let larger = Larger::than(&subject(op, dtype, &[None; 3]), &shapes, 8).unwrap();
            let texts = larger.texts().0.into_iter().map(|it| (it.index, it.text)).collect_vec();
            let wanted = [(0, format!("random:8x8{bounds}")), (2, format!("random:8{bounds}"))];
            assert_eq!(texts, wanted);
            assert_eq!(larger.0, wanted.map(|(index, text)| (index, text.parse().unwrap())));
        }
    }

    #[test]
    fn a_static_shape_stays() {
        let fixed = subject("tf.Abs", ElemType::F32, &[Some(&[Some(3)])]);
        assert!(matches!(Larger::than(&fixed, &[vec![3]], 8), Err(Obstacle::CannotGrow { .. })));
        assert_eq!(made_up(&fixed, 8), ["random:3".parse().unwrap()]);
        let free = subject("tf.Abs", ElemType::F32, &[Some(&[None])]);
        assert_eq!(made_up(&free, 8), ["random:64".parse().unwrap()]);
    }
}
