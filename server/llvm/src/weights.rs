//! Keeps large constants out of LLVM IR and assembly, where each number would be spelt out.

use crate::lists::{globals, name_of, set_name};
use llvm_sys::{LLVMLinkage, LLVMTypeKind, LLVMVisibility, core::*, prelude::*, target::*};
use std::ptr::null_mut;

/// A module has weights if its arrays of numbers take more bytes than this in all.
const HEAVY: u64 = 64 << 10;
/// Then those of more bytes than this are set aside.
const LARGE: u64 = 256;

/// What a global was, before it became a declaration. The module's context owns its value.
pub struct Weight {
    name: String,
    value: LLVMValueRef,
    alignment: u32,
    is_constant: bool,
    is_exported: bool,
}

/// Such a value names no other global.
fn is_of_numbers(of: LLVMTypeRef) -> bool {
    use LLVMTypeKind::*;
    // SAFETY: the type is live, and only an array is asked for its element.
    match unsafe { LLVMGetTypeKind(of) } {
        // SAFETY: as above.
        LLVMArrayTypeKind => is_of_numbers(unsafe { LLVMGetElementType(of) }),
        kind => matches!(
            kind,
            LLVMHalfTypeKind
                | LLVMBFloatTypeKind
                | LLVMFloatTypeKind
                | LLVMDoubleTypeKind
                | LLVMIntegerTypeKind
        ),
    }
}

/// Leaves a declaration in the place of each.
pub fn take(module: LLVMModuleRef) -> Vec<Weight> {
    let mut weights = Vec::new();
    // SAFETY: each global is live, and its value is read only if it has one.
    let bytes = |global| unsafe {
        let value = LLVMGetInitializer(global);
        let is_data = !value.is_null()
            && LLVMIsNull(value) == 0
            && LLVMIsUndef(value) == 0
            && is_of_numbers(LLVMTypeOf(value));
        let is_plain = LLVMIsThreadLocal(global) == 0 && LLVMGetSection(global).is_null();
        (is_data && is_plain)
            .then(|| LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMTypeOf(value)))
    };
    let large: Vec<_> =
        globals(module).filter_map(|it| Some((it, bytes(it).filter(|&it| it > LARGE)?))).collect();
    if large.iter().map(|it| it.1).sum::<u64>() <= HEAVY {
        return weights;
    }
    for (global, _) in large {
        // SAFETY: the global is live. A value outlives its uses, until its context ends.
        unsafe {
            let is_exported = LLVMGetLinkage(global) == LLVMLinkage::LLVMExternalLinkage;
            let (value, alignment) = (LLVMGetInitializer(global), LLVMGetAlignment(global).max(64));
            let is_constant = LLVMIsGlobalConstant(global) != 0;
            weights.push(Weight {
                name: name_of(global),
                value,
                alignment,
                is_constant,
                is_exported,
            });
            LLVMSetInitializer(global, null_mut());
            LLVMSetLinkage(global, LLVMLinkage::LLVMExternalLinkage);
            LLVMSetVisibility(global, LLVMVisibility::LLVMHiddenVisibility);
        }
    }
    weights
}

unsafe extern "C" {
    /// `llvm-sys` declares the size as a value, and LLVM takes its address.
    fn LLVMGetRawDataValues(value: LLVMValueRef, size: *mut usize) -> *const u8;
}

/// Adds the bytes of a live array as they lie in memory. `None` if LLVM does not hold it so.
unsafe fn append(
    value: LLVMValueRef,
    layout: LLVMTargetDataRef,
    bytes: &mut Vec<u8>,
) -> Option<()> {
    // SAFETY: each call is made on the kind of constant that it is for.
    unsafe {
        if LLVMIsNull(value) != 0 {
            bytes.resize(bytes.len() + LLVMABISizeOfType(layout, LLVMTypeOf(value)) as usize, 0);
        } else if !LLVMIsAConstantDataArray(value).is_null() {
            let mut size = 0;
            let start = LLVMGetRawDataValues(value, &raw mut size);
            bytes.extend_from_slice(std::slice::from_raw_parts(start, size));
        } else if !LLVMIsAConstantArray(value).is_null() {
            for row in 0..LLVMGetNumOperands(value) {
                append(LLVMGetOperand(value, row.cast_unsigned()), layout, bytes)?;
            }
        } else {
            return None;
        }
    }
    Some(())
}

impl Weight {
    /// The module is of the context that the weight came from.
    pub(crate) unsafe fn define_in(&self, module: LLVMModuleRef) {
        // SAFETY: the caller vouches for the context.
        unsafe {
            let (context, mut bytes) = (LLVMGetModuleContext(module), Vec::new());
            // LLVM writes bytes out at once, and numbers one by one.
            let value = match append(self.value, LLVMGetModuleDataLayout(module), &mut bytes) {
                Some(()) => {
                    LLVMConstStringInContext2(context, bytes.as_ptr().cast(), bytes.len(), 1)
                }
                None => self.value,
            };
            let global = LLVMAddGlobal(module, LLVMTypeOf(value), c"".as_ptr());
            set_name(global, &self.name);
            LLVMSetInitializer(global, value);
            LLVMSetGlobalConstant(global, self.is_constant.into());
            LLVMSetAlignment(global, self.alignment);
            if !self.is_exported {
                LLVMSetLinkage(global, LLVMLinkage::LLVMInternalLinkage);
            }
        }
    }
}
