//! Walks LLVM's lists, and names what is in them.

use llvm_sys::{core::*, prelude::*};
use std::{ffi::CStr, iter::successors};

type Link<From, To> = unsafe extern "C" fn(*mut From) -> *mut To;

fn chain<P, T>(of: *mut P, first: Link<P, T>, next: Link<T, T>) -> impl Iterator<Item = *mut T> {
    let live = |item: *mut T| (!item.is_null()).then_some(item);
    // SAFETY: each link is followed from a live item of a list that nobody changes.
    unsafe { successors(live(first(of)), move |&item| live(next(item))) }
}

pub fn functions(module: LLVMModuleRef) -> impl Iterator<Item = LLVMValueRef> {
    chain(module, LLVMGetFirstFunction, LLVMGetNextFunction)
}

pub fn globals(module: LLVMModuleRef) -> impl Iterator<Item = LLVMValueRef> {
    chain(module, LLVMGetFirstGlobal, LLVMGetNextGlobal)
}

pub fn instructions(function: LLVMValueRef) -> impl Iterator<Item = LLVMValueRef> {
    chain(function, LLVMGetFirstBasicBlock, LLVMGetNextBasicBlock)
        .flat_map(|block| chain(block, LLVMGetFirstInstruction, LLVMGetNextInstruction))
}

pub fn set_name(symbol: LLVMValueRef, name: &str) {
    // SAFETY: the symbol is live, and the name is copied.
    unsafe { LLVMSetValueName2(symbol, name.as_ptr().cast(), name.len()) }
}

pub fn name_of(function: LLVMValueRef) -> String {
    // SAFETY: a name ends in a NUL, and lives as long as its function.
    unsafe { CStr::from_ptr(LLVMGetValueName2(function, &mut 0)) }.to_string_lossy().into_owned()
}
