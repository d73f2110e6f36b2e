//! One op on strings or variants, and what its lowering is made of.

use super::runtime::Runtime;
use crate::passes::flat::{Flat, shaped_result};
use itertools::izip;
use lowerdeck_api::ElemType;
use lowerdeck_mlir::{Builder, Op, Value};

/// An op, with the element types that it had before strings and variants became handles.
pub struct Site<'a> {
    pub op: Op,
    pub b: Builder,
    pub operands: Vec<ElemType>,
    pub results: Vec<ElemType>,
    pub runtime: Runtime<'a>,
}

impl Site<'_> {
    pub fn tensors(&self) -> Vec<(Flat, ElemType)> {
        let operands = self.op.operands().into_iter().map(|operand| Flat::of(self.b, operand));
        operands.zip(self.operands.iter().copied()).collect()
    }

    /// The handle of a variant that holds all the operands.
    pub fn pack(&self, how: &str) -> Value {
        self.runtime.pack(self.b, how, &self.tensors())
    }

    pub fn scalar(&self, handle: Value) -> Vec<Value> {
        let (b, declared) = (self.b, self.op.result().r#type());
        let buffer = b.alloc(b.index(1), handle.r#type());
        b.store(handle, buffer, &[b.index(0)]);
        vec![shaped_result(b, buffer, declared, b.index(0), |b, _| b.index(1))]
    }

    /// The list of the tensors in the operand, which must be a variant of this `kind`.
    pub fn open(&self, how: &str, kind: &str) -> Value {
        let (b, name) = (self.b, self.op.name());
        let variant = Flat::of(b, self.op.operand(0));
        variant.require_rank(b, 0..=0, &format!("{name} takes a scalar"));
        let list = self.runtime.open(b, how, variant.at(b, b.index(0)));
        b.assert(b.compare_with("sge", list, 0), &format!("wrong variant: {name} takes {kind}"));
        list
    }

    pub fn unpack(&self, list: Value) -> Vec<Value> {
        let (b, runtime, name) = (self.b, self.runtime, self.op.name());
        let count = self.results.len();
        b.assert(
            b.compare("eq", runtime.length(b, list), b.index(count as u64)),
            &format!("wrong number of components: {name} is declared to give {count}"),
        );
        let component = |(result, &dtype, number): (Value, &ElemType, u64)| {
            let at = [list, b.index(number)];
            b.assert(
                runtime.has_dtype(b, at, dtype),
                &format!("wrong type: component {number} of {name} is declared to be {dtype}"),
            );
            runtime.read(b, at, result.r#type())
        };
        izip!(self.op.results(), &self.results, 0..).map(component).collect()
    }
}
