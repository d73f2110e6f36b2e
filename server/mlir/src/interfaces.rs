//! Safe calls into cpp/interfaces.cpp: MLIR's answers, as it gives them.

use crate::{Attribute, Op, Type, Value, handles::Stamp};
use melior::ir::{AttributeLike, TypeLike};
use mlir_sys::{MlirAttribute, MlirOperation, MlirStringRef, MlirType, MlirValue};
use std::ffi::c_void;

/// What an op does to memory.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "the C++ makes these")]
pub enum Access {
    Read,
    Write,
    Allocate,
    Free,
}

#[repr(u8)]
pub enum Trait {
    Constant,
    Elementwise,
    RecursiveEffects,
    Speculatable,
    Terminator,
}

#[repr(C)]
struct RawEffect(Access, MlirValue);
#[repr(C)]
struct RawFlow(MlirValue, MlirValue);
#[repr(C)]
struct RawOperand(MlirValue, MlirAttribute, bool);

type Sink<T> = unsafe extern "C" fn(T, *mut c_void);
type List = *mut c_void;

unsafe extern "C" {
    fn lowerdeckHasTrait(op: MlirOperation, which: Trait) -> bool;
    fn lowerdeckEffects(op: MlirOperation, sink: Sink<RawEffect>, list: List) -> bool;
    fn lowerdeckCallee(op: MlirOperation) -> MlirOperation;
    fn lowerdeckViewSource(value: MlirValue) -> MlirValue;
    fn lowerdeckFlows(op: MlirOperation, sink: Sink<RawFlow>, list: List);
    fn lowerdeckNeverAlias(x: MlirValue, y: MlirValue) -> bool;
    fn lowerdeckStructuredOperands(op: MlirOperation, sink: Sink<RawOperand>, list: List) -> bool;
    fn lowerdeckStructuredLoops(op: MlirOperation, sink: Sink<bool>, list: List);
    fn lowerdeckIntegerAttr(of: MlirType, low: u64, high: u64) -> MlirAttribute;
    fn lowerdeckIntegerValue(attribute: MlirAttribute, words: &mut [u64; 2]) -> bool;
    fn lowerdeckMissingResource(constant: MlirAttribute) -> MlirStringRef;
    fn lowerdeckDenseElements(of: MlirAttribute, sink: Sink<MlirAttribute>, list: List) -> bool;
}

/// What `call` returns, and the items that it sends to its sink.
fn gather<T, R>(call: impl FnOnce(Sink<T>, List) -> R) -> (R, Vec<T>) {
    unsafe extern "C" fn push<T>(item: T, list: List) {
        // SAFETY: `list` is the vector below.
        unsafe { (*list.cast::<Vec<T>>()).push(item) }
    }
    let mut list = Vec::<T>::new();
    (call(push::<T>, (&raw mut list).cast()), list)
}

fn value(stamp: Stamp, raw: MlirValue) -> Option<Value> {
    (!raw.ptr.is_null()).then(|| stamp.value(raw))
}

fn attribute(raw: MlirAttribute) -> Attribute {
    // SAFETY: the C++ gives only attributes, which the context owns.
    unsafe { Attribute::from_raw(raw) }
}

pub fn has_trait(op: Op, which: Trait) -> bool {
    // SAFETY: the op is live.
    unsafe { lowerdeckHasTrait(op.raw(), which) }
}

pub fn effects(op: Op) -> Option<impl Iterator<Item = (Access, Option<Value>)>> {
    // SAFETY: the op is live.
    let (known, effects) = gather(|sink, list| unsafe { lowerdeckEffects(op.raw(), sink, list) });
    known.then(|| {
        effects.into_iter().map(move |RawEffect(access, on)| (access, value(op.stamp(), on)))
    })
}

pub fn callee(op: Op) -> Option<Op> {
    // SAFETY: the op is live.
    let raw = unsafe { lowerdeckCallee(op.raw()) };
    (!raw.ptr.is_null()).then(|| op.stamp().op(raw))
}

pub fn view_source(view: Value) -> Option<Value> {
    // SAFETY: the value is live.
    value(view.stamp(), unsafe { lowerdeckViewSource(view.raw()) })
}

/// Each value that an op's control flow hands on, and what it is then called.
pub fn flows(op: Op) -> impl Iterator<Item = (Value, Value)> {
    // SAFETY: the op is live.
    let ((), flows) = gather(|sink, list| unsafe { lowerdeckFlows(op.raw(), sink, list) });
    let stamp = op.stamp();
    flows.into_iter().filter_map(move |RawFlow(from, to)| value(stamp, from).zip(value(stamp, to)))
}

pub fn never_alias(x: Value, y: Value) -> bool {
    // SAFETY: both values are live.
    unsafe { lowerdeckNeverAlias(x.raw(), y.raw()) }
}

/// Each operand, its indexing map, and whether it is an output.
pub fn structured_operands(op: Op) -> Option<Vec<(Value, Attribute, bool)>> {
    // SAFETY: the op is live.
    let (is_structured, operands) =
        gather(|sink, list| unsafe { lowerdeckStructuredOperands(op.raw(), sink, list) });
    let operand =
        |RawOperand(of, map, is_output)| Some((value(op.stamp(), of)?, attribute(map), is_output));
    is_structured.then(|| operands.into_iter().filter_map(operand).collect())
}

/// Whether each loop is a reduction.
pub fn structured_loops(op: Op) -> Vec<bool> {
    // SAFETY: the op is live.
    gather(|sink, list| unsafe { lowerdeckStructuredLoops(op.raw(), sink, list) }).1
}

pub fn integer_attr(number: i128, of: Type) -> Attribute {
    assert!(of.is_integer() || of.is_index(), "`{of}` is no integer type");
    // SAFETY: the type is an integer's.
    attribute(unsafe { lowerdeckIntegerAttr(of.to_raw(), number as u64, (number >> 64) as u64) })
}

pub fn integer_value(of: Attribute) -> Option<i128> {
    let mut words = [0; 2];
    // SAFETY: the attribute is live, and there is room for both words.
    let fits = unsafe { lowerdeckIntegerValue(of.to_raw(), &mut words) };
    fits.then(|| (i128::from(words[1]) << 64) | i128::from(words[0]))
}

pub fn dense_elements(of: Attribute) -> Option<Vec<Attribute>> {
    // SAFETY: the attribute is live.
    let (is_dense, elements) =
        gather(|sink, list| unsafe { lowerdeckDenseElements(of.to_raw(), sink, list) });
    is_dense.then(|| elements.into_iter().map(attribute).collect())
}

/// The name in a `dense_resource<name>` that has no data.
pub fn missing_resource(constant: Attribute) -> Option<&'static str> {
    // SAFETY: the attribute is live, and the context owns the name.
    unsafe {
        let name = Some(lowerdeckMissingResource(constant.to_raw())).filter(|it| it.length > 0)?;
        melior::StringRef::from_raw(name).as_str().ok()
    }
}
