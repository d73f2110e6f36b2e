//! Ops and blocks.

use crate::{
    Attribute, AttributeExt, Block, Location, Module, Op, Type, Value, context, string_attr,
};
use melior::{
    StringRef,
    ir::{
        BlockLike, BlockRef, Identifier, OperationRef, RegionLike, ValueLike,
        attribute::{FlatSymbolRefAttribute, TypeAttribute},
        operation::{OperationLike, OperationMutLike, OperationRefMut},
        r#type::FunctionType,
    },
};
use mlir_sys as sys;
use std::iter::successors;

impl Op {
    pub(crate) fn view(self) -> OperationRef<'static, 'static> {
        // SAFETY: the op is live, and no caller keeps the view.
        unsafe { OperationRef::from_raw(self.raw()) }
    }

    /// A module of its own, from a `builtin.module`.
    pub fn copy_module(self) -> Module {
        assert_eq!(self.name(), "builtin.module");
        // SAFETY: the op is live, and we own its copy.
        unsafe {
            Module::from_raw(sys::mlirModuleFromOperation(sys::mlirOperationClone(self.raw())))
        }
    }

    fn mutable(self) -> OperationRefMut<'static, 'static> {
        // SAFETY: the op is live, and only this thread touches the IR.
        unsafe { OperationRefMut::from_raw(self.raw()) }
    }

    pub fn name(self) -> &'static str {
        // SAFETY: the context owns the name, and is never dropped.
        let name: StringRef<'static> =
            unsafe { StringRef::from_raw(sys::mlirIdentifierStr(self.view().name().to_raw())) };
        name.as_str().unwrap_or("<a name that is not UTF-8>")
    }

    pub fn dialect(self) -> &'static str {
        self.name().split('.').next().unwrap_or_default()
    }

    pub fn is_registered(self) -> bool {
        self.view().type_id().is_some()
    }

    pub fn location(self) -> Location {
        self.view().location()
    }

    pub fn set_location(self, location: Location) {
        self.mutable().set_location(location);
    }

    pub fn operands(self) -> Vec<Value> {
        self.view().operands().map(|it| self.stamp().value(it.to_raw())).collect()
    }

    pub fn operand(self, index: usize) -> Value {
        self.stamp()
            .value(self.view().operand(index).expect("a verified op has its operands").to_raw())
    }

    pub fn set_operand(self, index: usize, value: Value) {
        self.mutable().set_operand(index, value.view());
    }

    pub fn results(self) -> Vec<Value> {
        self.view().results().map(|it| self.stamp().value(it.to_raw())).collect()
    }

    /// The first result.
    pub fn result(self) -> Value {
        self.stamp().value(self.view().result(0).expect("a verified op has its results").to_raw())
    }

    pub fn attributes(self) -> Vec<(Identifier<'static>, Attribute)> {
        self.view().attributes().collect()
    }

    /// Those that the op's definition does not name.
    pub fn discardable_attributes(self) -> Vec<(Identifier<'static>, Attribute)> {
        let indices = 0..self.view().discardable_attribute_count();
        indices.filter_map(|index| self.view().discardable_attribute_at(index).ok()).collect()
    }

    pub fn attribute(self, name: &str) -> Option<Attribute> {
        self.view().attribute(name).ok()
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
        let (sizes, mut operands) =
            (self.integers("operandSegmentSizes"), self.operands().into_iter());
        let segment = |size: i64| operands.by_ref().take(size as usize).collect();
        sizes.into_iter().flatten().map(segment).collect()
    }

    /// Renames a symbol, and its uses in the op that holds it.
    pub fn rename(self, name: &str) {
        let (Some(old), Some(table)) = (self.symbol(), self.parent()) else { return };
        let [old, new] = [&*old, name].map(|text| StringRef::new(text).to_raw());
        // SAFETY: the names outlive the call, and the op is live.
        unsafe { sys::mlirSymbolTableReplaceAllSymbolUses(old, new, table.raw()) };
        self.set_attribute("sym_name", string_attr(name));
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
        signature_of(self.function_type()?)
    }

    /// The first block of a region.
    pub fn region_block(self, region: usize) -> Option<Block> {
        self.view().region(region).ok()?.first_block().map(|it| self.stamp().block(it.to_raw()))
    }

    /// The first block of the first region.
    pub fn body(self) -> Block {
        self.region_block(0).expect("the op has a body")
    }

    pub fn blocks(self) -> Vec<Block> {
        let view = self.view();
        let firsts = view.regions().map(|region| region.first_block());
        firsts
            .flat_map(|first| successors(first, BlockLike::next_in_region))
            .map(|it| self.stamp().block(it.to_raw()))
            .collect()
    }

    pub fn block(self) -> Block {
        self.stamp().block(self.view().block().expect("the op is in a block").to_raw())
    }

    /// The blocks that a terminator may branch to.
    pub fn successors(self) -> Vec<Block> {
        self.view().successors().map(|it| self.stamp().block(it.to_raw())).collect()
    }

    pub fn parent(self) -> Option<Op> {
        self.view().parent_operation().map(|it| self.stamp().op(it.to_raw()))
    }

    /// The ops that hold this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Op> {
        successors(self.parent(), |op| op.parent())
    }

    /// This op or the one that holds it, whichever is directly in `block`.
    pub fn holder_in(self, block: Block) -> Option<Op> {
        successors(Some(self), |op| op.parent()).find(|op| op.view().block() == Some(block.view()))
    }

    pub fn next(self) -> Option<Op> {
        self.view().next_in_block().map(|it| self.stamp().op(it.to_raw()))
    }

    /// Both must be in one block.
    pub fn is_before(self, other: Op) -> bool {
        self.view().is_before_in_block(other.view())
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
        self.view().verify()
    }
}

impl Block {
    pub(crate) fn view(self) -> BlockRef<'static, 'static> {
        // SAFETY: the block is live, and no caller keeps the view.
        unsafe { BlockRef::from_raw(self.raw()) }
    }

    pub fn ops(self) -> Vec<Op> {
        successors(self.view().first_operation().map(|it| self.stamp().op(it.to_raw())), |op| {
            op.next()
        })
        .collect()
    }

    pub fn arguments(self) -> Vec<Value> {
        (0..self.view().argument_count())
            .flat_map(|at| self.view().argument(at))
            .map(|it| self.stamp().value(it.to_raw()))
            .collect()
    }

    pub fn set_argument_locations(self, location: Location) {
        for argument in self.arguments() {
            // SAFETY: the value is an argument of a live block.
            unsafe { sys::mlirBlockArgumentSetLocation(argument.raw(), location.to_raw()) }
        }
    }

    pub fn terminator(self) -> Option<Op> {
        self.view().terminator().map(|it| self.stamp().op(it.to_raw()))
    }

    /// The ops before the terminator, and the values that it yields.
    pub fn contents(self) -> (Vec<Op>, Vec<Value>) {
        let mut ops = self.ops();
        let yielded = ops.pop().map(Op::operands).unwrap_or_default();
        (ops, yielded)
    }

    /// A new, empty block that follows this one.
    pub fn add_after(self) -> Block {
        let region = self.view().parent_region().expect("the block is in a region");
        self.stamp()
            .block(region.insert_block_after(self.view(), melior::ir::Block::new(&[])).to_raw())
    }

    /// Moves an op from wherever it is to the end of this block.
    pub fn adopt(self, op: Op) {
        assert!(op.view().block().is_some(), "a module has an owner of its own");
        op.mutable().remove_from_parent();
        // SAFETY: the op was just detached, so the block is its only owner.
        unsafe { sys::mlirBlockAppendOwnedOperation(self.raw(), op.raw()) }
    }
}

pub(super) fn identifier(name: &str) -> Identifier<'static> {
    Identifier::new(context(), name)
}

/// The parameters and the results of a builtin function type.
pub fn signature_of(of: Type) -> Option<(Vec<Type>, Vec<Type>)> {
    let function = FunctionType::try_from(of).ok()?;
    let inputs = (0..function.input_count()).flat_map(|index| function.input(index));
    let results = (0..function.result_count()).flat_map(|index| function.result(index));
    Some((inputs.collect(), results.collect()))
}
