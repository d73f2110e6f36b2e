//! A size that a script may give an op, as an attribute.

use lowerdeck_mlir::{Failure, Op};

#[derive(Clone, Copy)]
pub struct Size {
    /// `cpu.rows`
    pub attribute: &'static str,
    pub meaning: &'static str,
    pub most: i64,
}

impl Size {
    pub fn name(self) -> &'static str {
        self.attribute.rsplit('.').next().unwrap_or_default()
    }

    pub fn of(self, op: Op, default: i64) -> Result<i64, Failure> {
        let Self { attribute, meaning, most } = self;
        let given = op.attribute(attribute).map_or(Some(default), |_| op.integer(attribute));
        given.filter(|it| (1..=most).contains(it)).ok_or_else(|| {
            Failure::at(op, format!("`{attribute}`, the {meaning}, is a number from 1 to {most}."))
        })
    }
}
