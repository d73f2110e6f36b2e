//! The process's one [`Gpu`], and the record of what a program does on it.

use super::{Gpu, fault, pins::Pins};
use crate::{
    Results,
    fault::{Fault, raise},
};
use lowerdeck_api::{Diagnostic, GpuRun, Launch, element_count};
use std::{
    collections::HashMap,
    ffi::c_void,
    mem::take,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

/// CUDA's, for every compute capability since 3.0.
const MAX_GRID: [u64; 3] = [i32::MAX as u64, 65_535, 65_535];
const MAX_BLOCK: [u64; 3] = [1024, 1024, 64];
const MAX_THREADS: u64 = 1024;

const NO_GPU: &str = "The program calls the GPU runtime, but has no kernel that was compiled for \
                      a GPU. Set `target` to `gpu`.";

static INSTALLED: Mutex<Option<Recorder>> = Mutex::new(None);

pub struct Recorder {
    pub gpu: Box<dyn Gpu>,
    pub pins: Pins,
    /// Host code looks a kernel up at each launch.
    handles: HashMap<(usize, String), usize>,
    names: HashMap<usize, String>,
    /// Present during the first call.
    run: Option<GpuRun>,
    in_kernels: Duration,
    in_copies: Duration,
    /// How often, and how many bytes.
    copied: (u64, u64),
}

fn installed() -> MutexGuard<'static, Option<Recorder>> {
    INSTALLED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on the `mgpu*` functions work on this.
pub fn install(gpu: impl Gpu + 'static) {
    *installed() = Some(Recorder {
        gpu: Box::new(gpu),
        pins: Pins::default(),
        handles: HashMap::new(),
        names: HashMap::new(),
        run: Some(GpuRun::default()),
        in_kernels: Duration::ZERO,
        in_copies: Duration::ZERO,
        copied: (0, 0),
    });
}

/// Host code has no way to hear of an error, so one ends the job.
pub fn with<T>(work: impl FnOnce(&mut Recorder) -> Result<T, Diagnostic>) -> T {
    let done = installed().as_mut().ok_or_else(|| fault(NO_GPU)).and_then(work);
    done.unwrap_or_else(|error| raise(Fault::Gpu(error)))
}

/// Ends a call, and gives how long its kernels ran, if there is a GPU.
pub fn take_time() -> Option<Duration> {
    let mut installed = installed();
    let recorder = installed.as_mut()?;
    // The program may have freed that memory, and then the driver has nothing to undo.
    _ = recorder.pins.clear(&mut *recorder.gpu);
    Some(take(&mut recorder.in_kernels))
}

/// What the first call did, which gave these results. Later calls are only timed.
pub fn take_run(results: &Results) -> Option<GpuRun> {
    let mut installed = installed();
    let recorder = installed.as_mut()?;
    let mut run = recorder.run.take()?;
    run.traffic = recorder.gpu.take_traffic();
    (run.copies, run.copied_bytes) = recorder.copied;
    run.copy_nanos = Some(recorder.in_copies.as_nanos() as u64);
    let tensors = results.outputs.iter().chain(results.written.iter().map(|it| &it.tensor));
    for writes in run.launches.iter_mut().flat_map(|launch| &mut launch.writes) {
        let [count] = writes.shape[..] else { continue };
        if let Some(tensor) = tensors.clone().find(|it| element_count(&it.shape) == Some(count)) {
            writes.shape.clone_from(&tensor.shape);
        }
    }
    Some(run)
}

impl Recorder {
    pub fn kernel(&mut self, module: usize, name: String) -> Result<usize, Diagnostic> {
        let key = (module, name);
        if let Some(&handle) = self.handles.get(&key) {
            return Ok(handle);
        }
        let handle = self.gpu.kernel(module, &key.1)?;
        self.names.insert(handle, key.1.clone());
        self.handles.insert(key, handle);
        Ok(handle)
    }

    pub fn copy(&mut self, to: usize, from: usize, bytes: usize) -> Result<(), Diagnostic> {
        let start = Instant::now();
        self.gpu.copy(to, from, bytes)?;
        self.in_copies += start.elapsed();
        self.copied = (self.copied.0 + 1, self.copied.1 + bytes as u64);
        Ok(())
    }

    pub fn launch(
        &mut self,
        kernel: usize,
        [grid, block]: [[i64; 3]; 2],
        shared_bytes: u32,
        parameters: *mut *mut c_void,
    ) -> Result<(), Diagnostic> {
        let name = self
            .names
            .get(&kernel)
            .ok_or_else(|| fault("The program launches what is not a kernel."))?;
        // A loop of no turns becomes such a launch, which CUDA would refuse.
        if grid.contains(&0) || block.contains(&0) {
            return Ok(());
        }
        check_size(grid, block)
            .map_err(|cause| fault(format!("`{name}` is launched with {cause}.")))?;
        let mut launch = Launch {
            kernel: name.clone(),
            grid: grid.map(i64::unsigned_abs),
            block: block.map(i64::unsigned_abs),
            shared_bytes: shared_bytes.into(),
            ..Launch::default()
        };
        let watch = self.run.as_ref().is_some_and(|run| run.launches.len() < GpuRun::MAX_LAUNCHES);
        self.in_kernels += self.gpu.launch(kernel, &mut launch, parameters, watch)?;
        if let Some(run) = &mut self.run {
            run.launched += 1;
            run.launches.extend(watch.then_some(launch));
        }
        Ok(())
    }
}

fn check_size(grid: [i64; 3], block: [i64; 3]) -> Result<(), String> {
    for (sizes, limits, what) in [(grid, MAX_GRID, "blocks"), (block, MAX_BLOCK, "threads")] {
        for ((size, most), axis) in sizes.into_iter().zip(limits).zip(['x', 'y', 'z']) {
            if !u64::try_from(size).is_ok_and(|size| size <= most) {
                return Err(format!("{size} {what} along {axis}, and CUDA allows 1 to {most}"));
            }
        }
    }
    match block.iter().product::<i64>().unsigned_abs() {
        ..=MAX_THREADS => Ok(()),
        threads => Err(format!("{threads} threads in a block, and CUDA allows {MAX_THREADS}")),
    }
}
