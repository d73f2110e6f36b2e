//! A GPU that is simulated on the CPU. It runs the kernels' own code with their real grid, and
//! stops at what would fail on a card, or would succeed there only by luck.

#![allow(unsafe_code)]

mod access;
mod current;
mod grid;
mod imports;
mod matrix;
mod memory;
mod meter;
pub mod names;
mod printf;
mod races;
mod threads;
mod transfers;
mod warp;

pub use matrix::knows as is_matrix_instruction;

use super::{DeviceProgram, Gpu, fault};
use crate::{
    jit::{Loaded, unreadable},
    side,
};
use current::{CURRENT, Current};
use itertools::Itertools;
use lowerdeck_api::{Access, Counts, Diagnostic, Launch, Limit, Position, Traffic};
use memory::{Kind, Memory};
use names::MAX_ADDED_BYTES;
use object::{Object, ObjectSymbol};
use races::Clock;
use std::{
    collections::BTreeMap,
    ffi::c_void,
    mem::{take, transmute},
    sync::Arc,
    time::{Duration, Instant},
};
use threads::{Entry, Scheduler};

pub struct Simulator {
    /// Each module's PTX, which is how the host's code names it.
    modules: Vec<(String, Loaded)>,
    memory: Memory,
    /// Where each module has the shared memory that a launch adds.
    added_shared: Vec<usize>,
    scheduler: Scheduler,
    clock: Clock,
    positions: Arc<[Option<Position>]>,
    /// By kernel, line and kind.
    counts: BTreeMap<(String, Option<usize>, Access), Counts>,
}

// SAFETY: its buffers are plain memory, which any thread may free.
unsafe impl Send for Simulator {}

impl Simulator {
    pub fn new(program: &DeviceProgram) -> Result<Self, Diagnostic> {
        let (mut memory, mut added_shared) = (Memory::default(), Vec::new());
        let load = |(ptx, object): (&String, &serde_bytes::ByteBuf)| {
            let loaded = Loaded::new(object, imports::find)?;
            added_shared.push(loaded.find(names::ADDED_SHARED)?);
            let file = object::File::parse(&object[..]).map_err(unreadable)?;
            for symbol in file.symbols() {
                let name = symbol.name().unwrap_or_default();
                let kinds = [(names::SHARED, Kind::Shared), (names::GLOBAL, Kind::Variable)];
                if let Some((_, kind)) = kinds.iter().find(|(prefix, _)| name.starts_with(prefix)) {
                    memory.admit(loaded.find(name)?, symbol.size() as usize, *kind);
                }
            }
            Ok::<_, Diagnostic>((ptx.clone(), loaded))
        };
        let modules = program
            .ptx
            .iter()
            .zip(program.simulation.as_ref().map_err(Diagnostic::clone)?)
            .map(load)
            .try_collect()?;
        let ((scheduler, clock, counts), positions) =
            (Default::default(), program.places[..].into());
        Ok(Self { modules, memory, added_shared, scheduler, clock, positions, counts })
    }

    fn check_range(&self, address: usize, bytes: usize) -> Result<(), Diagnostic> {
        match self.memory.overruns(address, bytes) {
            true => {
                Err(fault(format!("A copy of {bytes} bytes passes the end of a device's buffer.")))
            }
            false => Ok(()),
        }
    }
}

impl Gpu for Simulator {
    fn load(&mut self, ptx: &[u8]) -> Result<usize, Diagnostic> {
        let found = self.modules.iter().position(|(own, _)| own.as_bytes() == ptx);
        found.ok_or_else(|| fault("The program loads a module that cannot be simulated."))
    }

    fn kernel(&mut self, module: usize, name: &str) -> Result<usize, Diagnostic> {
        let (_, loaded) =
            self.modules.get(module).ok_or_else(|| fault("The program has no such module."))?;
        loaded.find(&format!("{}{name}", names::KERNEL))
    }

    fn allocate(&mut self, bytes: usize, _shared: bool) -> Result<usize, Diagnostic> {
        self.memory.allocate(bytes, Kind::Buffer).ok_or_else(|| {
            Diagnostic::over(
                Limit::Memory,
                format!(
                    "The program asked the simulated GPU for {bytes} bytes, and that is over the \
                 memory limit (`--max-memory`)."
                ),
            )
        })
    }

    fn free(&mut self, address: usize) -> Result<(), Diagnostic> {
        let freed = self.memory.release(address).then_some(());
        freed.ok_or_else(|| fault("The program frees memory that the device did not allocate."))
    }

    fn register(&mut self, address: usize, bytes: usize) -> Result<(), Diagnostic> {
        self.memory.admit(address, bytes, Kind::Buffer);
        Ok(())
    }

    fn unregister(&mut self, address: usize) -> Result<(), Diagnostic> {
        self.memory.release(address);
        Ok(())
    }

    fn copy(&mut self, to: usize, from: usize, bytes: usize) -> Result<(), Diagnostic> {
        [to, from].into_iter().try_for_each(|address| self.check_range(address, bytes))?;
        // SAFETY: what else the program points at is the sandbox's concern.
        unsafe { (to as *mut u8).copy_from(from as *const u8, bytes) };
        Ok(())
    }

    fn fill(&mut self, to: usize, element: &[u8], count: usize) -> Result<(), Diagnostic> {
        let bytes = element.len().saturating_mul(count);
        self.check_range(to, bytes)?;
        // SAFETY: as in `copy`.
        let memory = unsafe { std::slice::from_raw_parts_mut(to as *mut u8, bytes) };
        memory.chunks_exact_mut(element.len()).for_each(|it| it.copy_from_slice(element));
        Ok(())
    }

    fn launch(
        &mut self,
        kernel: usize,
        launch: &mut Launch,
        parameters: *mut *mut c_void,
        watch: bool,
    ) -> Result<Duration, Diagnostic> {
        let shared = launch.shared_bytes as usize;
        if shared > MAX_ADDED_BYTES {
            return Err(fault(format!(
                "`{}` is launched with {shared} bytes of shared memory, and no card has over \
                 {MAX_ADDED_BYTES}.",
                launch.kernel
            )));
        }
        self.added_shared.iter().for_each(|&at| self.memory.admit(at, shared, Kind::Shared));
        // SAFETY: the handle is from `kernel`.
        let entry = unsafe { transmute::<usize, Entry>(kernel) };
        let start = Instant::now();
        CURRENT.set(Current {
            memory: take(&mut self.memory),
            clock: take(&mut self.clock),
            positions: Arc::clone(&self.positions),
            grid: launch.grid,
            block: launch.block,
            is_watched: watch,
            ..Current::default()
        });
        let ran = side::as_device(|| self.scheduler.run(entry, parameters));
        let mut ended = CURRENT.take();
        ran.map_err(|what| {
            let message = format!("In `{}`, {} {what}.", launch.kernel, ended.name(ended.place));
            fault(message).at(ended.position(ended.site.place()))
        })?;
        for (instruction, counts) in take(&mut ended.meter).finish() {
            let line = ended.position(instruction.place).map(|it| it.line);
            *self.counts.entry((launch.kernel.clone(), line, instruction.access)).or_default() +=
                counts;
        }
        (self.memory, self.clock) = (ended.memory, ended.clock);
        if watch {
            launch.writes = self.memory.take_writes();
        }
        Ok(start.elapsed())
    }

    fn take_traffic(&mut self) -> Vec<Traffic> {
        let all = take(&mut self.counts).into_iter().take(Traffic::MAX_LINES);
        all.map(|((kernel, line, access), counts)| Traffic::new(kernel, line, access, counts))
            .collect()
    }
}
