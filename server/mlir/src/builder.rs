//! Making ops at a place in a block.

use crate::{Attribute, Block, Location, Op, Type, Value, counts_attr, op::identifier};
use melior::ir::{BlockLike, RegionLike, operation::OperationBuilder};
use std::{collections::HashMap, mem::ManuallyDrop};

/// Where the next op goes, and the location that it gets. `emit` adds each dialect's ops.
#[derive(Clone, Copy)]
pub struct Builder {
    block: Block,
    before: Option<Op>,
    pub location: Location,
}

/// A region that no op holds yet. If none ever does, it is not freed, as handles may lead into it.
#[must_use]
pub struct Region(ManuallyDrop<melior::ir::Region<'static>>);

impl Default for Region {
    fn default() -> Self {
        Self(ManuallyDrop::new(melior::ir::Region::new()))
    }
}

/// An op in the making.
#[must_use]
pub struct Draft {
    at: Builder,
    op: OperationBuilder<'static>,
}

impl Builder {
    pub fn before(op: Op) -> Self {
        Self { block: op.block(), before: Some(op), location: op.location() }
    }

    pub fn at_end(block: Block, location: Location) -> Self {
        Self { block, before: None, location }
    }

    pub fn located(self, location: Location) -> Self {
        Self { location, ..self }
    }

    pub fn op(self, name: &str, operands: &[Value], results: &[Type]) -> Draft {
        let op = OperationBuilder::new(name, self.location);
        let operands: Vec<_> = operands.iter().map(|operand| operand.view()).collect();
        Draft { at: self, op: op.add_operands(&operands).add_results(results) }
    }

    /// A region of one block, which `fill` fills.
    pub fn region(self, types: &[Type], fill: impl FnOnce(Self, &[Value])) -> Region {
        let arguments: Vec<_> = types.iter().map(|&of| (of, self.location)).collect();
        let region = Region::default();
        let block = region.0.append_block(melior::ir::Block::new(&arguments));
        let block = self.block.stamp().block(block.to_raw());
        fill(Self::at_end(block, self.location), &block.arguments());
        region
    }

    /// Copies an op and all that it holds, with the values that `mapping` has replaced, and records
    /// the copy's results there.
    pub fn copy(self, op: Op, mapping: &mut Mapping) -> Op {
        let copy = self.insert((*op.view()).clone());
        for inner in copy.walk() {
            for (index, operand) in inner.operands().into_iter().enumerate() {
                inner.set_operand(index, mapping.get(operand));
            }
        }
        mapping.extend(&op.results(), &copy.results());
        copy
    }

    /// Copies a block's ops, given its arguments, and gives the values that it yields.
    pub fn inline(self, block: Block, arguments: &[Value], mapping: &mut Mapping) -> Vec<Value> {
        mapping.extend(&block.arguments(), arguments);
        let (ops, yielded) = block.contents();
        for op in ops {
            self.copy(op, mapping);
        }
        mapping.all(&yielded)
    }

    fn insert(self, op: melior::ir::Operation<'static>) -> Op {
        let inserted = match self.before {
            Some(next) => self.block.view().insert_operation_before(next.view(), op),
            None => self.block.view().append_operation(op),
        };
        self.block.stamp().op(inserted.to_raw())
    }
}

impl Draft {
    fn with(
        self,
        change: impl FnOnce(OperationBuilder<'static>) -> OperationBuilder<'static>,
    ) -> Self {
        Self { at: self.at, op: change(self.op) }
    }

    pub fn attr(self, name: &str, value: Attribute) -> Self {
        self.with(|op| op.add_attributes(&[(identifier(name), value)]))
    }

    pub fn attributes_of(self, other: Op) -> Self {
        self.with(|op| op.add_attributes(&other.attributes()))
    }

    /// How many operands each of the op's operand groups has.
    pub fn segments(self, sizes: &[usize]) -> Self {
        self.attr("operandSegmentSizes", counts_attr(sizes))
    }

    pub fn region(self, region: Region) -> Self {
        self.with(|op| op.add_regions([ManuallyDrop::into_inner(region.0)]))
    }

    pub fn successor(self, block: Block) -> Self {
        self.with(|op| op.add_successors(&[&block.view()]))
    }

    pub fn build(self) -> Op {
        self.at.insert(self.op.build().expect("only type inference can fail, and it is off"))
    }

    pub fn value(self) -> Value {
        self.build().result()
    }
}

/// Which new value stands for which old one. A value with no entry stands for itself.
#[derive(Default)]
pub struct Mapping(HashMap<Value, Value>);

impl Mapping {
    pub fn insert(&mut self, old: Value, new: Value) {
        self.0.insert(old, new);
    }

    pub fn extend(&mut self, old: &[Value], new: &[Value]) {
        old.iter().zip(new).for_each(|(&old, &new)| self.insert(old, new));
    }

    pub fn find(&self, old: Value) -> Option<Value> {
        self.0.get(&old).copied()
    }

    pub fn get(&self, old: Value) -> Value {
        self.find(old).unwrap_or(old)
    }

    pub fn all(&self, old: &[Value]) -> Vec<Value> {
        old.iter().map(|&value| self.get(value)).collect()
    }
}
