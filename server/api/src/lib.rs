//! The types that Lowerdeck's clients and servers exchange. `docs/reference/api.md` describes their JSON.
//!
//! Outside programs depend on every name here: add fields, and never rename or remove one.

#![forbid(unsafe_code)]

pub mod agreement;
pub mod browser;
mod derived;
mod diagnostic;
mod elem_type;
mod element;
mod gpu;
mod inquiry;
mod kernel;
mod kind;
pub mod lesson;
pub mod link;
mod listed;
mod literal;
mod numbers;
mod opt_command;
mod packed;
mod performance;
pub mod question;
mod request;
mod rewrites;
#[cfg(feature = "schema")]
mod schema;
pub mod script;
mod signature;
mod small_floats;
mod step;
mod strings;
pub mod study;
mod summary;
mod tensor;
mod times;
mod toolchain;
mod trace;
pub mod tune;
pub mod workers;

pub use derived::{Derived, DerivedAttribute};
pub use diagnostic::{Diagnostic, Fix, Position, Severity};
pub use elem_type::{ElemType, TypeClass};
pub use element::Element;
pub use gpu::{
    Access, Counts, DeviceCode, GpuRun, KernelResources, Launch, Occupancy, Traffic, Writes,
};
pub use inquiry::{
    Candidate, Candidates, Fold, Folds, Occurrence, Occurrences, PassInfo, PassList, PassOption,
    Provenance, RelatedLines,
};
pub use kernel::{Kernel, KernelList, TypePair};
pub use kind::{Facts, Kind, Limit};
pub use numbers::{Elements, Numbers};
pub use opt_command::{OptCommand, OptFlags};
pub use performance::{Bandwidth, HotLoop, LineShare, Peaks, Profile, Roofline, Work};
pub use request::{Language, PrintOptions, Request, RunRequest, Target};
pub use rewrites::{RewriteLanguage, Rewrites};
pub use signature::{Container, Function, Parameter, ValueType};
pub use small_floats::SmallFloat;
pub use step::{Stage, Step, StepIndex, StepKind};
pub use strings::{Strings, quote};
pub use summary::Summary;
pub use tensor::{Fill, Input, Tensor, element_count};
pub use times::{PassTimes, Times};
pub use toolchain::{Toolchain, ToolchainList};
pub use trace::{
    CLIENT_HEADER, Device, ErrorBody, Nanos, Progress, Run, Status, Trace, WrittenArgument,
};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
