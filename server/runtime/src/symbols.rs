//! The functions that a program may name without defining them.

#![allow(unsafe_code)]

use crate::{
    checks,
    fault::{Fault, raise},
    gpu,
};
use libloading::Library;
use lowerdeck_api::{Diagnostic, Kind};
use std::{
    ffi::{CStr, c_char, c_int, c_void},
    io,
    mem::transmute,
    path::Path,
    sync::{
        OnceLock,
        atomic::{AtomicPtr, Ordering},
    },
};

const SYSTEM_LIBRARIES: [&str; 3] = ["libm.so.6", "libc.so.6", "libgcc_s.so.1"];
/// Only a program that calls them misses these.
const RUNNER_LIBRARIES: [&str; 5] = [
    "libmlir_runner_utils.so",
    "libmlir_c_runner_utils.so",
    "libmlir_async_runtime.so",
    "libmlir_apfloat_wrappers.so",
    "libomp.so.5",
];

const C_INTERFACE: &str = "_mlir_ciface_";
/// Those that did more than change their case.
const RENAMED: [(&str, &str); 5] = [
    ("print_c_string", "printString"),
    ("printCString", "printString"),
    ("print_memref_bf16", "printMemrefBF16"),
    ("print_memref_index", "printMemrefInd"),
    ("print_bf16", "printBF16"),
];

static LIBRARIES: OnceLock<Result<Vec<Library>, libloading::Error>> = OnceLock::new();

/// Loads MLIR's runner libraries. That is slow and needs the file system, so do it before forking.
pub fn load_libraries() -> io::Result<&'static [Library]> {
    let folder = Path::new(env!("MLIR_SYS_220_PREFIX")).join("lib");
    // SAFETY: these libraries start no thread until they are called, and keep their copy of LLVM to
    // themselves.
    let load = |path: &Path| unsafe { Library::new(path) };
    let libraries = LIBRARIES.get_or_init(|| {
        let runners = RUNNER_LIBRARIES.into_iter().filter_map(|it| load(&folder.join(it)).ok());
        runners.map(Ok).chain(SYSTEM_LIBRARIES.map(|it| load(it.as_ref()))).collect()
    });
    let missing = |cause| format!("A library of the system is missing: {cause}");
    libraries.as_deref().map_err(|cause| io::Error::other(missing(cause)))
}

static LAST_PRINTED: AtomicPtr<c_char> = AtomicPtr::new(std::ptr::null_mut());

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
    let watched: [(&str, *const ()); 8] = [
        ("memrefCopy", crate::copying::memref_copy as _),
        ("puts", puts as _),
        ("abort", abort as _),
        ("exit", exit as _),
        ("malloc", malloc as _),
        ("calloc", calloc as _),
        ("aligned_alloc", aligned_alloc as _),
        ("_mlir_memref_to_llvm_alloc", kernel_alloc as _),
    ];
    let ours = watched.into_iter().chain(lowerdeck_support::symbols()).chain(gpu::symbols());
    let ours = ours.chain(crate::packing::symbols()).find(|(own, _)| *own == name);
    // SAFETY: only the address is taken.
    let look_up =
        |library: &Library| unsafe { library.get::<*const ()>(name.as_bytes()) }.map(|s| *s).ok();
    let address = ours.map(|(_, address)| address).or_else(|| checks::hooks::find(name));
    address
        .or_else(|| load_libraries().ok()?.iter().find_map(look_up))
        .map(|address| address as usize)
}

/// Whether a program that only declares this name gets a function or a variable for it.
pub fn is_provided(name: &str) -> bool {
    find(name).is_some()
}

fn exists(name: &str) -> bool {
    is_provided(name) || is_provided(&format!("{C_INTERFACE}{name}"))
}

/// For a name that the runner libraries have dropped: it as the source has it, and today's.
pub fn successor(name: &str) -> Option<(String, String)> {
    let old = name.trim_start_matches(C_INTERFACE);
    let listed = RENAMED.iter().find(|(known, _)| *known == old).map(|(_, new)| (*new).to_owned());
    // The rest went from snake case to camel case in MLIR 15.
    let mut words = old.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    let camel = words.fold(first, |name, word| {
        let (initial, rest) = word.split_at_checked(1).unwrap_or(("", word));
        name + &initial.to_uppercase() + rest
    });
    let new = listed.unwrap_or(camel);
    (new != old && exists(&new)).then(|| (old.to_owned(), new))
}

/// The error for a name that [`find`] does not know.
pub fn missing(name: &str) -> Diagnostic {
    let bare = name.trim_start_matches(C_INTERFACE);
    let advice = match successor(name) {
        Some((_, new)) => format!("MLIR's runner library now calls it `{new}`."),
        None if is_openmp(name) => "It is in OpenMP's library: install `libomp-22-dev`.".into(),
        None if name.starts_with("mgpu") => {
            "The GPU runtime has no clusters, tensor maps or cuSPARSE.".into()
        }
        None if !is_provided("printNewline") => {
            "MLIR's runner libraries are not installed: install `libmlir-22-dev`.".into()
        }
        None if !exists(bare) => "It is not in MLIR's runner libraries, libc or libm.".into(),
        None if name == bare => "Declare it with `attributes {llvm.emit_c_interface}`.".into(),
        None => "Declare it without `llvm.emit_c_interface`.".into(),
    };
    let message = format!("The program calls `{bare}`, which it does not define. {advice}");
    Diagnostic::error(Kind::MissingSymbol, message).of_symbol(bare)
}

pub fn is_openmp(name: &str) -> bool {
    name.starts_with("__kmpc_") || name.starts_with("omp_")
}

/// OpenMP's library looks at files as it starts. It copes with being refused, but a program's own
/// call would be trapped, so this starts it before the program runs.
pub fn start_openmp(threads: u32) {
    let Some(first_call) = find("omp_get_max_threads") else { return };
    // SAFETY: the job has one thread so far, and that is the function's type.
    unsafe {
        std::env::set_var("OMP_NUM_THREADS", threads.to_string());
        std::env::set_var("KMP_AFFINITY", "disabled");
        std::env::set_var("KMP_WARNINGS", "0");
        transmute::<usize, unsafe extern "C" fn() -> c_int>(first_call)();
    }
}
