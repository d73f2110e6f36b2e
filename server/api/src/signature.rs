//! What a program's functions take and return.

use crate::ElemType;
use serde::{Deserialize, Serialize};

/// A function that a run can name as its entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Function {
    pub name: String,
    pub inputs: Vec<Parameter>,
    pub outputs: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Parameter {
    /// That of its node, in a graph.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// As MLIR prints it: `tensor<?x4xf32>`.
    #[serde(rename = "type")]
    pub text: String,
    /// Absent for a type that a run cannot pass, such as a pointer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<ValueType>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ValueType {
    pub container: Container,
    pub dtype: ElemType,
    /// `None` when unranked; a size is `None` when dynamic. A scalar has no sizes.
    pub shape: Option<Vec<Option<u64>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Container {
    Scalar,
    Vector,
    Tensor,
    Memref,
}

impl Parameter {
    /// `Output 2`, with its name after that if it has one. `index` counts from 0.
    pub fn label(all: &[Self], kind: &str, index: usize) -> String {
        let name = all.get(index).and_then(|it| it.name.as_ref()).map(|it| format!(", {it}"));
        format!("{kind} {}{}", index + 1, name.unwrap_or_default())
    }
}

impl ValueType {
    /// The shape, if the type fixes it.
    pub fn static_shape(&self) -> Option<Vec<u64>> {
        self.shape.as_ref()?.iter().copied().collect()
    }

    pub fn admits(&self, shape: &[u64]) -> bool {
        self.shape.as_ref().is_none_or(|sizes| {
            sizes.len() == shape.len()
                && sizes.iter().zip(shape).all(|(size, given)| size.is_none_or(|n| n == *given))
        })
    }
}
