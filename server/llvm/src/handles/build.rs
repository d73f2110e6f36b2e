//! Making instructions at a place in a function. What can be folded is.
//!
//! An instruction on operands of the wrong types is made all the same, for the verifier to find.

use super::{
    types::{Part, Ty},
    values::Val,
};
use crate::{module::LlvmModule, strings::c_string};
use llvm_sys::{
    LLVMIntPredicate as IntTest, LLVMOpcode as Opcode, LLVMRealPredicate as FloatTest, core::*,
    prelude::*, target::*,
};
use std::ffi::c_char;

const UNNAMED: *const c_char = c"".as_ptr();

pub struct Build<'a> {
    module: &'a LlvmModule<'a>,
    raw: LLVMBuilderRef,
}

fn raws(values: &[Val]) -> Vec<LLVMValueRef> {
    values.iter().map(|value| value.0).collect()
}

/// Places, types and constants.
impl<'a> Build<'a> {
    /// It has no place yet.
    pub fn new(module: &'a LlvmModule<'a>) -> Self {
        // SAFETY: the builder is freed before the module.
        let raw = unsafe { LLVMCreateBuilderInContext(LLVMGetModuleContext(module.raw)) };
        Self { module, raw }
    }

    pub fn go_before(&self, instruction: Val) {
        assert!(instruction.opcode().is_some());
        // SAFETY: it is an instruction.
        unsafe { LLVMPositionBuilderBefore(self.raw, instruction.0) }
    }

    /// Not for a terminator.
    pub fn go_after(&self, instruction: Val) {
        self.go_before(instruction.next().expect("it does not end its block"));
    }

    fn context(&self) -> LLVMContextRef {
        // SAFETY: the module is live.
        unsafe { LLVMGetModuleContext(self.module.raw) }
    }

    fn layout(&self) -> LLVMTargetDataRef {
        // SAFETY: the module is live.
        unsafe { LLVMGetModuleDataLayout(self.module.raw) }
    }

    pub fn integer_type(&self, bits: u64) -> Ty {
        // SAFETY: the context is live.
        Ty(unsafe { LLVMIntTypeInContext(self.context(), bits as u32) })
    }

    pub fn pointer_type(&self) -> Ty {
        // SAFETY: the context is live.
        Ty(unsafe { LLVMPointerTypeInContext(self.context(), 0) })
    }

    pub fn double_type(&self) -> Ty {
        // SAFETY: the context is live.
        Ty(unsafe { LLVMDoubleTypeInContext(self.context()) })
    }

    pub fn bits(&self, of: Ty) -> u64 {
        assert!(of.is_sized());
        // SAFETY: it has a size.
        unsafe { LLVMSizeOfTypeInBits(self.layout(), of.0) }
    }

    /// What a store writes.
    pub fn bytes(&self, of: Ty) -> u64 {
        self.bits(of).div_ceil(8)
    }

    /// From one element of an array to the next.
    pub fn stride(&self, of: Ty) -> u64 {
        assert!(of.is_sized());
        // SAFETY: it has a size.
        unsafe { LLVMABISizeOfType(self.layout(), of.0) }
    }

    pub fn parts(&self, of: Ty) -> Vec<Part> {
        if of.is_sized() { of.parts(self.layout()) } else { Vec::new() }
    }

    pub fn zero(&self, of: Ty) -> Val {
        assert!(of.is_sized());
        // SAFETY: each type with a size has a zero.
        Val(unsafe { LLVMConstNull(of.0) })
    }

    /// In each lane, if the type is a vector.
    pub fn integer(&self, of: Ty, value: i64) -> Val {
        assert!(of.scalar().is_integer());
        // SAFETY: the type is an integer.
        let scalar = unsafe { LLVMConstInt(of.scalar().0, value as u64, 1) };
        self.splat(Val(scalar), of.lanes())
    }

    pub fn word(&self, value: u64) -> Val {
        self.integer(self.integer_type(64), value as i64)
    }

    pub fn double(&self, value: f64, lanes: Option<u32>) -> Val {
        // SAFETY: the type is a float.
        self.splat(Val(unsafe { LLVMConstReal(self.double_type().0, value) }), lanes)
    }

    pub fn constant_vector(&self, lanes: &[Val]) -> Val {
        assert!(!lanes.is_empty() && lanes.iter().all(|lane| lane.is_constant()));
        // SAFETY: the list of constants is copied.
        Val(unsafe { LLVMConstVector(raws(lanes).as_mut_ptr(), lanes.len() as u32) })
    }
}

/// One method for each of LLVM's, with the same operands.
macro_rules! instructions {
    ($($name:ident = $raw:ident($($operand:ident: $of:ty),*);)*) => {
        impl Build<'_> {
            $(pub fn $name(&self, $($operand: $of),*) -> Val {
                // SAFETY: the operands are live, and the builder has a place.
                Val(unsafe { $raw(self.raw, $($operand.raw(),)* UNNAMED) })
            })*
        }
    };
}

/// What LLVM's functions take for each of those operands.
trait Raw<T> {
    fn raw(self) -> T;
}

impl Raw<LLVMValueRef> for Val {
    fn raw(self) -> LLVMValueRef {
        self.0
    }
}

impl Raw<LLVMTypeRef> for Ty {
    fn raw(self) -> LLVMTypeRef {
        self.0
    }
}

impl<T> Raw<T> for T {
    fn raw(self) -> T {
        self
    }
}

instructions! {
    binary = LLVMBuildBinOp(opcode: Opcode, x: Val, y: Val);
    and = LLVMBuildAnd(x: Val, y: Val);
    or = LLVMBuildOr(x: Val, y: Val);
    not = LLVMBuildNot(x: Val);
    compare = LLVMBuildICmp(test: IntTest, x: Val, y: Val);
    compare_floats = LLVMBuildFCmp(test: FloatTest, x: Val, y: Val);
    is_zero = LLVMBuildIsNull(x: Val);
    is_nonzero = LLVMBuildIsNotNull(x: Val);
    select = LLVMBuildSelect(condition: Val, yes: Val, no: Val);
    freeze = LLVMBuildFreeze(x: Val);
    bitcast = LLVMBuildBitCast(x: Val, to: Ty);
    float_cast = LLVMBuildFPCast(x: Val, to: Ty);
    address = LLVMBuildPtrToInt(x: Val, to: Ty);
    lane = LLVMBuildExtractElement(vector: Val, index: Val);
    with_lane = LLVMBuildInsertElement(vector: Val, lane: Val, index: Val);
    phi = LLVMBuildPhi(of: Ty);
    alloca = LLVMBuildAlloca(of: Ty);
    member = LLVMBuildExtractValue(whole: Val, index: u32);
    with_member = LLVMBuildInsertValue(whole: Val, member: Val, index: u32);
    shuffle_by = LLVMBuildShuffleVector(x: Val, y: Val, mask: Val);
    aligned_load = LLVMBuildLoad2(of: Ty, from: Val);
    int_cast = LLVMBuildIntCast2(x: Val, to: Ty, is_signed: LLVMBool);
}

impl Build<'_> {
    /// Between integers, with zeros in any new bits.
    pub fn resize(&self, x: Val, to: Ty) -> Val {
        self.int_cast(x, to, 0)
    }

    pub fn resize_signed(&self, x: Val, to: Ty) -> Val {
        self.int_cast(x, to, 1)
    }

    pub fn splat(&self, scalar: Val, lanes: Option<u32>) -> Val {
        let Some(count) = lanes else { return scalar };
        if scalar.is_constant() {
            return self.constant_vector(&vec![scalar; count as usize]);
        }
        let first = self.with_lane(self.zero(scalar.ty().with_lanes(lanes)), scalar, self.word(0));
        self.shuffle(first, first, &vec![0; count as usize])
    }

    pub fn shuffle(&self, x: Val, y: Val, mask: &[u32]) -> Val {
        let lane = |&lane: &u32| self.integer(self.integer_type(32), lane.into());
        self.shuffle_by(x, y, self.constant_vector(&mask.iter().map(lane).collect::<Vec<_>>()))
    }

    pub fn part(&self, whole: Val, path: &[u32]) -> Val {
        path.iter().fold(whole, |whole, &index| self.member(whole, index))
    }

    pub fn with_part(&self, whole: Val, path: &[u32], part: Val) -> Val {
        match path {
            [] => part,
            [index] => self.with_member(whole, part, *index),
            [index, rest @ ..] => {
                let member = self.with_part(self.member(whole, *index), rest, part);
                self.with_member(whole, member, *index)
            }
        }
    }

    pub fn offset(&self, pointer: Val, bytes: u64) -> Val {
        let (byte, mut index) = (self.integer_type(8), self.word(bytes));
        // SAFETY: there is one index.
        let moved =
            || unsafe { LLVMBuildGEP2(self.raw, byte.0, pointer.0, &mut index.0, 1, UNNAMED) };
        (bytes > 0).then(moved).map_or(pointer, Val)
    }

    /// From any address, however aligned.
    pub fn load(&self, of: Ty, from: Val) -> Val {
        let load = self.aligned_load(of, from);
        // SAFETY: a load is never folded.
        unsafe { LLVMSetAlignment(load.0, 1) };
        load
    }

    /// Likewise.
    pub fn store(&self, value: Val, to: Val) {
        // SAFETY: the operands are live, and a store is never folded.
        unsafe { LLVMSetAlignment(LLVMBuildStore(self.raw, value.0, to.0), 1) }
    }

    /// Declares the function, if need be.
    pub fn call(&self, name: &str, result: Option<Ty>, arguments: &[Val]) -> Val {
        let mut types: Vec<_> = arguments.iter().map(|value| value.ty().0).collect();
        // SAFETY: the lists are copied, and the call has the type of its arguments.
        unsafe {
            let result = result.map_or_else(|| LLVMVoidTypeInContext(self.context()), |of| of.0);
            let of = LLVMFunctionType(result, types.as_mut_ptr(), types.len() as u32, 0);
            self.call_of(of, self.module.declare(name, of), arguments)
        }
    }

    /// For an intrinsic that is overloaded on the type of its first argument alone.
    pub fn intrinsic(&self, name: &str, arguments: &[Val]) -> Val {
        let (name, mut of) = (c_string(name), arguments[0].ty());
        // SAFETY: the name outlives the call, and is checked to be an intrinsic's.
        unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr(), name.count_bytes());
            assert!(id != 0);
            let function = LLVMGetIntrinsicDeclaration(self.module.raw, id, &mut of.0, 1);
            self.call_of(LLVMGlobalGetValueType(function), function, arguments)
        }
    }

    /// # Safety
    /// `of` is a function type that takes these arguments.
    unsafe fn call_of(&self, of: LLVMTypeRef, function: LLVMValueRef, arguments: &[Val]) -> Val {
        let (mut list, count) = (raws(arguments), arguments.len() as u32);
        // SAFETY: as the caller promises; the list is copied.
        Val(unsafe { LLVMBuildCall2(self.raw, of, function, list.as_mut_ptr(), count, UNNAMED) })
    }
}

impl Drop for Build<'_> {
    fn drop(&mut self) {
        // SAFETY: we own it.
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}
