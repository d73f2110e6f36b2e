//! Values, instructions, functions and blocks.

use super::types::Ty;
use crate::lists;
use llvm_sys::{
    LLVMAtomicRMWBinOp::LLVMAtomicRMWBinOpXchg, LLVMFastMathNoInfs, LLVMFastMathNoNaNs,
    LLVMOpcode as Opcode, core::*, prelude::*,
};
use std::iter::successors;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Val(pub(super) LLVMValueRef);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block(pub(super) LLVMBasicBlockRef);

/// What an instruction's flags say will never happen.
#[derive(Default)]
pub struct Promises {
    pub no_signed_wrap: bool,
    pub no_unsigned_wrap: bool,
    pub exact: bool,
    pub no_nans: bool,
    pub no_infinities: bool,
}

type Cast = unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef;

fn live(raw: LLVMValueRef) -> Option<Val> {
    (!raw.is_null()).then_some(Val(raw))
}

/// Any value.
impl Val {
    fn is(self, cast: Cast) -> bool {
        // SAFETY: a test of a live value's class.
        !unsafe { cast(self.0) }.is_null()
    }

    pub fn ty(self) -> Ty {
        // SAFETY: the value is live.
        Ty(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn name(self) -> String {
        lists::name_of(self.0)
    }

    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    pub fn is_zero(self) -> bool {
        // SAFETY: any live value may be asked.
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    /// `undef` or `poison`, as a whole.
    pub fn is_undefined(self) -> bool {
        self.is(LLVMIsAUndefValue)
    }

    pub fn is_function(self) -> bool {
        self.is(LLVMIsAFunction)
    }

    /// A function with a body.
    pub fn is_definition(self) -> bool {
        // SAFETY: only a function is asked.
        self.is_function() && unsafe { LLVMIsDeclaration(self.0) } == 0
    }

    pub fn is_assembly(self) -> bool {
        self.is(LLVMIsAInlineAsm)
    }

    pub fn is_expression(self) -> bool {
        self.is(LLVMIsAConstantExpr)
    }

    /// Of an instruction, or of a constant that is made of others.
    pub fn operands(self) -> Vec<Self> {
        let has_some = self.is(LLVMIsAUser) && !self.is(LLVMIsAGlobalValue);
        // SAFETY: only a user is asked, for as many as it has.
        let count = if has_some { unsafe { LLVMGetNumOperands(self.0) } } else { 0 };
        // SAFETY: as above.
        (0..count as u32).map(|at| Self(unsafe { LLVMGetOperand(self.0, at) })).collect()
    }

    pub fn users(self) -> Vec<Self> {
        let present = |at: LLVMUseRef| (!at.is_null()).then_some(at);
        // SAFETY: the list of a live value's uses is read, and not changed meanwhile.
        unsafe {
            let uses =
                successors(present(LLVMGetFirstUse(self.0)), |&at| present(LLVMGetNextUse(at)));
            uses.map(|at| Self(LLVMGetUser(at))).collect()
        }
    }

    pub fn replace_uses(self, with: Self) {
        assert!(self.ty() == with.ty());
        // SAFETY: both are live, and of one type.
        unsafe { LLVMReplaceAllUsesWith(self.0, with.0) }
    }

    /// A lane or a member of a constant.
    pub fn member(self, index: u32) -> Option<Self> {
        // SAFETY: only a constant is asked, and it gives null for what it lacks.
        self.is_constant().then(|| live(unsafe { LLVMGetAggregateElement(self.0, index) }))?
    }

    /// The initializer of a global variable, and whether the variable is constant.
    pub fn variable(self) -> Option<(Self, bool)> {
        // SAFETY: only a variable is asked.
        self.is(LLVMIsAGlobalVariable).then(|| unsafe {
            Some((live(LLVMGetInitializer(self.0))?, LLVMIsGlobalConstant(self.0) != 0))
        })?
    }
}

/// Functions.
impl Val {
    pub fn parameters(self) -> Vec<Self> {
        assert!(self.is_function());
        // SAFETY: a function is asked for as many as it has.
        unsafe { (0..LLVMCountParams(self.0)).map(|at| Self(LLVMGetParam(self.0, at))).collect() }
    }

    /// Those that can be reached, each after all that dominate it.
    pub fn blocks(self) -> Vec<Block> {
        assert!(self.is_definition());
        // SAFETY: the function has a body, and each block of it has a terminator.
        unsafe {
            let mut order = vec![Block(LLVMGetEntryBasicBlock(self.0))];
            let mut seen = std::collections::HashSet::new();
            let mut next = 0;
            while let Some(block) = order.get(next) {
                let last = LLVMGetBasicBlockTerminator(block.0);
                let after = (0..LLVMGetNumSuccessors(last)).map(|at| LLVMGetSuccessor(last, at));
                order.extend(after.map(Block).filter(|&block| seen.insert(block)));
                next += 1;
            }
            order
        }
    }

    pub fn instructions(self) -> Vec<Self> {
        self.blocks().into_iter().flat_map(Block::instructions).collect()
    }
}

impl Block {
    fn instructions(self) -> impl Iterator<Item = Val> {
        // SAFETY: the block is live.
        successors(live(unsafe { LLVMGetFirstInstruction(self.0) }), |&it| it.next())
    }
}

/// Instructions. Each method panics on a value of another kind than it is for.
impl Val {
    pub fn opcode(self) -> Option<Opcode> {
        // SAFETY: only an instruction is asked.
        self.is(LLVMIsAInstruction).then(|| unsafe { LLVMGetInstructionOpcode(self.0) })
    }

    fn raw_of(self, cast: Cast) -> LLVMValueRef {
        assert!(self.is(cast));
        self.0
    }

    pub(super) fn next(self) -> Option<Self> {
        // SAFETY: it is an instruction.
        live(unsafe { LLVMGetNextInstruction(self.raw_of(LLVMIsAInstruction)) })
    }

    pub fn function(self) -> Self {
        let raw = self.raw_of(LLVMIsAInstruction);
        // SAFETY: an instruction is in a block of a function.
        Self(unsafe { LLVMGetBasicBlockParent(LLVMGetInstructionParent(raw)) })
    }

    /// In its debug information; zero if it has none.
    pub fn line(self) -> u32 {
        // SAFETY: it is an instruction.
        unsafe { LLVMGetDebugLocLine(self.raw_of(LLVMIsAInstruction)) }
    }

    /// What a call calls, and its arguments.
    pub fn call(self) -> Option<(Self, Vec<Self>)> {
        let mut operands = self.is(LLVMIsACallInst).then(|| self.operands())?;
        Some((operands.pop()?, operands))
    }

    /// Of an `extractvalue` or an `insertvalue`.
    pub fn path(self) -> Vec<u32> {
        assert!(self.is(LLVMIsAExtractValueInst) || self.is(LLVMIsAInsertValueInst));
        // SAFETY: both have that many indices.
        unsafe {
            std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize)
        }
        .to_vec()
    }

    /// Of a `shufflevector`. A lane of poison is `None`.
    pub fn mask(self) -> Vec<Option<u32>> {
        let raw = self.raw_of(LLVMIsAShuffleVectorInst);
        // SAFETY: a shuffle is asked for as many as it has.
        unsafe { (0..LLVMGetNumMaskElements(raw)).map(|at| LLVMGetMaskValue(raw, at)) }
            .map(|lane| lane.try_into().ok())
            .collect()
    }

    /// Whether it is an `atomicrmw xchg`.
    pub fn is_exchange(self) -> bool {
        // SAFETY: only an `atomicrmw` is asked.
        self.is(LLVMIsAAtomicRMWInst)
            && unsafe { LLVMGetAtomicRMWBinOp(self.0) } == LLVMAtomicRMWBinOpXchg
    }

    pub fn allocated_type(self) -> Ty {
        // SAFETY: it is an allocation.
        Ty(unsafe { LLVMGetAllocatedType(self.raw_of(LLVMIsAAllocaInst)) })
    }

    pub fn incoming(self) -> Vec<(Self, Block)> {
        let raw = self.raw_of(LLVMIsAPHINode);
        // SAFETY: a phi is asked for as many as it has.
        unsafe {
            let pair =
                |at| (Self(LLVMGetIncomingValue(raw, at)), Block(LLVMGetIncomingBlock(raw, at)));
            (0..LLVMCountIncoming(raw)).map(pair).collect()
        }
    }

    pub fn add_incoming(self, mut value: Self, mut from: Block) {
        assert!(self.ty() == value.ty());
        // SAFETY: it is a phi, and each list has one item.
        unsafe { LLVMAddIncoming(self.raw_of(LLVMIsAPHINode), &mut value.0, &mut from.0, 1) }
    }

    pub fn promises(self) -> Promises {
        use Opcode::*;
        let mut promises = Promises::default();
        // SAFETY: each flag is read from the instructions that can have it.
        unsafe {
            match self.opcode() {
                Some(LLVMAdd | LLVMSub | LLVMMul | LLVMShl | LLVMTrunc) => {
                    promises.no_signed_wrap = LLVMGetNSW(self.0) != 0;
                    promises.no_unsigned_wrap = LLVMGetNUW(self.0) != 0;
                }
                Some(LLVMSDiv | LLVMUDiv | LLVMLShr | LLVMAShr) => {
                    promises.exact = LLVMGetExact(self.0) != 0;
                }
                Some(_) if LLVMCanValueUseFastMathFlags(self.0) != 0 => {
                    let flags = LLVMGetFastMathFlags(self.0);
                    promises.no_nans = flags & LLVMFastMathNoNaNs != 0;
                    promises.no_infinities = flags & LLVMFastMathNoInfs != 0;
                }
                _ => {}
            }
        }
        promises
    }

    /// Its uses get `with`, if it has a result.
    pub fn erase(self, with: Self) {
        if self.ty().is_sized() {
            self.replace_uses(with);
        }
        // SAFETY: it is an instruction with no uses, and the caller drops the handle.
        unsafe { LLVMInstructionEraseFromParent(self.raw_of(LLVMIsAInstruction)) }
    }
}
