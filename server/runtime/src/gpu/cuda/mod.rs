//! A card, through NVIDIA's driver. cudarc loads the driver when it is first called.
//!
//! All work goes to the default stream, and each call waits for it, so an error is that call's.

#![allow(unsafe_code)]

mod driver;
mod errors;

pub use driver::{Card, NO_DRIVER, driver_file, has_driver, make_device_files};

use super::{Gpu, fault};
use cudarc::driver::sys::{CUfunction_attribute::*, CUjit_option::*, *};
use errors::{Failure, check, fetch};
use lowerdeck_api::{Diagnostic, Launch, Limit};
use std::{
    collections::HashMap,
    ffi::{CStr, CString, c_void},
    ptr::null_mut,
    time::Duration,
};

const DEFAULT_STREAM: CUstream = null_mut();

pub struct Cuda {
    pub card: Card,
    context: CUcontext,
    /// They mark the start and the end of a kernel.
    events: [CUevent; 2],
    /// The size of each allocation, by its address.
    allocations: HashMap<usize, usize>,
    in_use: u64,
    limit: u64,
}

// SAFETY: any thread may use the driver's handles once it has made their context current.
unsafe impl Send for Cuda {}

impl Cuda {
    /// Opens the first card, of whose memory the program may have `limit` bytes. The driver then
    /// has threads, and is of no use in a fork of this process. An error is a clause.
    pub fn open(limit: u64) -> Result<Self, String> {
        if !has_driver() {
            return Err(NO_DRIVER.into());
        }
        let open = || {
            let (card, context) = driver::start()?;
            // SAFETY: the call fills in the handle.
            let event = || fetch(|event| unsafe { cuEventCreate(event, 0) });
            let events = [event()?, event()?];
            Ok(Self { card, context, events, allocations: HashMap::new(), in_use: 0, limit })
        };
        open().map_err(|failure: Failure| failure.to_string())
    }

    /// The program may call from any of its threads.
    fn enter<T>(&self, work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
        // SAFETY: the context is never released.
        check(unsafe { cuCtxSetCurrent(self.context) })?;
        work()
    }

    /// Copies and fills may return before the card has done them.
    fn finish(&self, work: impl FnOnce() -> CUresult) -> Result<(), Failure> {
        // SAFETY: there is a current context.
        self.enter(|| check(work()).and_then(|()| check(unsafe { cuCtxSynchronize() })))
    }
}

// In all that follows the program vouches for addresses and handles. If it lies, the driver refuses
// or the job crashes.
impl Gpu for Cuda {
    fn load(&mut self, ptx: &[u8]) -> Result<usize, Diagnostic> {
        let (image, mut log) = ([ptx, &[0]].concat(), [0u8; 4096]);
        let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values = [log.as_mut_ptr().cast(), (log.len() - 1) as *mut c_void];
        let (options, values) = (options.as_mut_ptr(), values.as_mut_ptr());
        // SAFETY: the image ends with a zero, and the log has the size that is given.
        let load =
            |to| unsafe { cuModuleLoadDataEx(to, image.as_ptr().cast(), 2, options, values) };
        let module = self.enter(|| fetch(load)).map_err(|failure| {
            let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
            fault(self.card.refusal(&String::from_utf8_lossy(ptx), failure, log.trim_end()))
        })?;
        Ok(module as usize)
    }

    fn kernel(&mut self, module: usize, name: &str) -> Result<usize, Diagnostic> {
        let symbol = CString::new(name).unwrap_or_default();
        // SAFETY: the call fills in the handle.
        let find = |to| unsafe { cuModuleGetFunction(to, module as CUmodule, symbol.as_ptr()) };
        let found = self.enter(|| fetch(find)).map(|kernel| kernel as usize);
        found.map_err(|failure| fault(format!("The kernel `{name}` does not load: {failure}.")))
    }

    fn allocate(&mut self, bytes: usize, shared: bool) -> Result<usize, Diagnostic> {
        let asked = format!("The program asked for {bytes} bytes of the GPU's memory");
        let in_use = self.in_use.saturating_add(bytes as u64);
        if in_use > self.limit {
            let limit = self.limit >> 20;
            return Err(Diagnostic::over(
                Limit::Memory,
                format!(
                    "{asked}, and that is over the memory limit of {limit} MiB (`--max-memory`)."
                ),
            ));
        }
        let everywhere = CUmemAttach_flags::CU_MEM_ATTACH_GLOBAL as u32;
        // SAFETY: either call fills in the address.
        let allocate = |address| unsafe {
            match shared {
                true => cuMemAllocManaged(address, bytes, everywhere),
                false => cuMemAlloc_v2(address, bytes),
            }
        };
        let allocated = self.enter(|| fetch(allocate));
        let address = allocated.map_err(|failure| fault(format!("{asked}: {failure}.")))? as usize;
        self.allocations.insert(address, bytes);
        self.in_use = in_use;
        Ok(address)
    }

    fn free(&mut self, address: usize) -> Result<(), Diagnostic> {
        let bytes = self.allocations.remove(&address);
        self.in_use -= bytes
            .ok_or_else(|| fault("`gpu.dealloc` is given what `gpu.alloc` did not give."))?
            as u64;
        // SAFETY: it is a live allocation.
        let freed = self.enter(|| check(unsafe { cuMemFree_v2(address as CUdeviceptr) }));
        freed.map_err(|failure| fault(format!("`gpu.dealloc` failed: {failure}.")))
    }

    fn register(&mut self, address: usize, bytes: usize) -> Result<(), Diagnostic> {
        let start = address as *mut c_void;
        // SAFETY: the driver checks the range.
        let register =
            || unsafe { cuMemHostRegister_v2(start, bytes, CU_MEMHOSTREGISTER_DEVICEMAP) };
        let registered = self.enter(|| check(register()));
        registered.map_err(|failure| fault(format!("`gpu.host_register` failed: {failure}.")))
    }

    fn unregister(&mut self, address: usize) -> Result<(), Diagnostic> {
        // SAFETY: the driver checks the address.
        let done = self.enter(|| check(unsafe { cuMemHostUnregister(address as *mut c_void) }));
        done.map_err(|failure| fault(format!("`gpu.host_unregister` failed: {failure}.")))
    }

    fn copy(&mut self, to: usize, from: usize, bytes: usize) -> Result<(), Diagnostic> {
        // SAFETY: the program's own copy.
        let done =
            self.finish(|| unsafe { cuMemcpy(to as CUdeviceptr, from as CUdeviceptr, bytes) });
        done.map_err(|failure| fault(format!("`gpu.memcpy` of {bytes} bytes failed: {failure}.")))
    }

    fn fill(&mut self, to: usize, element: &[u8], count: usize) -> Result<(), Diagnostic> {
        let to = to as CUdeviceptr;
        // SAFETY: the program's own fill.
        let done = self.finish(|| unsafe {
            match *element {
                [a, b] => cuMemsetD16_v2(to, u16::from_ne_bytes([a, b]), count),
                [a, b, c, d] => cuMemsetD32_v2(to, u32::from_ne_bytes([a, b, c, d]), count),
                _ => CUresult::CUDA_ERROR_NOT_SUPPORTED,
            }
        });
        done.map_err(|failure| {
            fault(format!("`gpu.memset` of {count} elements failed: {failure}."))
        })
    }

    #[expect(clippy::not_unsafe_ptr_arg_deref, reason = "the program vouches for its arguments")]
    fn launch(
        &mut self,
        kernel: usize,
        launch: &mut Launch,
        parameters: *mut *mut c_void,
        _watch: bool,
    ) -> Result<Duration, Diagnostic> {
        let (name, shared, most) = (&launch.kernel, launch.shared_bytes, self.card.shared_bytes);
        if shared > most {
            return Err(fault(format!(
                "`{name}` is launched with {shared} bytes of shared memory, and {} has {most} for \
                 a block.",
                self.card.name
            )));
        }
        let (kernel, [start, end]) = (kernel as CUfunction, self.events);
        let [[x, y, z], [i, j, k]] = [launch.grid, launch.block].map(|it| it.map(|n| n as u32));
        // SAFETY: the program's own launch, between two of our events.
        let milliseconds = self.enter(|| unsafe {
            // Without this a block gets 48 KiB in all.
            if shared > 0 {
                let dynamic = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
                check(cuFuncSetAttribute(kernel, dynamic, shared as i32))?;
            }
            let (shared, stream) = (shared as u32, DEFAULT_STREAM);
            check(cuEventRecord(start, stream))?;
            check(cuLaunchKernel(
                kernel,
                x,
                y,
                z,
                i,
                j,
                k,
                shared,
                stream,
                parameters,
                null_mut(),
            ))?;
            check(cuEventRecord(end, stream))?;
            // This also brings out what the kernel printed, and any fault.
            check(cuCtxSynchronize())?;
            fetch(|milliseconds| cuEventElapsedTime(milliseconds, start, end))
        });
        let milliseconds = milliseconds.map_err(|failure| {
            let size = format!("({x}, {y}, {z}) blocks of ({i}, {j}, {k}) threads");
            fault(format!("`{name}` failed on {size}: {failure}."))
        })?;
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }
}
