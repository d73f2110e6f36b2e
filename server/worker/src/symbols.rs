//! Names the calls of a job's backtrace. MLIR is linked into this binary, whose table of symbols
//! a job cannot open.

#![allow(unsafe_code)]

use libc::{c_char, c_int};
use moka::sync::Cache;
use object::{Object, ObjectSymbol, ReadCache};
use std::{
    ffi::{CStr, CString},
    fs::File,
    ptr::null_mut,
    sync::LazyLock,
};

/// What a job writes before the offset of a call in this binary.
pub const OWN: &str = "lowerdeck+0x";

/// A search for a smaller program meets one crash many times.
static KNOWN: LazyLock<Cache<Vec<String>, Vec<String>>> = LazyLock::new(|| Cache::new(64));

unsafe extern "C" {
    fn __cxa_demangle(
        name: *const c_char,
        _: *mut c_char,
        _: *mut usize,
        _: *mut c_int,
    ) -> *mut c_char;
}

/// A name that is not C++'s stays as it is.
pub fn demangled(name: &CStr) -> String {
    // SAFETY: the name is a C string, and what comes back is one too, which is ours to free.
    unsafe {
        let text = __cxa_demangle(name.as_ptr(), null_mut(), null_mut(), null_mut());
        let found =
            if text.is_null() { name } else { CStr::from_ptr(text) }.to_string_lossy().into_owned();
        libc::free(text.cast());
        found
    }
}

pub async fn named(frames: Vec<String>) -> Vec<String> {
    if frames.is_empty() {
        return frames;
    }
    let look_up =
        move || KNOWN.get_with(frames.clone(), || in_own_table(&frames).unwrap_or(frames));
    tokio::task::spawn_blocking(look_up).await.unwrap_or_default()
}

fn in_own_table(frames: &[String]) -> Option<Vec<String>> {
    let cache = ReadCache::new(File::open("/proc/self/exe").ok()?);
    let binary = object::File::parse(&cache).ok()?;
    let offset = |(at, frame): (usize, &String)| {
        // All but the first are places to return to, which may lie just past their function.
        u64::from_str_radix(frame.strip_prefix(OWN)?, 16).ok()?.checked_sub((at > 0).into())
    };
    let offsets: Vec<_> = frames.iter().enumerate().map(offset).collect();
    let mut named = frames.to_vec();
    for symbol in binary.symbols() {
        let (start, size) = (symbol.address(), symbol.size());
        for (frame, _) in named
            .iter_mut()
            .zip(&offsets)
            .filter(|it| it.1.is_some_and(|it| it.wrapping_sub(start) < size))
        {
            let name = symbol.name_bytes().ok().and_then(|it| CString::new(it).ok());
            name.into_iter()
                .for_each(|it| *frame = lowerdeck_text::backtrace::shortened(&demangled(&it)));
        }
    }
    // What calls the compiler is the same in every crash.
    let end = named.iter().position(|it| it.starts_with("lowerdeck_worker"));
    named.truncate(end.unwrap_or(usize::MAX));
    Some(named)
}
