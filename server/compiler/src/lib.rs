//! Turns a request into steps, and into a program that can run.
//!
//! A user's mistake is a diagnostic, never an `Err`. MLIR may crash or hang on any input, so
//! [`compile`] belongs in a job process; [`kernels`] and [`expand`] are safe anywhere.

mod assistant;
mod auto;
mod bridge;
mod census;
mod checks;
mod codegen;
mod derived;
mod emit;
mod gpu;
pub mod graph;
mod inquiry;
mod ir;
pub mod kernels;
mod llvm;
mod log;
mod lowering;
pub mod own_files;
mod passes;
mod pipeline;
mod provenance;
mod replay;
mod report;
pub mod rewrites;
mod risk;
mod session;
mod signatures;
mod source;
mod trial;
mod words;

pub use assistant::{Advice, Tried};
pub use auto::{Rehearsal, needs_rehearsal};
pub use checks::Twin;
pub use gpu::set_libdevice;
pub use inquiry::{Answer, Inquiry, inquire};
pub use pipeline::{describe_options, explanations, pass_summaries, run_line};
pub use provenance::Lineage;
pub use session::{compile, compile_rehearsed, initialize, limit_passes, source_step};
pub use source::{Placeholders, expand};

use lowerdeck_api::{Diagnostic, Function, Step};
use lowerdeck_runtime::Program;
use serde::{Deserialize, Serialize};

/// The word that ends a pipeline, if that is `auto` or `plain`. It is safe outside a job.
pub fn planning_word(pipeline: &str) -> Option<String> {
    pipeline::read_passes(Some(pipeline))?.1.map(|mode| mode.to_string())
}

/// The version of LLVM and MLIR.
pub fn toolchain() -> String {
    llvm::version()
}

/// LLVM's name for this machine's CPU, and its features.
pub fn host_cpu() -> (String, String) {
    llvm::Cpu::named(None).map(|cpu| (cpu.name, cpu.features)).unwrap_or_default()
}

/// What [`compile`] reports as it goes.
#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    /// The work that starts now, such as a pass's name.
    Begin(String),
    /// The source's functions, and which of them a run calls by default.
    Functions(Vec<Function>, Option<String>),
    /// More entries of the pipeline.
    Passes(Vec<String>),
    /// A step after the source. It has no text if that is the text of the step before.
    Step(Step),
    Diagnostic(Diagnostic),
}

/// What there is to run, or the diagnostics to give to a request that asks for a run.
pub type Outcome = Result<Program, Vec<Diagnostic>>;
