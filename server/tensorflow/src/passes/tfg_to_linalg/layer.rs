//! Reads a node's inputs and attributes. A graph is not verified, so nothing is taken on trust.

use crate::tfg::{Attributes, items};
use itertools::Itertools;
use lowerdeck_mlir::{AttributeExt, Builder, Type, TypeExt, TypeLike, Value, attr, ty};
use lowerdeck_tensors::{Count, element, listed, numbers, rank};
use lowerdeck_text::words;
use std::ops::RangeInclusive;

/// The error is a sentence about the node.
pub type Lowered<T = Vec<Value>> = Result<T, String>;

pub struct Layer<'a> {
    pub b: Builder,
    pub op: &'static str,
    pub attributes: Attributes,
    pub inputs: &'a [Value],
}

pub fn require(holds: bool, sentence: &str) -> Lowered<()> {
    holds.then_some(()).ok_or_else(|| sentence.to_owned())
}

/// An axis that may count from the end.
pub fn axis_among(given: i64, count: usize) -> Lowered<usize> {
    let axis = usize::try_from(if given < 0 { given + count as i64 } else { given }).ok();
    axis.filter(|&it| it < count).ok_or_else(|| format!("There is no axis {given} among {count}."))
}

impl Layer<'_> {
    /// Besides `known`, a node may have attributes that only repeat its inputs' types and number.
    pub fn check(&self, inputs: RangeInclusive<usize>, known: &str) -> Lowered<()> {
        let is_harmless = |name: &str| name.starts_with(['_', 'T']) || name == "N";
        let mut names = self.attributes.keys();
        if let Some(name) =
            names.find(|name| !is_harmless(name) && !known.split(' ').contains(&name.as_str()))
        {
            let near = words::did_you_mean(name, known.split(' '));
            return Err(format!(
                "Lowerdeck does not know its attribute `{name}`, which may change what it computes.{near}"
            ));
        }
        require(
            inputs.contains(&self.inputs.len()),
            &format!("Its op does not take {} inputs.", self.inputs.len()),
        )
    }

    pub fn integer(&self, name: &str, default: i64) -> i64 {
        self.attributes.get(name).and_then(|it| it.as_integer()).map_or(default, |it| it as i64)
    }

    pub fn integers(&self, name: &str) -> Vec<i64> {
        let all = self.attributes.get(name).and_then(|&it| items(it)).unwrap_or_default();
        all.into_iter().filter_map(|it| Some(it.as_integer()? as i64)).collect()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.attributes.get(name) == Some(&attr("true"))
    }

    pub fn text(&self, name: &str) -> String {
        let bytes = self.attributes.get(name).and_then(|it| it.as_bytes()).unwrap_or_default();
        String::from_utf8_lossy(bytes).into_owned()
    }

    /// An attribute that is `i32` or `i64`.
    pub fn index_type(&self, name: &str, default: &str) -> Lowered<Type> {
        let of = self.attributes.get(name).and_then(|it| it.as_type()).unwrap_or(ty(default));
        require(
            [ty("i32"), ty("i64")].contains(&of),
            &format!("Its `{name}` must be i32 or i64."),
        )?;
        Ok(of)
    }

    /// The axis of the channels, by `data_format`, in a tensor of this rank.
    pub fn channels(&self, rank: usize) -> Lowered<usize> {
        match &*self.text("data_format") {
            "" | "NHWC" | "NDHWC" => Ok(rank - 1),
            "NCHW" | "NCDHW" => Ok(1),
            other => Err(format!("It has no kernel for the format `{other}`.")),
        }
    }

    /// The element type that these inputs share.
    pub fn element_of(&self, inputs: &[Value]) -> Lowered<Type> {
        let of = inputs.iter().copied().map(element).all_equal_value();
        of.map_err(|_| "Its inputs must have one element type.".to_owned())
    }

    /// Likewise, for an op that computes with them.
    pub fn number_type(&self, inputs: &[Value]) -> Lowered<Type> {
        let of = self.element_of(inputs)?;
        require(!of.is_unsigned() && of != ty("i1"), &format!("It has no kernel for `{of}`."))
            .map(|()| of)
    }

    pub fn float_type(&self, inputs: &[Value]) -> Lowered<Type> {
        let of = self.element_of(inputs)?;
        require(of.is_float(), &format!("It has no kernel for `{of}`.")).map(|()| of)
    }

    pub fn ranked(&self, input: usize, ranks: RangeInclusive<usize>) -> Lowered<Value> {
        let x = self.inputs[input];
        let sentence = format!("Its op does not take a `{}` as input {}.", x.r#type(), input + 1);
        require(ranks.contains(&rank(x)), &sentence).map(|()| x)
    }

    /// An input that is a number or a list of them, whose length is known.
    pub fn list(&self, input: usize) -> Lowered<Vec<Count>> {
        let x = self.inputs[input];
        let found =
            [ty("i32"), ty("i64")].contains(&element(x)).then(|| numbers(self.b, x)).flatten();
        found.ok_or_else(|| {
            format!("Its input {} must be a list of integers whose length is known.", input + 1)
        })
    }

    /// Such an input, whose numbers decide a rank or an order of axes.
    pub fn constants(&self, input: usize) -> Lowered<Vec<i64>> {
        let known =
            listed(self.inputs[input]).and_then(|all| all.iter().map(|it| it.known()).collect());
        known.ok_or_else(|| format!("Its input {} must be constant integers.", input + 1))
    }

    pub fn axes(&self, input: usize, count: usize) -> Lowered<Vec<usize>> {
        self.constants(input)?.into_iter().map(|it| axis_among(it, count)).collect()
    }

    pub fn axis(&self, input: usize, count: usize) -> Lowered<usize> {
        self.axes(input, count)?.into_iter().exactly_one().map_err(|_| "It takes one axis.".into())
    }

    /// The node fails, or else the run, unless `low <= high`.
    pub fn require_order(&self, low: Count, high: Count, message: &str) -> Lowered<()> {
        match (low.known(), high.known()) {
            (Some(low), Some(high)) => {
                require(low <= high, &format!("Its inputs do not fit: {message}."))?
            }
            _ => {
                self.b.assert(self.b.compare("sle", low.value(self.b), high.value(self.b)), message)
            }
        }
        Ok(())
    }

    /// Sizes that the graph has computed.
    pub fn sizes_from(&self, input: usize) -> Lowered<Vec<Count>> {
        let sizes = self.list(input)?;
        sizes
            .iter()
            .try_for_each(|&it| self.require_order(0.into(), it, "a size is below zero"))?;
        Ok(sizes)
    }
}
