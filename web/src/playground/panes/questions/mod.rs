//! Which pass changed the answer, how small a failure can get, and whether a test passes.

mod bisect;
mod controls;
mod reduce;
mod test;

pub use bisect::{BisectStudy, ChangedAnswer};
pub use controls::progress;
pub use reduce::ReduceStudy;
pub use test::{TestStudy, TestVerdict, make_test};
