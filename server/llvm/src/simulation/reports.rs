//! Has a kernel tell the simulator what it is about to do.

use crate::{LlvmModule, lists::name_of, strings::c_string};
use itertools::Itertools;
use llvm_sys::{LLVMAtomicOrdering::*, LLVMOpcode::*, LLVMTypeKind, core::*, prelude::*};
use lowerdeck_runtime::gpu::{
    is_matrix_instruction,
    names::{self, Site, Way},
};

pub const UNNAMED: *const std::ffi::c_char = c"".as_ptr();

pub struct Reporter<'a> {
    pub module: &'a LlvmModule<'a>,
    pub builder: LLVMBuilderRef,
}

#[expect(
    clippy::undocumented_unsafe_blocks,
    reason = "in each, an instruction is asked only for what its kind has, and the builder is of \
              the module's context"
)]
impl Reporter<'_> {
    pub unsafe fn report(&self, instruction: LLVMValueRef, number: u32) {
        unsafe {
            let site = self.word(Site::new(number, LLVMGetDebugLocLine(instruction)).0);
            let operand = |index| LLVMGetOperand(instruction, index);
            LLVMPositionBuilderBefore(self.builder, instruction);
            match LLVMGetInstructionOpcode(instruction) {
                LLVMLoad => self.access(instruction, operand(0), None, site),
                LLVMStore => self.access(instruction, operand(1), Some(operand(0)), site),
                LLVMAtomicRMW | LLVMAtomicCmpXchg => {
                    self.access(instruction, operand(0), Some(operand(1)), site);
                }
                LLVMFence => {
                    self.call(&format!("{}membar.gl", names::NVVM), &mut []);
                    LLVMInstructionEraseFromParent(instruction);
                }
                LLVMCall => self.report_call(instruction, site),
                _ => {}
            }
        }
    }

    fn context(&self) -> LLVMContextRef {
        unsafe { LLVMGetModuleContext(self.module.raw) }
    }

    fn word(&self, value: u64) -> LLVMValueRef {
        unsafe { LLVMConstInt(LLVMInt64TypeInContext(self.context()), value, 0) }
    }

    /// An address stays a pointer only where the callee writes through it, so that a twin sees that.
    unsafe fn call(&self, name: &str, arguments: &mut [LLVMValueRef]) {
        unsafe {
            let (word, count) = (LLVMInt64TypeInContext(self.context()), arguments.len());
            for it in arguments.iter_mut().filter(|_| name != names::MATRIX) {
                *it = match LLVMGetTypeKind(LLVMTypeOf(*it)) {
                    LLVMTypeKind::LLVMPointerTypeKind => LLVMBuildPtrToInt,
                    _ => LLVMBuildZExtOrBitCast,
                }(self.builder, *it, word, UNNAMED);
            }
            let mut types = arguments.iter().map(|&it| LLVMTypeOf(it)).collect_vec();
            let (nothing, count) = (LLVMVoidTypeInContext(self.context()), count as u32);
            let of = LLVMFunctionType(nothing, types.as_mut_ptr(), count, 0);
            let function = self.module.declare(name, of);
            LLVMBuildCall2(self.builder, of, function, arguments.as_mut_ptr(), count, UNNAMED);
        }
    }

    unsafe fn access(
        &self,
        instruction: LLVMValueRef,
        address: LLVMValueRef,
        written: Option<LLVMValueRef>,
        site: LLVMValueRef,
    ) {
        unsafe {
            let whole = LLVMTypeOf(written.unwrap_or(instruction));
            let is_vector = LLVMGetTypeKind(whole) == LLVMTypeKind::LLVMVectorTypeKind;
            let element = if is_vector { LLVMGetElementType(whole) } else { whole };
            let mut way =
                written.map_or(Way::READS, |_| Way::writes(self.module.bytes_of(element) as usize));
            let ordering = match LLVMGetInstructionOpcode(instruction) {
                LLVMAtomicCmpXchg => LLVMGetCmpXchgSuccessOrdering(instruction),
                _ => LLVMGetOrdering(instruction),
            };
            if ordering != LLVMAtomicOrderingNotAtomic || LLVMGetVolatile(instruction) != 0 {
                way = way.and(Way::ATOMIC);
            }
            if written.is_some() && ordering as u32 >= LLVMAtomicOrderingRelease as u32 {
                way = way.and(Way::RELEASES);
            }
            let [bytes, alignment, way] =
                [self.module.bytes_of(whole), LLVMGetAlignment(instruction).into(), way.0]
                    .map(|it| self.word(it));
            self.call(names::ACCESS, &mut [address, bytes, alignment, way, site]);
        }
    }

    unsafe fn report_call(&self, call: LLVMValueRef, site: LLVMValueRef) {
        unsafe {
            let name = name_of(LLVMGetCalledValue(call));
            let range = |at, way: Way| {
                let [address, bytes] = [at, 2].map(|at| LLVMGetOperand(call, at));
                let way = self.word(way.and(Way::UNCOUNTED).0);
                self.call(names::ACCESS, &mut [address, bytes, self.word(1), way, site]);
            };
            match name.split('.').collect_vec()[..] {
                ["llvm", "memcpy" | "memmove", ..] => {
                    range(1, Way::READS);
                    range(0, Way::writes(1));
                }
                ["llvm", "memset", ..] => range(0, Way::writes(1)),
                ["llvm", "nvvm", "read", ..] => {}
                ["llvm", "nvvm", ..] | ["__assertfail"] => self.call(names::AT, &mut [site]),
                _ => {}
            }
            if let Some(name) =
                name.strip_prefix("llvm.nvvm.").filter(|it| is_matrix_instruction(it))
            {
                self.pass_in_memory(call, name);
            }
        }
    }

    /// These have more operands and results than C's calls could take.
    unsafe fn pass_in_memory(&self, call: LLVMValueRef, intrinsic: &str) {
        unsafe {
            let (b, count, result) = (self.builder, LLVMGetNumArgOperands(call), LLVMTypeOf(call));
            let operands = (0..count).map(|at| LLVMGetOperand(call, at)).collect_vec();
            let mut types = operands.iter().map(|&it| LLVMTypeOf(it)).collect_vec();
            let packed = LLVMStructTypeInContext(self.context(), types.as_mut_ptr(), count, 1);
            let gives = LLVMGetTypeKind(result) != LLVMTypeKind::LLVMVoidTypeKind;

            let function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
            LLVMPositionBuilderBefore(b, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
            let [given, made] = [packed, if gives { result } else { packed }].map(|of| {
                let words = self.word(self.module.bytes_of(of).div_ceil(8));
                LLVMBuildArrayAlloca(b, LLVMTypeOf(words), words, UNNAMED)
            });
            LLVMPositionBuilderBefore(b, call);
            for (operand, at) in operands.into_iter().zip(0..) {
                let field = LLVMBuildStructGEP2(b, packed, given, at, UNNAMED);
                LLVMSetAlignment(LLVMBuildStore(b, operand, field), 1);
            }
            let name = LLVMBuildGlobalString(b, c_string(intrinsic).as_ptr(), UNNAMED);
            self.call(names::MATRIX, &mut [name, given, made]);
            if gives {
                LLVMReplaceAllUsesWith(call, LLVMBuildLoad2(b, result, made, UNNAMED));
            }
            LLVMInstructionEraseFromParent(call);
        }
    }
}
