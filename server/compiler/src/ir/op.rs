//! Ops, blocks and values.

use super::{
    Attribute, AttributeExt, Location, Module, Type, Value, ValueLike, context,
    interfaces::{self, Trait},
};
use melior::{
    StringRef,
    ir::{
        BlockLike, BlockRef, Identifier, OperationRef, RegionLike,
        attribute::{FlatSymbolRefAttribute, TypeAttribute},
        block::BlockArgument,
        operation::{OperationLike, OperationMutLike, OperationRefMut, OperationResult},
        r#type::FunctionType,
    },
};
use mlir_sys as sys;
use std::{
    hash::{Hash, Hasher},
    iter::successors,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Op(pub(super) OperationRef<'static, 'static>);

impl Hash for Op {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw().ptr.hash(state);
    }
}

impl Op {
    pub(crate) fn from_raw(raw: sys::MlirOperation) -> Self {
        // SAFETY: every caller has the handle from MLIR, for a live op.
        Self(unsafe { OperationRef::from_raw(raw) })
    }

    pub fn of_module(module: &Module) -> Self {
        Self::from_raw(module.as_operation().to_raw())
    }

    /// A module of its own, from a `builtin.module`.
    pub fn copy_module(self) -> Module {
        // SAFETY: the op is live, and we own its copy.
        unsafe {
            Module::from_raw(sys::mlirModuleFromOperation(sys::mlirOperationClone(self.raw())))
        }
    }

    pub fn raw(self) -> sys::MlirOperation {
        self.0.to_raw()
    }

    fn mutable(self) -> OperationRefMut<'static, 'static> {
        // SAFETY: the op is live, and only this thread touches the IR.
        unsafe { OperationRefMut::from_raw(self.raw()) }
    }

    pub fn name(self) -> &'static str {
        // SAFETY: the context owns the name, and is never dropped.
        let name: StringRef<'static> =
            unsafe { StringRef::from_raw(sys::mlirIdentifierStr(self.0.name().to_raw())) };
        name.as_str().unwrap_or("<a name that is not UTF-8>")
    }

    pub fn dialect(self) -> &'static str {
        self.name().split('.').next().unwrap_or_default()
    }

    pub fn is_registered(self) -> bool {
        self.0.type_id().is_some()
    }

    pub fn location(self) -> Location {
        self.0.location()
    }

    pub fn set_location(self, location: Location) {
        self.mutable().set_location(location);
    }

    pub fn operands(self) -> Vec<Value> {
        self.0.operands().collect()
    }

    pub fn operand(self, index: usize) -> Value {
        self.0.operand(index).expect("a verified op has its operands")
    }

    pub fn set_operand(self, index: usize, value: Value) {
        self.mutable().set_operand(index, value);
    }

    pub fn results(self) -> Vec<Value> {
        self.0.results().map(Value::from).collect()
    }

    /// The first result.
    pub fn result(self) -> Value {
        self.0.result(0).expect("a verified op has its results").into()
    }

    pub fn attributes(self) -> Vec<(Identifier<'static>, Attribute)> {
        self.0.attributes().collect()
    }

    /// Those that the op's definition does not name.
    pub fn discardable_attributes(self) -> Vec<(Identifier<'static>, Attribute)> {
        let indices = 0..self.0.discardable_attribute_count();
        indices.filter_map(|index| self.0.discardable_attribute_at(index).ok()).collect()
    }

    pub fn attribute(self, name: &str) -> Option<Attribute> {
        self.0.attribute(name).ok()
    }

    pub fn set_attribute(self, name: &str, value: Attribute) {
        self.mutable().set_attribute(name, value);
    }

    pub fn remove_attribute(self, name: &str) {
        // It fails only if the attribute is gone already.
        let _ = self.mutable().remove_attribute(name);
    }

    /// The text of a string attribute, or the name in a symbol reference.
    pub fn text_attribute(self, name: &str) -> Option<String> {
        let attribute = self.attribute(name)?;
        let string = attribute.as_bytes().map(|text| String::from_utf8_lossy(text).into_owned());
        let symbol = || FlatSymbolRefAttribute::try_from(attribute).ok();
        string.or_else(|| Some(symbol()?.value().to_owned()))
    }

    /// A dense array of integers, each `None` where it stands for a dynamic value.
    pub fn integers(self, name: &str) -> Vec<Option<i64>> {
        self.attribute(name).and_then(AttributeExt::as_integers).unwrap_or_default()
    }

    pub fn integer(self, name: &str) -> Option<i64> {
        self.attribute(name)?.as_integer()?.try_into().ok()
    }

    /// The operands in their groups, for an op with several that vary in length.
    pub fn operand_segments(self) -> Vec<Vec<Value>> {
        let (sizes, mut operands) = (self.integers("operandSegmentSizes"), self.0.operands());
        let segment = |size: i64| operands.by_ref().take(size as usize).collect();
        sizes.into_iter().flatten().map(segment).collect()
    }

    /// Renames a symbol, and its uses in the op that holds it.
    pub fn rename(self, name: &str) {
        let (Some(old), Some(table)) = (self.symbol(), self.parent()) else { return };
        let [old, new] = [&*old, name].map(|text| StringRef::new(text).to_raw());
        // SAFETY: the names outlive the call, and the op is live.
        unsafe { sys::mlirSymbolTableReplaceAllSymbolUses(old, new, table.raw()) };
        self.set_attribute("sym_name", super::string_attr(name));
    }

    pub fn symbol(self) -> Option<String> {
        self.text_attribute("sym_name")
    }

    /// The type of a `func.func` or an `llvm.func`.
    pub fn function_type(self) -> Option<Type> {
        Some(TypeAttribute::try_from(self.attribute("function_type")?).ok()?.value())
    }

    /// The inputs and the results of a `func.func`.
    pub fn signature(self) -> Option<(Vec<Type>, Vec<Type>)> {
        let function = FunctionType::try_from(self.function_type()?).ok()?;
        let inputs = (0..function.input_count()).flat_map(|index| function.input(index));
        let results = (0..function.result_count()).flat_map(|index| function.result(index));
        Some((inputs.collect(), results.collect()))
    }

    /// The first block of a region.
    pub fn region_block(self, region: usize) -> Option<Block> {
        self.0.region(region).ok()?.first_block().map(Block)
    }

    /// The first block of the first region.
    pub fn body(self) -> Block {
        self.region_block(0).expect("the op has a body")
    }

    pub fn blocks(self) -> Vec<Block> {
        let firsts = self.0.regions().map(|region| region.first_block());
        firsts.flat_map(|first| successors(first, BlockLike::next_in_region)).map(Block).collect()
    }

    pub fn block(self) -> Block {
        Block(self.0.block().expect("the op is in a block"))
    }

    /// The blocks that a terminator may branch to.
    pub fn successors(self) -> Vec<Block> {
        self.0.successors().map(Block).collect()
    }

    pub fn parent(self) -> Option<Op> {
        self.0.parent_operation().map(Op)
    }

    /// The ops that hold this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Op> {
        successors(self.parent(), |op| op.parent())
    }

    /// This op or the one that holds it, whichever is directly in `block`.
    pub fn holder_in(self, block: Block) -> Option<Op> {
        successors(Some(self), |op| op.parent()).find(|op| op.0.block() == Some(block.0))
    }

    pub fn next(self) -> Option<Op> {
        self.0.next_in_block().map(Op)
    }

    /// Both must be in one block.
    pub fn is_before(self, other: Op) -> bool {
        self.0.is_before_in_block(other.0)
    }

    /// This op and all that it holds, in the order of the text.
    pub fn walk(self) -> Vec<Op> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(op) = pending.pop() {
            found.push(op);
            pending.extend(op.blocks().into_iter().flat_map(Block::ops).rev());
        }
        found
    }

    pub fn find_all(self, name: &str) -> Vec<Op> {
        self.walk().into_iter().filter(|op| op.name() == name).collect()
    }

    pub fn verify(self) -> bool {
        self.0.verify()
    }

    /// Its results must have no uses left.
    pub fn erase(self) {
        assert!(self.results().iter().all(|result| result.users().is_empty()));
        // SAFETY: nothing refers to the results, and the caller drops the handle.
        unsafe { sys::mlirOperationDestroy(self.raw()) }
    }

    pub fn replace(self, values: &[Value]) {
        for (old, &new) in self.results().into_iter().zip(values) {
            old.replace_uses(new);
        }
        self.erase();
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Block(pub(super) BlockRef<'static, 'static>);

impl Hash for Block {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_raw().ptr.hash(state);
    }
}

impl Block {
    pub fn ops(self) -> Vec<Op> {
        successors(self.0.first_operation().map(Op), |op| op.next()).collect()
    }

    pub fn arguments(self) -> Vec<Value> {
        (0..self.0.argument_count()).flat_map(|at| self.0.argument(at)).map(Value::from).collect()
    }

    pub fn set_argument_locations(self, location: Location) {
        for argument in self.arguments() {
            // SAFETY: the value is an argument of a live block.
            unsafe { sys::mlirBlockArgumentSetLocation(argument.to_raw(), location.to_raw()) }
        }
    }

    pub fn terminator(self) -> Option<Op> {
        self.0.terminator().map(Op)
    }

    /// The ops before the terminator, and the values that it yields.
    pub fn contents(self) -> (Vec<Op>, Vec<Value>) {
        let mut ops = self.ops();
        let yielded = ops.pop().map(Op::operands).unwrap_or_default();
        (ops, yielded)
    }

    /// A new, empty block that follows this one.
    pub fn add_after(self) -> Block {
        let region = self.0.parent_region().expect("the block is in a region");
        Block(region.insert_block_after(self.0, melior::ir::Block::new(&[])))
    }

    /// Moves an op from wherever it is to the end of this block.
    pub fn adopt(self, op: Op) {
        op.mutable().remove_from_parent();
        // SAFETY: the op was just detached, so the block is its only owner.
        unsafe { sys::mlirBlockAppendOwnedOperation(self.0.to_raw(), op.raw()) }
    }
}

/// A value's identity, for maps and sets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ValueKey(usize);

pub trait ValueExt: Copy {
    fn key(self) -> ValueKey;
    /// The op whose result this is.
    fn producer(self) -> Option<Op>;
    /// The op that holds the block whose argument this is.
    fn argument_of(self) -> Option<Op>;
    /// The number, if this is a constant integer or a splat of one.
    fn constant_integer(self) -> Option<i128>;
    fn users(self) -> Vec<Op>;
    fn replace_uses(self, with: Value);
}

impl ValueExt for Value {
    fn key(self) -> ValueKey {
        ValueKey(self.to_raw().ptr as usize)
    }

    fn producer(self) -> Option<Op> {
        OperationResult::try_from(self).ok().map(|result| Op(result.owner()))
    }

    fn argument_of(self) -> Option<Op> {
        let block = BlockArgument::try_from(self).ok()?.owner().to_raw();
        // SAFETY: the block of a live argument is live, and is in an op.
        Some(Op::from_raw(unsafe { sys::mlirBlockGetParentOperation(block) }))
    }

    fn constant_integer(self) -> Option<i128> {
        let is_constant = |op: &Op| interfaces::has_trait(*op, Trait::Constant);
        let value = self.producer().filter(is_constant)?.attribute("value")?;
        value.as_splat().unwrap_or(value).as_integer()
    }

    fn users(self) -> Vec<Op> {
        let mut users = Vec::new();
        // SAFETY: the use list of a live value is read, and not changed meanwhile.
        unsafe {
            let mut operand = sys::mlirValueGetFirstUse(self.to_raw());
            while !sys::mlirOpOperandIsNull(operand) {
                users.push(Op::from_raw(sys::mlirOpOperandGetOwner(operand)));
                operand = sys::mlirOpOperandGetNextUse(operand);
            }
        }
        users
    }

    fn replace_uses(self, with: Value) {
        // SAFETY: both values are live.
        unsafe { sys::mlirValueReplaceAllUsesOfWith(self.to_raw(), with.to_raw()) }
    }
}

pub(super) fn identifier(name: &str) -> Identifier<'static> {
    Identifier::new(context(), name)
}
