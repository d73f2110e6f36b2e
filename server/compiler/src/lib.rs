//! Turns a request into steps, and into a program that can run. `session` is the way of one.
//!
//! A user's mistake is a diagnostic, never a panic. MLIR may crash or hang on any input, so
//! [`compile`], [`inquire`] and [`Twin::build`] belong in a job process. The rest is safe anywhere.

#![forbid(unsafe_code)]

mod assistant;
mod backend;
mod census;
mod event;
mod foreign;
mod inquiry;
mod leftovers;
mod lowering;
mod outcome;
mod planner;
mod profile;
mod provenance;
mod rehearsal;
mod replay;
mod report;
mod rewrites;
mod rule;
mod session;
mod settings;
mod signatures;
mod source;
mod task;
mod toolchain;
mod trial;
mod twin;
mod weights;
mod work;

pub use assistant::{Advice, Tried};
pub use backend::instruction;
pub use event::Event;
pub use foreign::{Errand, Printed, ToolPass, Visit, toolchain_of};
pub use inquiry::{Answer, Inquiry, inquire};
pub use lowerdeck_mlir::upstream::ops_with;
pub use outcome::{Outcome, Stop};
pub use provenance::Lineage;
pub use rehearsal::{Rehearsal, needs_rehearsal};
pub use rewrites::{PATTERNS_FILE, Translation, pdll_input};
pub use session::compile;
pub use settings::Settings;
pub use task::{errand, read_pipeline, source_step};
pub use toolchain::{describe_options, explanations, initialize, pass_summaries};
pub use twin::Twin;
pub use weights::lift as lift_weights;
