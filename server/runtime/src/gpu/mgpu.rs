//! The functions that MLIR's GPU lowering calls, with the types of its `CudaRuntimeWrappers.cpp`.
//!
//! Each call finishes its work before it returns, so streams and events have nothing to do.

#![allow(unsafe_code)]

use super::{fault, record::with};
use crate::fault::{Fault, raise};
use std::{
    ffi::{CStr, c_char, c_void},
    slice,
};

pub fn symbols() -> [(&'static str, *const ()); 23] {
    [
        ("mgpuModuleLoad", load as _),
        ("mgpuModuleLoadJIT", load_text as _),
        ("mgpuModuleUnload", nothing as _),
        ("mgpuModuleGetFunction", kernel as _),
        ("mgpuLaunchKernel", launch as _),
        ("mgpuStreamCreate", token as _),
        ("mgpuStreamDestroy", nothing as _),
        ("mgpuStreamSynchronize", nothing as _),
        ("mgpuStreamWaitEvent", nothing as _),
        ("mgpuEventCreate", token as _),
        ("mgpuEventDestroy", nothing as _),
        ("mgpuEventSynchronize", nothing as _),
        ("mgpuEventRecord", nothing as _),
        ("mgpuMemAlloc", allocate as _),
        ("mgpuMemFree", free as _),
        ("mgpuMemcpy", copy as _),
        ("mgpuMemset16", fill_16 as _),
        ("mgpuMemset32", fill_32 as _),
        ("mgpuMemHostRegister", register as _),
        ("mgpuMemHostUnregister", unregister as _),
        ("mgpuMemHostRegisterMemRef", register_memref as _),
        ("mgpuMemHostUnregisterMemRef", unregister_memref as _),
        ("mgpuSetDefaultDevice", choose_device as _),
    ]
}

/// In C's conventions a function may ignore its last arguments, as many here do.
extern "C" fn nothing() {}

extern "C" fn token() -> usize {
    1
}

extern "C" fn choose_device(device: i32) {
    if device != 0 {
        let message = format!("The program asks for GPU {device}, and a job has only GPU 0.");
        raise(Fault::Gpu(fault(message)));
    }
}

unsafe extern "C" fn load(image: *const u8, length: usize) -> usize {
    // SAFETY: a constant of the program.
    let image = unsafe { slice::from_raw_parts(image, length) };
    with(|recorder| recorder.gpu.load(image))
}

unsafe extern "C" fn load_text(ptx: *const c_char) -> usize {
    // SAFETY: a constant of the program, which MLIR ends with a zero.
    let ptx = unsafe { CStr::from_ptr(ptx) };
    with(|recorder| recorder.gpu.load(ptx.to_bytes()))
}

unsafe extern "C" fn kernel(module: usize, name: *const c_char) -> usize {
    // SAFETY: as in `load_text`.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned();
    with(|recorder| recorder.kernel(module, name))
}

extern "C" fn launch(
    kernel: usize,
    grid_x: i64,
    grid_y: i64,
    grid_z: i64,
    block_x: i64,
    block_y: i64,
    block_z: i64,
    shared_bytes: u32,
    _stream: usize,
    parameters: *mut *mut c_void,
) {
    let sizes = [[grid_x, grid_y, grid_z], [block_x, block_y, block_z]];
    with(|recorder| recorder.launch(kernel, sizes, shared_bytes, parameters));
}

/// As upstream, an empty buffer is null.
extern "C" fn allocate(bytes: usize, _stream: usize, shared: u32) -> usize {
    if bytes == 0 {
        return 0;
    }
    let allocated = with(|recorder| Ok(recorder.gpu.allocate(bytes, shared as u8 != 0)));
    allocated.unwrap_or_else(|error| raise(Fault::GpuMemory(error)))
}

extern "C" fn free(address: usize) {
    if address != 0 {
        with(|recorder| recorder.gpu.free(address));
    }
}

extern "C" fn copy(to: usize, from: usize, bytes: usize) {
    if bytes > 0 {
        with(|recorder| recorder.copy(to, from, bytes));
    }
}

fn fill(to: usize, element: &[u8], count: usize) {
    if count > 0 {
        with(|recorder| recorder.gpu.fill(to, element, count));
    }
}

/// MLIR does not extend the value to 32 bits, which a `u16` here would assume.
extern "C" fn fill_16(to: usize, value: u32, count: usize) {
    fill(to, &(value as u16).to_ne_bytes(), count);
}

extern "C" fn fill_32(to: usize, value: u32, count: usize) {
    fill(to, &value.to_ne_bytes(), count);
}

extern "C" fn register(address: usize, bytes: usize) {
    if bytes > 0 {
        with(|recorder| recorder.pins.register(&mut *recorder.gpu, address..address + bytes));
    }
}

extern "C" fn unregister(address: usize) {
    with(|recorder| recorder.pins.unregister(&mut *recorder.gpu, address));
}

/// The address and the length of the bytes from a memref's lowest element to its highest.
unsafe fn span(rank: usize, descriptor: *const isize, width: isize) -> (usize, usize) {
    // SAFETY: a ranked descriptor has two pointers, an offset, the sizes and the strides.
    let words = unsafe { slice::from_raw_parts(descriptor, 3 + 2 * rank) };
    let (sizes, strides) = words[3..].split_at(rank);
    let reaches = sizes.iter().zip(strides).map(|(size, stride)| (size - 1) * stride);
    let low = words[2] + reaches.clone().filter(|reach| *reach < 0).sum::<isize>();
    let count = if sizes.contains(&0) { 0 } else { reaches.map(isize::abs).sum::<isize>() + 1 };
    ((words[1] + low * width) as usize, (count * width) as usize)
}

unsafe extern "C" fn register_memref(rank: usize, descriptor: *const isize, width: isize) {
    // SAFETY: the program passes an unranked memref.
    let (address, bytes) = unsafe { span(rank, descriptor, width) };
    register(address, bytes);
}

unsafe extern "C" fn unregister_memref(rank: usize, descriptor: *const isize, width: isize) {
    // SAFETY: as in `register_memref`.
    if let (address, 1..) = unsafe { span(rank, descriptor, width) } {
        unregister(address);
    }
}
