//! Making, parsing and printing whole modules.

use crate::{
    Location, Module, Op,
    bridge::{
        gather, lowerdeckFingerprint, lowerdeckParse, lowerdeckPrint, lowerdeckReplaceResources,
        lowerdeckTranslateToCpp, raw,
    },
    context,
};
use lowerdeck_api::PrintOptions;
use melior::ir::operation::OperationPrintingFlags;
use mlir_sys::{MlirOperation, MlirStringRef};
use std::ffi::c_void;

/// Each op, and the byte at which it stands in the parsed text.
pub type Origins = Vec<(Op, usize)>;

impl Module {
    pub fn new(location: Location) -> Self {
        // SAFETY: we own the module that it returns.
        unsafe { Self::from_raw(mlir_sys::mlirModuleCreateEmpty(location.to_raw())) }
    }

    /// Parses without verifying. The errors go to the context's handler.
    pub fn parse(text: &str, name: &str, origins: Option<&mut Origins>) -> Option<Self> {
        unsafe extern "C" fn push(op: MlirOperation, offset: usize, list: *mut c_void) {
            // SAFETY: `list` is the vector below.
            unsafe { (*list.cast::<Vec<(MlirOperation, usize)>>()).push((op, offset)) }
        }
        let mut found = Vec::<(MlirOperation, usize)>::new();
        let (callback, user) = (origins.is_some().then_some(push as _), (&raw mut found).cast());
        // SAFETY: the texts outlive the call, and we own the module that it returns.
        let module = unsafe {
            let module = lowerdeckParse(context().to_raw(), raw(text), raw(name), callback, user);
            (!module.ptr.is_null()).then(|| Self::from_raw(module))?
        };
        if let Some(origins) = origins {
            let stamp = module.root().stamp();
            origins.extend(found.into_iter().map(|(op, offset)| (stamp.op(op), offset)));
        }
        Some(module)
    }

    /// Makes each resource whose name is `prefix` and a number the dense constant that the hex digits
    /// at that place spell. False if some do not fit their type.
    pub fn replace_resources(&self, prefix: &str, digits: &[impl AsRef<[u8]>]) -> bool {
        let view = |it: &[u8]| MlirStringRef { data: it.as_ptr().cast(), length: it.len() };
        let digits: Vec<_> = digits.iter().map(|it| view(it.as_ref())).collect();
        // SAFETY: the module is live and loses no op, and the texts outlive the call.
        unsafe { lowerdeckReplaceResources(self.raw(), raw(prefix), digits.as_ptr(), digits.len()) }
    }

    /// What `mlir-opt` writes for it. It must have passed the verifier.
    pub fn print(&self, options: PrintOptions) -> String {
        let mut flags = OperationPrintingFlags::new().enable_debug_info(options.locations, false);
        if options.generic {
            flags = flags.print_generic_operation_form();
        }
        if let Some(limit) = options.elide {
            flags = flags.elide_large_elements_attributes(limit);
            // The data of resources goes by its length in characters.
            let length = limit.saturating_mul(8).min(isize::MAX as usize) as isize;
            // SAFETY: the flags are live.
            unsafe {
                mlir_sys::mlirOpPrintingFlagsElideLargeResourceString(flags.to_raw(), length)
            };
        }
        // SAFETY: the module and the flags outlive the call.
        let mut text =
            gather(|text, user| unsafe { lowerdeckPrint(self.raw(), flags.to_raw(), text, user) });
        text.pop().unwrap_or_default() + "\n"
    }
}

impl Op {
    /// Of a module in EmitC. The errors go to the context's handler.
    pub fn to_cpp(self) -> Option<String> {
        // C cannot jump past a declaration, so a function of several blocks has them all first.
        let at_top = self.walk().iter().any(|op| !op.successors().is_empty());
        // SAFETY: the op is live, and is only read.
        gather(|text, user| unsafe { lowerdeckTranslateToCpp(self.raw(), at_top, text, user) })
            .pop()
    }

    /// Of a `builtin.module`. It is equal before and after a pass only if that changed nothing.
    pub fn fingerprint(self) -> usize {
        assert_eq!(self.name(), "builtin.module");
        // SAFETY: the op is a live module.
        unsafe { lowerdeckFingerprint(mlir_sys::mlirModuleFromOperation(self.raw())) }
    }
}
