//! Adds ops to a program, and keeps track of the values that they may use.

use crate::{
    array::Array,
    machine::{Machine, Value},
    number::{Elem, Number},
    program::{Block, Op, Output, Program, list},
    types::{Dim, Form, Type},
};
use fastrand::Rng;
use itertools::Itertools;
use std::{mem, ops::RangeInclusive, rc::Rc};

/// What may stand in a block. Each allows those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Room {
    /// Ops on scalars and reads of single elements, as in the body of a linalg op.
    Scalars,
    Vectors,
    Anything,
}

/// Writes a few ops, and gives the values that later steps may use. With `None`, for want of
/// operands or room, its ops are taken back.
pub type Step = fn(&mut Writer) -> Option<Vec<Value>>;

/// A block's terminator, and the values that it yields.
pub type End = (String, Vec<Value>);

#[derive(Clone)]
pub struct Writer {
    pub rng: Rng,
    /// Its `ops` are those of the block that is being written.
    pub program: Program,
    pub scope: Vec<Value>,
    pub room: Room,
    /// How many blocks are around the next op.
    pub depth: usize,
    /// In a callee, the entry's arguments are out of reach.
    pub in_callee: bool,
    elems: Vec<Elem>,
    steps: Vec<(Room, Step)>,
}

impl Writer {
    const MAX_DEPTH: usize = 3;

    pub fn new(rng: Rng, elems: Vec<Elem>, steps: Vec<(Room, Step)>) -> Self {
        let (program, scope) = Default::default();
        Self { rng, program, scope, room: Room::Anything, depth: 0, in_callee: false, elems, steps }
    }

    pub fn one_in(&mut self, n: usize) -> bool {
        self.rng.usize(..n) == 0
    }

    pub fn between(&mut self, low: usize, high: usize) -> usize {
        self.rng.usize(low..=high)
    }

    pub fn choose<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    pub fn permutation(&mut self, n: usize) -> Vec<usize> {
        let mut order = (0..n).collect_vec();
        self.rng.shuffle(&mut order);
        order
    }

    /// One of the few element types that this program is about.
    pub fn elem(&mut self) -> Elem {
        self.elems[self.rng.usize(..self.elems.len())]
    }

    /// Sizes are mostly small. Some are empty, and some pass a multiple of a vector or a tile.
    pub fn shape(&mut self, form: Form, ranks: RangeInclusive<usize>) -> Vec<usize> {
        let rank = if form == Form::Scalar { 0 } else { self.rng.usize(ranks) };
        let size = |w: &mut Self| match w.rng.u8(..24) {
            0 if form != Form::Vector => 0,
            1 if rank == 1 && form != Form::Vector => w.choose(&[33, 67, 130, 259]),
            1..5 if rank < 3 => w.choose(&[7, 8, 9, 16, 17]),
            _ => w.between(1, 5),
        };
        (0..rank).map(|_| size(self)).collect()
    }

    /// A type of this shape, with some sizes hidden if its form allows that.
    pub fn type_of(&mut self, form: Form, elem: Elem, shape: &[usize]) -> Type {
        let hides = matches!(form, Form::Tensor | Form::MemRef) && self.rng.bool();
        let dim = |&size: &usize| Dim { size, is_static: !hides || self.one_in(3) };
        Type::new(form, elem, shape.iter().map(dim).collect())
    }

    pub fn ty(&self, value: Value) -> Type {
        self.program.ty(value).clone()
    }

    pub fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    /// `%a, %b : f32, i8`, or nothing for no values.
    pub fn typed(&self, values: &[Value]) -> String {
        match values {
            [] => String::new(),
            _ => format!("{} : {}", list(values), list(self.types(values))),
        }
    }

    /// `%a: f32, %b: i8`
    pub fn declared(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| format!("{value}: {}", self.ty(value))))
    }

    pub fn name(&mut self, ty: &Type) -> Value {
        self.program.types.push(ty.clone());
        Value(self.program.types.len() - 1)
    }

    pub fn publish(&mut self, value: Value) -> Value {
        if !self.scope.contains(&value) {
            self.scope.push(value);
        }
        value
    }

    /// A value in scope, and more likely a recent one.
    pub fn find(&mut self, fits: impl Fn(&Type) -> bool) -> Option<Value> {
        let values = self.scope.iter().filter(|&&value| fits(self.program.ty(value))).collect_vec();
        let last = values.len().checked_sub(1)?;
        Some(*values[self.rng.usize(..=last).max(self.rng.usize(..=last))])
    }

    pub fn op_with_blocks(
        &mut self,
        types: &[Type],
        text: String,
        blocks: Vec<Block>,
        meaning: impl Fn(&mut Machine, &[Block]) -> Option<Vec<Array>> + 'static,
    ) -> Vec<Value> {
        let results = types.iter().map(|ty| self.name(ty)).collect_vec();
        let (symbol, meaning) = (String::new(), Rc::new(meaning));
        self.program.ops.push(Op { results: results.clone(), text, symbol, blocks, meaning });
        results
    }

    /// An op with one result.
    pub fn op(
        &mut self,
        ty: &Type,
        text: String,
        meaning: impl Fn(&mut Machine) -> Option<Array> + 'static,
    ) -> Value {
        let meaning = move |m: &mut Machine, _: &[Block]| Some(vec![meaning(m)?]);
        self.op_with_blocks(std::slice::from_ref(ty), text, Vec::new(), meaning)[0]
    }

    /// An op with no result.
    pub fn effect(&mut self, text: String, meaning: impl Fn(&mut Machine) -> Option<()> + 'static) {
        self.op_with_blocks(&[], text, Vec::new(), move |m, _| meaning(m).map(|()| Vec::new()));
    }

    /// Gives the last op something to put at the top of the module.
    pub fn needs(&mut self, symbol: String) {
        self.program.ops.last_mut().expect("an op was written").symbol = symbol;
    }

    /// A value that the compiler can see.
    pub fn constant(&mut self, ty: &Type, array: Array) -> Value {
        let fixed = Type::fixed(ty.form, ty.elem, &ty.shape());
        let value = self.name(&fixed);
        self.program.ops.push(Op::constant(value, &fixed, array).expect("it can be a constant"));
        if fixed == *ty {
            return value;
        }
        let text = format!("tensor.cast {value} : {fixed} to {ty}");
        self.op(ty, text, move |m| Some(m[value].clone()))
    }

    pub fn splat(&mut self, ty: &Type, number: Number) -> Value {
        self.constant(ty, Array::splat(&ty.shape(), number))
    }

    /// A new argument of the entry, whose value the compiler cannot see.
    pub fn input(&mut self, ty: &Type, array: Array) -> Option<Value> {
        let is_mask = ty.form == Form::Vector && ty.elem.bits() == 1;
        (ty.elem.crosses_api() && !is_mask && !self.in_callee).then_some(())?;
        let value = self.name(ty);
        self.program.inputs.push((value, array));
        Some(value)
    }

    /// An input or a constant.
    pub fn given(&mut self, ty: &Type, array: Array) -> Value {
        let input = if self.one_in(3) { None } else { self.input(ty, array.clone()) };
        input.unwrap_or_else(|| self.constant(ty, array))
    }

    pub fn index(&mut self, n: usize) -> Value {
        let ty = Type::scalar(Elem::Index);
        if self.rng.bool() {
            self.given(&ty, Array::index(n))
        } else {
            self.constant(&ty, Array::index(n))
        }
    }

    /// An index for each of the type's dynamic sizes.
    pub fn dynamic_sizes(&mut self, ty: &Type) -> Vec<Value> {
        ty.dims.iter().filter(|dim| !dim.is_static).map(|dim| self.index(dim.size)).collect()
    }

    pub fn output(&mut self, value: Value, ulps: u32) {
        self.program.outputs.push(Output { value, ulps });
    }

    /// Writes a block. Its arguments are not in scope until `body` publishes them.
    pub fn block(
        &mut self,
        types: &[Type],
        room: Room,
        body: impl FnOnce(&mut Self, &[Value]) -> Option<End>,
    ) -> Option<Block> {
        let arguments = types.iter().map(|ty| self.name(ty)).collect_vec();
        let (outer, scope) = (mem::take(&mut self.program.ops), self.scope.clone());
        let outer_room = self.room;
        self.room = if room < outer_room { room } else { outer_room };
        self.depth += 1;
        let end = body(self, &arguments);
        self.depth -= 1;
        (self.scope, self.room) = (scope, outer_room);
        let ops = mem::replace(&mut self.program.ops, outer);
        let (terminator, yields) = end?;
        Some(Block { arguments, label: String::new(), ops, terminator, yields })
    }

    /// The block, with a label that declares its arguments.
    pub fn labelled(&self, block: Block) -> Block {
        Block { label: format!("^bb0({}):", self.declared(&block.arguments)), ..block }
    }

    pub fn end(&self, name: &str, values: Vec<Value>) -> Option<End> {
        Some((format!("{name} {}", self.typed(&values)).trim().into(), values))
    }

    /// Tries one step that there is room for.
    pub fn step(&mut self) -> bool {
        let steps = self.steps.iter().filter(|(room, _)| *room <= self.room).collect_vec();
        let step = steps[self.rng.usize(..steps.len())].1;
        let Program { ops, inputs, outputs, .. } = &self.program;
        let before = (ops.len(), inputs.len(), outputs.len(), self.scope.len());
        let Some(values) = step(self) else {
            self.program.ops.truncate(before.0);
            self.program.inputs.truncate(before.1);
            self.program.outputs.truncate(before.2);
            self.scope.truncate(before.3);
            return false;
        };
        for value in values {
            self.publish(value);
        }
        true
    }

    /// Fills a block with a few steps, which may use these values too.
    pub fn steps(&mut self, values: &[Value]) {
        self.scope.extend(values);
        for _ in 0..self.between(1, 3).min(Self::MAX_DEPTH.saturating_sub(self.depth) * 2) {
            _ = self.step() || self.step();
        }
    }
}
