//! Turns a GPU's module into one for the CPU, in the form that the runtime's simulator takes.
//!
//! The kernels' code stays as it is. What only a GPU has becomes a call to the simulator, which is
//! also told of each access to memory before it happens.

mod reports;

use crate::{
    LlvmError, LlvmModule,
    lists::{globals, name_of, set_name},
    strings::c_string,
};
use itertools::Itertools;
use llvm_sys::{
    LLVMCallConv, LLVMLinkage::LLVMExternalLinkage, LLVMTypeKind, core::*, prelude::*, target::*,
};
use lowerdeck_runtime::gpu::names;
use reports::{Reporter, UNNAMED};
use std::ptr::null_mut;

const SHARED_SPACE: u32 = 3;

impl LlvmModule<'_> {
    /// An instruction's line is its place.
    pub fn prepare_simulation(&mut self) -> Result<(), LlvmError> {
        // SAFETY: each is a test of a live instruction.
        let is_asm = |it| unsafe {
            !LLVMIsACallInst(it).is_null() && !LLVMIsAInlineAsm(LLVMGetCalledValue(it)).is_null()
        };
        if self.instructions().any(is_asm) {
            return Err(LlvmError(
                "A kernel with inline PTX cannot be simulated: it needs a card.".into(),
            ));
        }
        self.keep_own_names();
        self.allow_negative_strides();
        self.link_libdevice(None)?;
        self.hide_all_but_kernels();
        // With no machine, LLVM takes every masked access for one that must be split.
        self.run_passes("function(scalarize-masked-mem-intrin,early-cse),globaldce", null_mut())?;
        // SAFETY: the builder is used only with this module, and then freed.
        unsafe {
            let builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(self.raw));
            let reporter = Reporter { module: self, builder };
            let all = self.instructions().collect_vec();
            all.into_iter().zip(0..).for_each(|(it, number)| reporter.report(it, number));
            self.instructions().collect_vec().into_iter().for_each(|it| self.clear(it, builder));
            self.kernels().into_iter().for_each(|kernel| self.add_entry(kernel, builder));
            LLVMDisposeBuilder(builder);
        }
        self.run_passes("strip-dead-prototypes", null_mut())?;
        // Now that each kernel has an entry, it too may change its name.
        self.keep_own_names();
        self.export_globals();
        for function in self.declarations() {
            if let Some(name) = name_of(function).strip_prefix("llvm.nvvm.") {
                self.redirect(function, &format!("{}{name}", names::NVVM));
                self.define_checked_shuffle(name)?;
            }
        }
        Ok(())
    }

    /// Zeroes a struct on the stack. `gpu.printf` packs its arguments in one, and a `%d` of an i8
    /// reads the padding after it.
    unsafe fn clear(&self, instruction: LLVMValueRef, builder: LLVMBuilderRef) {
        // SAFETY: only an allocation is asked for its type, and one does not end its block.
        unsafe {
            let allocation = LLVMIsAAllocaInst(instruction);
            let of = (!allocation.is_null()).then(|| LLVMGetAllocatedType(allocation));
            if let Some(of) =
                of.filter(|&of| LLVMGetTypeKind(of) == LLVMTypeKind::LLVMStructTypeKind)
            {
                let byte = LLVMInt8TypeInContext(LLVMGetTypeContext(of));
                LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(allocation));
                LLVMBuildMemSet(builder, allocation, LLVMConstNull(byte), LLVMSizeOf(of), 1);
            }
        }
    }

    /// Exports a function that takes a kernel's arguments as a launch has them: a pointer to each.
    unsafe fn add_entry(&self, kernel: LLVMValueRef, builder: LLVMBuilderRef) {
        // SAFETY: the kernel is a function of the module, and its parameters are counted.
        unsafe {
            LLVMSetFunctionCallConv(kernel, LLVMCallConv::LLVMCCallConv as u32);
            let context = LLVMGetModuleContext(self.raw);
            let (pointer, word) =
                (LLVMPointerTypeInContext(context, 0), LLVMInt64TypeInContext(context));
            let of = LLVMFunctionType(LLVMVoidTypeInContext(context), [pointer].as_mut_ptr(), 1, 0);
            let entry = self.declare(&format!("{}{}", names::KERNEL, name_of(kernel)), of);
            LLVMPositionBuilderAtEnd(
                builder,
                LLVMAppendBasicBlockInContext(context, entry, UNNAMED),
            );
            let argument = |index: u32| {
                let (list, mut index_value) =
                    (LLVMGetParam(entry, 0), LLVMConstInt(word, index.into(), 0));
                let slot = LLVMBuildGEP2(builder, pointer, list, &mut index_value, 1, UNNAMED);
                let address = LLVMBuildLoad2(builder, pointer, slot, UNNAMED);
                LLVMBuildLoad2(builder, LLVMTypeOf(LLVMGetParam(kernel, index)), address, UNNAMED)
            };
            let count = LLVMCountParams(kernel);
            let mut arguments = (0..count).map(argument).collect_vec();
            let own = LLVMGlobalGetValueType(kernel);
            LLVMBuildCall2(builder, own, kernel, arguments.as_mut_ptr(), count, UNNAMED);
            LLVMBuildRetVoid(builder);
        }
    }

    /// The simulator finds a module's variables among its symbols. Each shared one of no size
    /// stands for the memory that a launch adds.
    fn export_globals(&mut self) {
        let own = globals(self.raw).collect_vec();
        // SAFETY: each is a live variable, names are copied, and what is deleted has no uses.
        unsafe {
            let byte = LLVMInt8TypeInContext(LLVMGetModuleContext(self.raw));
            let room = LLVMArrayType2(byte, names::MAX_ADDED_BYTES as u64);
            let name = c_string(names::ADDED_SHARED);
            let added = LLVMAddGlobalInAddressSpace(self.raw, room, name.as_ptr(), SHARED_SPACE);
            LLVMSetInitializer(added, LLVMConstNull(room));
            LLVMSetAlignment(added, 1024);
            for (global, number) in own.into_iter().zip(1..) {
                let is_shared = LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SHARED_SPACE;
                if is_shared && self.bytes_of(LLVMGlobalGetValueType(global)) == 0 {
                    LLVMReplaceAllUsesWith(global, added);
                    LLVMDeleteGlobal(global);
                    continue;
                }
                let name =
                    format!("{}{number}", if is_shared { names::SHARED } else { names::GLOBAL });
                set_name(global, &name);
                LLVMSetLinkage(global, LLVMExternalLinkage);
            }
        }
    }

    fn bytes_of(&self, of: LLVMTypeRef) -> u64 {
        // SAFETY: the type is of the module's context, and values have it, so it has a size.
        unsafe { LLVMStoreSizeOfType(LLVMGetModuleDataLayout(self.raw), of) }
    }

    /// The shuffles that also say whether their lane was in range return a pair, which C cannot.
    fn define_checked_shuffle(&mut self, intrinsic: &str) -> Result<(), LlvmError> {
        let plain = intrinsic.strip_suffix('p').filter(|name| name.starts_with("shfl.sync."));
        let Some(plain) = plain else { return Ok(()) };
        let of = if plain.ends_with("f32") { "float" } else { "i32" };
        let (name, in_range) = (format!("{}{plain}", names::NVVM), names::WAS_IN_RANGE);
        self.link_text(&format!(
            "declare {of} @{name}(i32, {of}, i32, i32)
             declare i1 @{in_range}()
             define {{{of}, i1}} @{name}p(i32 %mask, {of} %own, i32 %lane, i32 %bounds) {{
               %value = call {of} @{name}(i32 %mask, {of} %own, i32 %lane, i32 %bounds)
               %in_range = call i1 @{in_range}()
               %half = insertvalue {{{of}, i1}} poison, {of} %value, 0
               %pair = insertvalue {{{of}, i1}} %half, i1 %in_range, 1
               ret {{{of}, i1}} %pair
             }}"
        ))
    }
}
