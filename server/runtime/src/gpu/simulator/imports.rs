//! What a kernel that was compiled for the simulation may call.

use super::{
    access::access,
    current::{Barrier, CURRENT, Pause, pause},
    grid::{WARP, coordinates},
    matrix,
    memory::Kind,
    names::{self, Site},
    printf, transfers, warp,
};
use crate::symbols;
use lowerdeck_api::{
    Diagnostic,
    Kind::{CannotRun, MissingSymbol},
};
use std::ffi::{CStr, c_char};

pub fn find(name: &str) -> Result<usize, Diagnostic> {
    let in_table = |table: &[(&str, *const ())], name: &str| {
        table.iter().find(|(known, _)| *known == name).map(|&(_, address)| address as usize)
    };
    if let Some(intrinsic) = name.strip_prefix(names::NVVM) {
        let all = [&intrinsics()[..], &warp::intrinsics(), &transfers::intrinsics()].concat();
        let found = in_table(&all, intrinsic);
        return found.ok_or_else(|| {
            let message = format!("`llvm.nvvm.{intrinsic}` cannot be simulated: it needs a card.");
            Diagnostic::error(CannotRun, message)
        });
    }
    // libm stands in for libdevice, whose code is made of the card's own approximations.
    let plain = name.trim_start_matches("__nv_").trim_start_matches("fast_");
    in_table(&functions(), plain).or_else(|| symbols::find(plain)).ok_or_else(|| {
        let message = format!("A kernel calls `{name}`, which nothing on the device defines.");
        Diagnostic::error(MissingSymbol, message).of_symbol(name)
    })
}

#[rustfmt::skip]
fn intrinsics() -> [(&'static str, *const ()); 23] {
    [
        ("read.ptx.sreg.tid.x", register::<THREAD, 0> as _),
        ("read.ptx.sreg.tid.y", register::<THREAD, 1> as _),
        ("read.ptx.sreg.tid.z", register::<THREAD, 2> as _),
        ("read.ptx.sreg.ntid.x", register::<THREADS, 0> as _),
        ("read.ptx.sreg.ntid.y", register::<THREADS, 1> as _),
        ("read.ptx.sreg.ntid.z", register::<THREADS, 2> as _),
        ("read.ptx.sreg.ctaid.x", register::<BLOCK, 0> as _),
        ("read.ptx.sreg.ctaid.y", register::<BLOCK, 1> as _),
        ("read.ptx.sreg.ctaid.z", register::<BLOCK, 2> as _),
        ("read.ptx.sreg.nctaid.x", register::<BLOCKS, 0> as _),
        ("read.ptx.sreg.nctaid.y", register::<BLOCKS, 1> as _),
        ("read.ptx.sreg.nctaid.z", register::<BLOCKS, 2> as _),
        ("read.ptx.sreg.warpid", warp_number as _),
        ("read.ptx.sreg.warpsize", warp_size as _),
        ("barrier.cta.sync.aligned.all", barrier::<true> as _),
        ("barrier.cta.sync.all", barrier::<false> as _),
        ("barrier.cta.sync.aligned.count", counted_barrier as _),
        ("barrier.cta.sync.count", counted_barrier as _),
        ("membar.cta", fence as _),
        ("membar.gl", fence as _),
        ("membar.sys", fence as _),
        ("nanosleep", sleep as _),
        ("exit", exit as _),
    ]
}

/// Those that libc and libm lack, or that must not be theirs.
#[rustfmt::skip]
fn functions() -> [(&'static str, *const ()); 15] {
    let under = |name, found: Option<usize>| (name, found.unwrap_or_default() as *const ());
    [
        (names::ACCESS, access as _),
        (names::AT, at as _),
        (names::MATRIX, matrix::run as _),
        (names::WAS_IN_RANGE, warp::was_in_range as _),
        ("vprintf", printf::vprintf as _),
        ("__assertfail", assertion_failed as _),
        ("malloc", allocate as _),
        ("free", free as _),
        ("rsqrt", rsqrt as _),
        ("rsqrtf", rsqrtf as _),
        under("powi", symbols::find("__powidf2")),
        under("powif", symbols::find("__powisf2")),
        under("isfinited", symbols::find("finite")),
        under("isinfd", symbols::find("isinf")),
        under("isnand", symbols::find("isnan")),
    ]
}

const THREAD: u8 = 0;
const THREADS: u8 = 1;
const BLOCK: u8 = 2;
const BLOCKS: u8 = 3;

extern "C" fn register<const WHICH: u8, const AXIS: usize>() -> u32 {
    let along_each = CURRENT.with_borrow(|current| match WHICH {
        THREAD => coordinates(current.place[1], current.block),
        THREADS => current.block,
        BLOCK => coordinates(current.place[0], current.grid),
        _ => current.grid,
    });
    along_each[AXIS] as u32
}

extern "C" fn warp_number() -> u32 {
    CURRENT.with_borrow(|current| current.place[1] as u32) / warp_size()
}

extern "C" fn warp_size() -> u32 {
    WARP as u32
}

extern "C" fn barrier<const IS_ALIGNED: bool>(number: u32) {
    pause(Pause::Barrier(Barrier { number, count: None, is_aligned: IS_ALIGNED }));
}

extern "C" fn counted_barrier(number: u32, count: u32) {
    pause(Pause::Barrier(Barrier { number, count: Some(count), is_aligned: false }));
}

extern "C" fn fence() {
    CURRENT.with_borrow_mut(|current| current.clock.fence());
}

extern "C" fn sleep() {
    pause(Pause::Turn);
}

extern "C" fn exit() {
    pause(Pause::Exit);
}

extern "C" fn at(site: Site) {
    CURRENT.with_borrow_mut(|current| current.site = site);
}

unsafe extern "C" fn assertion_failed(message: *const c_char) {
    // SAFETY: a constant of the kernel.
    let message = unsafe { CStr::from_ptr(message) }.to_string_lossy();
    pause(Pause::Fault(format!("fails a check: {message}")));
}

extern "C" fn allocate(bytes: usize) -> usize {
    CURRENT.with_borrow_mut(|current| current.memory.allocate(bytes, Kind::Variable)).unwrap_or(0)
}

extern "C" fn free(address: usize) {
    CURRENT.with_borrow_mut(|current| current.memory.release(address));
}

extern "C" fn rsqrt(x: f64) -> f64 {
    x.sqrt().recip()
}

extern "C" fn rsqrtf(x: f32) -> f32 {
    rsqrt(x.into()) as f32
}
