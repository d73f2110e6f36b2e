//! What cpp/bridge.cpp and cpp/emitc.cpp define.

use melior::StringRef;
use mlir_sys::{
    MlirContext, MlirModule, MlirOpPrintingFlags, MlirOperation, MlirPassManager, MlirStringRef,
};
use std::ffi::c_void;

pub type Text = unsafe extern "C" fn(MlirStringRef, *mut c_void);

unsafe extern "C" {
    pub fn lowerdeckParse(
        context: MlirContext,
        text: MlirStringRef,
        name: MlirStringRef,
        origin: Option<unsafe extern "C" fn(MlirOperation, usize, *mut c_void)>,
        user: *mut c_void,
    ) -> MlirModule;
    pub fn lowerdeckReplaceResources(
        module: MlirModule,
        prefix: MlirStringRef,
        digits: *const MlirStringRef,
        count: usize,
    ) -> bool;
    pub fn lowerdeckPrint(
        of: MlirModule,
        flags: MlirOpPrintingFlags,
        text: Text,
        user: *mut c_void,
    );
    pub fn lowerdeckTranslateToCpp(op: MlirOperation, at_top: bool, text: Text, user: *mut c_void);
    pub fn lowerdeckFingerprint(of: MlirModule) -> usize;
    pub fn lowerdeckListPasses(text: Text, user: *mut c_void);
    pub fn lowerdeckPrintPassHelp(name: MlirStringRef);
    pub fn lowerdeckSurvive(work: unsafe extern "C" fn(*mut c_void), user: *mut c_void) -> bool;
    pub fn lowerdeckPassAnchor(name: MlirStringRef, text: Text, user: *mut c_void);
    pub fn lowerdeckOpsWith(
        context: MlirContext,
        interface: MlirStringRef,
        text: Text,
        user: *mut c_void,
    );
    pub fn lowerdeckPassRunsOn(
        context: MlirContext,
        name: MlirStringRef,
        op: MlirStringRef,
    ) -> bool;
    pub fn lowerdeckBuildStages(
        context: MlirContext,
        path: *const MlirStringRef,
        depth: usize,
        name: MlirStringRef,
        options: MlirStringRef,
        stage: unsafe extern "C" fn(MlirPassManager, *mut c_void),
        user: *mut c_void,
    ) -> bool;
    pub fn lowerdeckListCpus(triple: MlirStringRef, text: Text, user: *mut c_void);
    pub fn lowerdeckCpuFeatures(
        triple: MlirStringRef,
        cpu: MlirStringRef,
        text: Text,
        user: *mut c_void,
    );
}

pub fn raw(text: &str) -> MlirStringRef {
    StringRef::new(text).to_raw()
}

/// Gathers the texts that `call` sends to its callback.
pub fn gather(call: impl FnOnce(Text, *mut c_void)) -> Vec<String> {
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
