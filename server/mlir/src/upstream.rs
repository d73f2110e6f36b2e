//! Upstream's passes and ops.

use crate::{
    Op,
    bridge::{
        gather, lowerdeckBuildStages, lowerdeckListPasses, lowerdeckOpsWith, lowerdeckPassAnchor,
        lowerdeckPassRunsOn, lowerdeckPrintPassHelp, raw,
    },
    context,
};
use melior::pass::PassManager;
use mlir_sys::MlirPassManager;
use std::ffi::c_void;

/// Registers each pass and named pipeline, and gives its name and its description.
pub fn register_passes() -> Vec<(String, String)> {
    melior::utility::register_all_passes();
    // SAFETY: only the callback is passed.
    let texts = gather(|text, user| unsafe { lowerdeckListPasses(text, user) });
    itertools::Itertools::tuples(texts.into_iter()).collect()
}

/// Writes a pass's part of `mlir-opt --help` to standard output.
pub fn print_pass_help(name: &str) {
    // SAFETY: the name outlives the call.
    unsafe { lowerdeckPrintPassHelp(raw(name)) }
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

/// The ops that have the interface of this C++ class, whether TableGen or C++ gave it to them. It
/// loads every dialect.
pub fn ops_with(interface: &str) -> Vec<String> {
    context().load_all_available_dialects();
    // SAFETY: the name outlives the call.
    gather(|text, user| unsafe { lowerdeckOpsWith(context().to_raw(), raw(interface), text, user) })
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

    /// Of the handles into the module, only its own is good afterwards.
    pub fn run(&self, module: Op) -> bool {
        // SAFETY: the manager is anchored on modules, and the op is a live one.
        let run = |raw| unsafe { mlir_sys::mlirPassManagerRunOnOp(self.0.to_raw(), raw) };
        module.hand_over(run).value != 0
    }
}
