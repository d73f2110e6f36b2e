//! Safe calls into cpp/bridge.cpp.

#![allow(unsafe_code)]

use crate::ir::{Module, Op, context};
use lowerdeck_api::PrintOptions;
use melior::{StringRef, ir::operation::OperationPrintingFlags, pass::PassManager};
use mlir_sys::{
    MlirContext, MlirModule, MlirOpPrintingFlags, MlirOperation, MlirPassManager, MlirStringRef,
};
use std::ffi::c_void;

type Text = unsafe extern "C" fn(MlirStringRef, *mut c_void);

unsafe extern "C" {
    fn lowerdeckParse(
        context: MlirContext,
        text: MlirStringRef,
        name: MlirStringRef,
        origin: Option<unsafe extern "C" fn(MlirOperation, usize, *mut c_void)>,
        user: *mut c_void,
    ) -> MlirModule;
    fn lowerdeckPrint(of: MlirModule, flags: MlirOpPrintingFlags, text: Text, user: *mut c_void);
    fn lowerdeckFingerprint(of: MlirModule) -> usize;
    fn lowerdeckListPasses(text: Text, user: *mut c_void);
    fn lowerdeckPrintPassHelp(name: MlirStringRef);
    fn lowerdeckSurvive(work: unsafe extern "C" fn(*mut c_void), user: *mut c_void) -> bool;
    fn lowerdeckPassAnchor(name: MlirStringRef, text: Text, user: *mut c_void);
    fn lowerdeckPassRunsOn(context: MlirContext, name: MlirStringRef, op: MlirStringRef) -> bool;
    fn lowerdeckBuildStages(
        context: MlirContext,
        path: *const MlirStringRef,
        depth: usize,
        name: MlirStringRef,
        options: MlirStringRef,
        stage: unsafe extern "C" fn(MlirPassManager, *mut c_void),
        user: *mut c_void,
    ) -> bool;
    fn lowerdeckListCpus(triple: MlirStringRef, text: Text, user: *mut c_void);
    fn lowerdeckCpuFeatures(
        triple: MlirStringRef,
        cpu: MlirStringRef,
        text: Text,
        user: *mut c_void,
    );
}

fn raw(text: &str) -> MlirStringRef {
    StringRef::new(text).to_raw()
}

/// Gathers the texts that `call` sends to its callback.
fn gather(call: impl FnOnce(Text, *mut c_void)) -> Vec<String> {
    unsafe extern "C" fn push(text: MlirStringRef, list: *mut c_void) {
        // SAFETY: `list` is the vector below, and `text` is valid during this call.
        unsafe {
            let bytes = match text.length {
                0 => &[],
                length => std::slice::from_raw_parts(text.data.cast::<u8>(), length),
            };
            (*list.cast::<Vec<String>>()).push(String::from_utf8_lossy(bytes).into_owned());
        }
    }
    let mut list = Vec::<String>::new();
    call(push, (&raw mut list).cast());
    list
}

/// Each op, and the byte at which it stands in the parsed text.
pub type Origins = Vec<(Op, usize)>;

/// Parses without verifying. The errors go to the context's handler.
pub fn parse(text: &str, name: &str, origins: Option<&mut Origins>) -> Option<Module> {
    unsafe extern "C" fn push(op: MlirOperation, offset: usize, list: *mut c_void) {
        // SAFETY: `list` is `origins`.
        unsafe { (*list.cast::<Origins>()).push((Op::from_raw(op), offset)) }
    }
    let callback = origins.is_some().then_some(push as _);
    let user = origins.map_or(std::ptr::null_mut(), |list| std::ptr::from_mut(list).cast());
    // SAFETY: the texts outlive the call, and we own the module that it returns.
    unsafe {
        let module = lowerdeckParse(context().to_raw(), raw(text), raw(name), callback, user);
        Module::from_option_raw(module)
    }
}

/// What `mlir-opt` writes for a module, which must have passed the verifier.
pub fn print(module: &Module, options: PrintOptions) -> String {
    let mut flags = OperationPrintingFlags::new().enable_debug_info(options.locations, false);
    if options.generic {
        flags = flags.print_generic_operation_form();
    }
    if let Some(limit) = options.elide {
        flags = flags.elide_large_elements_attributes(limit);
    }
    // SAFETY: the module and the flags outlive the call.
    let mut text =
        gather(|text, user| unsafe { lowerdeckPrint(module.to_raw(), flags.to_raw(), text, user) });
    text.pop().unwrap_or_default() + "\n"
}

/// Equal before and after a pass only if it left the module as it was.
pub fn fingerprint(module: &Module) -> usize {
    // SAFETY: the module is live.
    unsafe { lowerdeckFingerprint(module.to_raw()) }
}

/// The name and the description of each registered pass and named pipeline.
pub fn list_passes() -> Vec<(String, String)> {
    // SAFETY: only the callback is passed.
    let texts = gather(|text, user| unsafe { lowerdeckListPasses(text, user) });
    itertools::Itertools::tuples(texts.into_iter()).collect()
}

/// Writes a pass's part of `mlir-opt --help` to standard output.
pub fn print_pass_help(name: &str) {
    // SAFETY: the name outlives the call.
    unsafe { lowerdeckPrintPassHelp(raw(name)) }
}

/// `None` if `work` crashed. Whatever IR it was changing is then broken, and must be leaked.
pub fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    unsafe extern "C" fn call(work: *mut c_void) {
        // SAFETY: `work` is the reference below.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() }
    }
    let (mut work, mut result) = (Some(work), None);
    let mut once: &mut dyn FnMut() = &mut || result = work.take().map(|work| work());
    // SAFETY: the closure outlives the call. A crash skips its destructors, which only leaks.
    unsafe { lowerdeckSurvive(call, (&raw mut once).cast()) };
    result
}

/// The one op that a pass is written for, if there is one.
pub fn pass_anchor(name: &str) -> Option<String> {
    // SAFETY: the name outlives the call.
    gather(|text, user| unsafe { lowerdeckPassAnchor(raw(name), text, user) }).pop()
}

pub fn pass_runs_on(name: &str, op: &str) -> bool {
    // SAFETY: the names outlive the call.
    unsafe { lowerdeckPassRunsOn(context().to_raw(), raw(name), raw(op)) }
}

/// One upstream pass, ready to run on a module.
pub struct NativePass(PassManager<'static>);

impl NativePass {
    /// A pass, or each pass of a named pipeline. The errors go to the context's handler.
    pub fn build(path: &[String], name: &str, options: &str) -> Option<Vec<Self>> {
        unsafe extern "C" fn push(manager: MlirPassManager, list: *mut c_void) {
            // SAFETY: `list` is the vector below, and the manager is now ours.
            let (list, manager) =
                unsafe { (&mut *list.cast::<Vec<NativePass>>(), PassManager::from_raw(manager)) };
            // The caller verifies, outside the time that it takes for the pass.
            manager.enable_verifier(false);
            list.push(NativePass(manager));
        }
        let path: Vec<_> = path.iter().map(|anchor| raw(anchor)).collect();
        let mut passes = Vec::<Self>::new();
        let (context, user) = (context().to_raw(), (&raw mut passes).cast());
        let (name, options) = (raw(name), raw(options));
        // SAFETY: the texts and the vector outlive the call.
        unsafe {
            lowerdeckBuildStages(context, path.as_ptr(), path.len(), name, options, push, user)
        }
        .then_some(passes)
    }

    /// As a pipeline, with every option spelled out.
    pub fn text(&self) -> String {
        self.0.as_operation_pass_manager().to_string()
    }

    pub fn run(&self, module: Op) -> bool {
        // SAFETY: the manager is anchored on modules, and the op is a live one.
        unsafe { mlir_sys::mlirPassManagerRunOnOp(self.0.to_raw(), module.raw()).value != 0 }
    }
}

pub fn list_cpus(triple: &str) -> Vec<String> {
    // SAFETY: the triple outlives the call.
    gather(|text, user| unsafe { lowerdeckListCpus(raw(triple), text, user) })
}

pub fn cpu_features(triple: &str, cpu: &str) -> Vec<String> {
    // SAFETY: the names outlive the call.
    gather(|text, user| unsafe { lowerdeckCpuFeatures(raw(triple), raw(cpu), text, user) })
}
