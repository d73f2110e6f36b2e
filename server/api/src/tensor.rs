//! The tensors that go into a run and come out of it.

use crate::{ElemType, Element};
use serde::{Deserialize, Serialize};

/// The number of elements in a shape, unless it overflows.
pub fn element_count(shape: &[u64]) -> Option<u64> {
    if shape.contains(&0) {
        return Some(0);
    }
    shape.iter().try_fold(1u64, |count, &size| count.checked_mul(size))
}

/// An argument of the entry: `data`, flat and row-major, or a `fill`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    /// Defaults to the parameter's element type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dtype: Option<ElemType>,
    /// Defaults to the parameter's shape where that is static, else to the length of `data`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Vec<Element>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<Fill>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<Element>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<Element>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Fill {
    Random,
    Iota,
    Ones,
    Zeros,
}

impl Input {
    /// The shape as given, or as the length of `data` implies it.
    pub fn given_shape(&self) -> Option<Vec<u64>> {
        self.shape.clone().or_else(|| Some(vec![self.data.as_ref()?.len() as u64]))
    }

    /// Says how the input contradicts itself, whatever program it is for.
    pub fn check(&self) -> Result<(), String> {
        let data = match (&self.data, self.fill) {
            (Some(data), None) => data,
            (None, Some(_)) => return self.check_bounds(),
            _ => return Err("give either `data` or `fill`".into()),
        };
        if let Some(shape) = &self.shape
            && element_count(shape) != Some(data.len() as u64)
        {
            return Err(format!("{} values do not fill the shape {shape:?}", data.len()));
        }
        self.dtype.map_or(Ok(()), |dtype| data.iter().try_for_each(|value| value.check(dtype)))
    }

    fn check_bounds(&self) -> Result<(), String> {
        let [low, high] = [self.low, self.high].map(|bound| bound.map(|b| b.as_complex().0));
        match (low, high) {
            _ if low.into_iter().chain(high).any(|bound| !bound.is_finite()) => {
                Err("`low` and `high` must be finite".into())
            }
            (Some(low), Some(high)) if low > high => {
                Err(format!("`low` ({low}) is above `high` ({high})"))
            }
            _ => Ok(()),
        }
    }
}

/// A result of the entry. A scalar has the shape `[]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tensor {
    pub dtype: ElemType,
    pub shape: Vec<u64>,
    /// Every element, flat and row-major, for up to [`Tensor::MAX_DATA`] of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Vec<Element>>,
    /// In place of `data`, for a larger tensor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<Summary>,
    /// The first [`Tensor::FIRST`] elements of a larger tensor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first: Option<Vec<Element>>,
}

impl Tensor {
    pub const MAX_DATA: u64 = 65_536;
    pub const FIRST: usize = 1024;

    /// The elements that came along: all, or the first ones.
    pub fn elements(&self) -> &[Element] {
        self.data.as_deref().or(self.first.as_deref()).unwrap_or_default()
    }
}

/// Statistics over the elements that are not NaN; over their magnitudes, if they are complex.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Summary {
    pub count: u64,
    pub nans: u64,
    pub min: Element,
    pub max: Element,
    pub mean: Element,
}
