//! A compiler engineer's questions. `docs/reference/debugging.md` has the methods.

mod attempt;
mod bisect;
mod compare;
mod conclusion;
mod entry;
mod lit;
mod reduce;
mod samples;

pub use bisect::bisect;
pub use compare::compare;
pub use conclusion::{Conclusion, OnHeadway};
pub use lit::{make_test, test};
pub use reduce::reduce;
