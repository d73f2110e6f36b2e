//! Links an object into this process, with LLVM's ORC.

#![allow(unsafe_code)]

use crate::{CONSTRUCTORS, DESTRUCTORS, Program, abi::THUNK, symbols};
use llvm_sys::{
    core::*,
    error::*,
    ir_reader::LLVMParseIRInContext2,
    orc2::{lljit::*, *},
    prelude::LLVMMemoryBufferRef,
};
use lowerdeck_api::{Diagnostic, Kind};
use object::{Object, ObjectSection, ObjectSymbol};
use std::{
    ffi::{CStr, CString},
    mem::transmute,
    ops::Range,
    ptr::null_mut,
};

type Thunk = unsafe extern "C" fn(arguments: *const usize, results: *const usize);

pub struct Linked {
    pub thunk: Thunk,
    pub constructors: Option<extern "C" fn()>,
    pub destructors: Option<extern "C" fn()>,
    /// The addresses of the object's code.
    pub text: Range<usize>,
}

fn check(error: LLVMErrorRef) -> Result<(), Diagnostic> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: the error is live, and its message is copied before it is freed.
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let text =
            format!("The program does not link: {}", CStr::from_ptr(message).to_string_lossy());
        LLVMDisposeErrorMessage(message);
        Err(Diagnostic::error(Kind::Codegen, text))
    }
}

pub fn unreadable(cause: impl ToString) -> Diagnostic {
    Diagnostic::error(Kind::Codegen, cause.to_string())
}

fn copy_of(bytes: &[u8]) -> LLVMMemoryBufferRef {
    // SAFETY: the bytes are copied.
    unsafe {
        LLVMCreateMemoryBufferWithMemoryRangeCopy(
            bytes.as_ptr().cast(),
            bytes.len(),
            c"program".as_ptr(),
        )
    }
}

fn needed<'a>(object: &'a object::File<'_>) -> impl Iterator<Item = &'a str> {
    let needed = object.symbols().filter(|symbol| symbol.is_undefined() && !symbol.is_weak());
    let names = needed.filter_map(|symbol| symbol.name().ok());
    names.filter(|name| !matches!(*name, "" | "_GLOBAL_OFFSET_TABLE_"))
}

/// What a program calls and does not define.
pub fn imports(program: &Program) -> Vec<String> {
    let Ok(file) = object::File::parse(&*program.object) else { return Vec::new() };
    needed(&file).map(String::from).collect()
}

/// What a program calls and nothing defines.
pub fn missing_symbols(program: &Program) -> Vec<String> {
    imports(program).into_iter().filter(|name| symbols::find(name).is_none()).collect()
}

/// Where in an object's code its symbols are.
pub fn offsets_of(object: &[u8]) -> Vec<(u64, String)> {
    let Ok(file) = object::File::parse(object) else { return Vec::new() };
    let text = file.section_by_name(".text").map(|it| it.index());
    let symbols = file.symbols().filter(|it| it.section_index() == text);
    symbols.filter_map(|it| Some((it.address(), it.name().ok()?.into()))).collect()
}

/// An object in this process. Its code stays until the process ends, since the program's threads
/// may still be in it.
pub struct Loaded {
    jit: LLVMOrcLLJITRef,
}

impl Loaded {
    /// `resolve` gives the address of each symbol that the object needs. None of its code runs yet.
    pub fn new(
        object: &[u8],
        mut resolve: impl FnMut(&str) -> Result<usize, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let file = object::File::parse(object).map_err(unreadable)?;
        let import = |name| Ok((CString::new(name).unwrap_or_default(), resolve(name)?));
        let mut imports = needed(&file).map(import).collect::<Result<Vec<_>, Diagnostic>>()?;
        // A thunk that takes a vector of bf16 apart calls this, whether or not the program does.
        let narrow = "__truncsfbf2";
        if let (None, Some(address)) = (file.symbol_by_name(narrow), symbols::find(narrow)) {
            imports.push((CString::new(narrow).unwrap_or_default(), address));
        }
        // SAFETY: each handle is used only after the call that made it has succeeded, and is given
        // away at most once; the JIT itself is never disposed of.
        unsafe {
            let mut jit = null_mut();
            check(LLVMOrcCreateLLJIT(&mut jit, null_mut()))?;
            let library = LLVMOrcLLJITGetMainJITDylib(jit);
            let mut pairs: Vec<_> = (imports.iter())
                .map(|(name, address)| LLVMOrcCSymbolMapPair {
                    Name: LLVMOrcLLJITMangleAndIntern(jit, name.as_ptr()),
                    Sym: LLVMJITEvaluatedSymbol {
                        Address: *address as u64,
                        Flags: LLVMJITSymbolFlags { GenericFlags: 0, TargetFlags: 0 },
                    },
                })
                .collect();
            check(LLVMOrcJITDylibDefine(
                library,
                LLVMOrcAbsoluteSymbols(pairs.as_mut_ptr(), pairs.len()),
            ))?;
            check(LLVMOrcLLJITAddObjectFile(jit, library, copy_of(object)))?;
            Ok(Self { jit })
        }
    }

    fn add_llvm_ir(&self, text: &str) -> Result<(), Diagnostic> {
        // SAFETY: the JIT is live, and takes over the module and its context.
        unsafe {
            let (context, text) = (LLVMContextCreate(), copy_of(text.as_bytes()));
            let (mut module, mut message) = (null_mut(), null_mut());
            if LLVMParseIRInContext2(context, text, &mut module, &mut message) != 0 {
                return Err(unreadable(CStr::from_ptr(message).to_string_lossy()));
            }
            let module = LLVMOrcCreateNewThreadSafeModule(
                module,
                LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context),
            );
            let library = LLVMOrcLLJITGetMainJITDylib(self.jit);
            check(LLVMOrcLLJITAddLLVMIRModule(self.jit, library, module))
        }
    }

    /// The address of a symbol that the object exports. The first call links the object.
    pub fn find(&self, name: &str) -> Result<usize, Diagnostic> {
        let (mut address, name) = (0, CString::new(name).unwrap_or_default());
        // SAFETY: the JIT is live.
        check(unsafe { LLVMOrcLLJITLookup(self.jit, &mut address, name.as_ptr()) })?;
        Ok(address as usize)
    }
}

// SAFETY: ORC locks its own state.
unsafe impl Send for Loaded {}

/// `thunk` is LLVM IR that defines [`THUNK`]. None of the program's code runs yet.
pub fn link(object: &[u8], thunk: &str, threads: u32) -> Result<Linked, Diagnostic> {
    let file = object::File::parse(object).map_err(unreadable)?;
    let loaded =
        Loaded::new(object, |name| symbols::find(name).ok_or_else(|| symbols::missing(name)))?;
    if needed(&file).any(symbols::is_openmp) {
        symbols::start_openmp(threads);
    }
    loaded.add_llvm_ir(thunk)?;
    let optional = |name| {
        let address = file.symbol_by_name(name).map(|_| loaded.find(name)).transpose()?;
        // SAFETY: the compiler makes both of these with that type.
        Ok::<_, Diagnostic>(address.map(|at| unsafe { transmute::<usize, extern "C" fn()>(at) }))
    };
    let text = file.section_by_name(".text").and_then(|text| {
        let mut inside = file.symbols().filter(|it| it.section_index() == Some(text.index()));
        let known = inside.find(ObjectSymbol::is_global)?;
        let start = loaded.find(known.name().ok()?).ok()? - known.address() as usize;
        Some(start..start + text.size() as usize)
    });
    Ok(Linked {
        text: text.unwrap_or_default(),
        // SAFETY: that is the type of the thunk.
        thunk: unsafe { transmute::<usize, Thunk>(loaded.find(THUNK)?) },
        constructors: optional(CONSTRUCTORS)?,
        destructors: optional(DESTRUCTORS)?,
    })
}
