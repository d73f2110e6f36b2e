//! Linalg's structured ops, named or generic, as loops over their operands.

use crate::{AffineMap, AttributeExt, Op, Value, interfaces};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loop {
    Parallel,
    Reduction,
}

pub struct Structured {
    pub inputs: Vec<Value>,
    pub outputs: Vec<Value>,
    /// From the loops' indices to those of each input, and then of each output.
    pub maps: Vec<AffineMap>,
    pub loops: Vec<Loop>,
}

impl Structured {
    pub fn of(op: Op) -> Option<Self> {
        let operands = interfaces::structured_operands(op)?;
        let those = |outputs| operands.iter().filter(move |it| it.2 == outputs).map(|it| it.0);
        let kind = |reduces| if reduces { Loop::Reduction } else { Loop::Parallel };
        Some(Self {
            inputs: those(false).collect(),
            outputs: those(true).collect(),
            maps: operands.iter().map(|it| it.1.as_affine_map()).collect::<Option<_>>()?,
            loops: interfaces::structured_loops(op).into_iter().map(kind).collect(),
        })
    }
}
