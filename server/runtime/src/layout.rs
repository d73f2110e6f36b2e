//! What a memref's type says of where its elements are.

use serde::{Deserialize, Serialize};

/// In elements; `None` where dynamic.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layout {
    pub offset: Option<i64>,
    pub strides: Vec<Option<i64>>,
}

/// A layout that a pass has worked into the code, as `normalize-memrefs` does. The function then
/// takes a memref of another shape, in which this map says where each element of the source's is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LayoutMap {
    /// One expression for each axis of the other shape, in postfix order.
    pub terms: Vec<Term>,
    /// The other shape; `None` where dynamic.
    pub sizes: Vec<Option<u64>>,
}

/// A part of an affine expression.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Term {
    Axis(usize),
    Constant(i64),
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

impl LayoutMap {
    /// Where the element at `index` is. `None` if the map overflows or divides by zero there.
    pub fn apply(&self, index: &[u64]) -> Option<Vec<i64>> {
        let mut stack = Vec::new();
        for &term in &self.terms {
            let mut binary = |operation: fn(i64, i64) -> Option<i64>| {
                let (y, x) = (stack.pop()?, stack.pop()?);
                operation(x, y)
            };
            let value = match term {
                Term::Axis(axis) => *index.get(axis)? as i64,
                Term::Constant(number) => number,
                Term::Add => binary(i64::checked_add)?,
                Term::Mul => binary(i64::checked_mul)?,
                Term::Mod => binary(i64::checked_rem_euclid)?,
                Term::FloorDiv => binary(i64::checked_div_euclid)?,
                Term::CeilDiv => {
                    binary(|x, y| x.checked_neg()?.checked_div_euclid(y)?.checked_neg())?
                }
            };
            stack.push(value);
        }
        Some(stack)
    }
}
