//! The functions that a program may name without defining them.

#![allow(unsafe_code)]

use libloading::Library;
use std::{
    ffi::{CStr, c_char, c_int, c_void},
    path::Path,
    sync::{
        OnceLock,
        atomic::{AtomicPtr, Ordering},
    },
};

/// libc, libm and libgcc come with these, as their dependencies.
const RUNNER_LIBRARIES: [&str; 3] =
    ["libmlir_runner_utils.so", "libmlir_c_runner_utils.so", "libmlir_async_runtime.so"];

static LIBRARIES: OnceLock<Result<Vec<Library>, String>> = OnceLock::new();

/// Loads MLIR's runner libraries. That is slow and needs the file system, so do it before forking.
pub fn load_libraries() -> Result<&'static [Library], String> {
    let folder = Path::new(env!("MLIR_SYS_220_PREFIX")).join("lib");
    // SAFETY: these libraries start no thread until they are called, and keep their copy of LLVM to
    // themselves.
    let load = |name| unsafe { Library::new(folder.join(name)) }.map_err(|error| error.to_string());
    let libraries = LIBRARIES.get_or_init(|| RUNNER_LIBRARIES.into_iter().map(load).collect());
    libraries.as_deref().map_err(|cause| format!("MLIR's runner libraries are missing: {cause}"))
}

/// Why a program cannot go on, where that is better known here than from a signal.
pub enum Fault {
    /// It called `abort`. `cf.assert` prints its message just before.
    Aborted {
        last_printed: Option<String>,
    },
    OutOfMemory {
        bytes: usize,
    },
    Exited {
        status: i32,
    },
}

type Handler = Box<dyn Fn(Fault) + Send + Sync>;

static HANDLER: OnceLock<Handler> = OnceLock::new();
static LAST_PRINTED: AtomicPtr<c_char> = AtomicPtr::new(std::ptr::null_mut());

/// The process aborts if the handler returns.
pub fn on_fault(handler: impl Fn(Fault) + Send + Sync + 'static) {
    HANDLER.get_or_init(|| Box::new(handler));
}

fn raise(fault: Fault) -> ! {
    if let Some(handler) = HANDLER.get() {
        handler(fault);
    }
    std::process::abort()
}

unsafe extern "C" fn puts(text: *const c_char) -> c_int {
    LAST_PRINTED.store(text.cast_mut(), Ordering::Relaxed);
    // SAFETY: the program's own call, passed on.
    unsafe { libc::puts(text) }
}

extern "C" fn abort() -> ! {
    let text = LAST_PRINTED.load(Ordering::Relaxed);
    // SAFETY: `puts` could read it, and an assertion's message is a constant.
    let read = || unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned();
    raise(Fault::Aborted { last_printed: (!text.is_null()).then(read) })
}

extern "C" fn exit(status: c_int) -> ! {
    raise(Fault::Exited { status })
}

/// Lowered code does not check for null, and would crash with no word of why.
fn allocated(block: *mut c_void, bytes: usize) -> *mut c_void {
    if block.is_null() && bytes > 0 { raise(Fault::OutOfMemory { bytes }) } else { block }
}

extern "C" fn malloc(bytes: usize) -> *mut c_void {
    // SAFETY: any size is allowed.
    allocated(unsafe { libc::malloc(bytes) }, bytes)
}

extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: any sizes are allowed.
    allocated(unsafe { libc::calloc(count, size) }, count.saturating_mul(size))
}

extern "C" fn aligned_alloc(alignment: usize, bytes: usize) -> *mut c_void {
    // SAFETY: a bad alignment only gives null.
    allocated(unsafe { libc::aligned_alloc(alignment, bytes) }, bytes)
}

extern "C" fn kernel_alloc(bytes: usize) -> *mut c_void {
    allocated(lowerdeck_support::lowerdeck_alloc(bytes), bytes)
}

pub fn find(name: &str) -> Option<usize> {
    let watched: [(&str, *const ()); 7] = [
        ("puts", puts as _),
        ("abort", abort as _),
        ("exit", exit as _),
        ("malloc", malloc as _),
        ("calloc", calloc as _),
        ("aligned_alloc", aligned_alloc as _),
        ("_mlir_memref_to_llvm_alloc", kernel_alloc as _),
    ];
    let ours =
        watched.into_iter().chain(lowerdeck_support::symbols()).find(|(own, _)| *own == name);
    // SAFETY: only the address is taken.
    let look_up =
        |library: &Library| unsafe { library.get::<*const ()>(name.as_bytes()) }.map(|s| *s).ok();
    let address = ours.map(|(_, address)| address);
    address
        .or_else(|| load_libraries().ok()?.iter().find_map(look_up))
        .map(|address| address as usize)
}

/// The message for a name that [`find`] does not know.
pub fn missing(name: &str) -> String {
    // The runner libraries' names went from snake case to camel case in MLIR 15.
    let bare = name.trim_start_matches("_mlir_ciface_");
    let mut words = bare.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    let camel = words.fold(first, |name, word| {
        let (initial, rest) = word.split_at_checked(1).unwrap_or(("", word));
        name + &initial.to_uppercase() + rest
    });
    let advice = match find(&camel).or_else(|| find(&format!("_mlir_ciface_{camel}"))) {
        Some(_) if camel != bare => format!("MLIR's runner library now calls it `{camel}`."),
        Some(_) if name == bare => "Declare it with `attributes {llvm.emit_c_interface}`.".into(),
        Some(_) => "Declare it without `llvm.emit_c_interface`.".into(),
        None => "It is not in MLIR's runner libraries, libc or libm.".into(),
    };
    format!("The program calls `{bare}`, which it does not define. {advice}")
}
