//! Runs a program's kernels, on a card or in a simulation.
//!
//! Host code calls MLIR's `mgpu*` functions, which pass the work on to a [`Gpu`].

pub mod cuda;
mod mgpu;
mod pins;
mod record;
mod simulator;

pub(crate) use mgpu::symbols;
pub use record::{install, take_run, take_time};
pub use simulator::{Simulator, is_matrix_instruction, names};

use lowerdeck_api::{Diagnostic, Kind, Launch, Position, Traffic};
use serde::{Deserialize, Serialize};
use std::{ffi::c_void, time::Duration};

/// How the names of libdevice's functions begin.
pub const LIBDEVICE_PREFIX: &str = "__nv_";

/// The device's side of a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeviceProgram {
    /// `sm_80`.
    pub arch: String,
    /// Each module's PTX. The host's object holds the same texts.
    pub ptx: Vec<String>,
    /// For each, an object with the same kernels for this CPU; or why there is none.
    pub simulation: Result<Vec<serde_bytes::ByteBuf>, Diagnostic>,
    /// Where the places that those objects name stand in the source.
    pub places: Vec<Option<Position>>,
}

/// A card or the simulation.
///
/// Work is done in the order of the calls, which every use of streams allows.
pub trait Gpu: Send {
    /// Gives a handle to the module with this PTX.
    fn load(&mut self, ptx: &[u8]) -> Result<usize, Diagnostic>;
    /// Gives a handle to a kernel.
    fn kernel(&mut self, module: usize, name: &str) -> Result<usize, Diagnostic>;
    /// The host can reach `shared` memory too.
    fn allocate(&mut self, bytes: usize, shared: bool) -> Result<usize, Diagnostic>;
    fn free(&mut self, address: usize) -> Result<(), Diagnostic>;
    /// Lets kernels reach this memory of the host, at the same address. It overlaps no other such.
    fn register(&mut self, address: usize, bytes: usize) -> Result<(), Diagnostic>;
    fn unregister(&mut self, address: usize) -> Result<(), Diagnostic>;
    /// Either side may be the host's or the device's.
    fn copy(&mut self, to: usize, from: usize, bytes: usize) -> Result<(), Diagnostic>;
    /// Writes `count` elements, each of which is `element`.
    fn fill(&mut self, to: usize, element: &[u8], count: usize) -> Result<(), Diagnostic>;
    /// Returns when the kernel has ended, with the time that it took. `parameters` points to a
    /// pointer to each argument. A simulation fills in `launch.writes` if `watch` is set.
    fn launch(
        &mut self,
        kernel: usize,
        launch: &mut Launch,
        parameters: *mut *mut c_void,
        watch: bool,
    ) -> Result<Duration, Diagnostic>;
    /// What the launches so far have asked of memory. Only a simulation can tell.
    fn take_traffic(&mut self) -> Vec<Traffic> {
        Vec::new()
    }
}

/// The error of a card or of the simulation.
fn fault(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Kind::GpuFault, message)
}
