//! Work that is made of several requests. A [`Runner`] carries those out, so nothing here starts
//! a process or touches MLIR.
//!
//! Every "same", "agrees" and "differs" that Lowerdeck says of results comes from [`agreement`].

#![forbid(unsafe_code)]

pub mod agreement;
mod changes;
#[cfg(test)]
mod fake;
mod math_ops;
mod obstacle;
mod offers;
mod plot;
pub mod questions;
mod recovery;
mod roofline;
mod runner;
mod side;
mod speed;
mod subject;
mod template;
mod times;
mod tune;
mod units;

pub use changes::changes;
pub use obstacle::{Obstacle, StudyError};
pub use offers::offers;
pub use plot::plot;
pub use recovery::{agreement_in_full, recover};
pub use roofline::roofline;
pub use runner::{Invoker, Runner};
pub use side::Side;
pub use speed::{Sweeper, Timed, speed};
pub use subject::Subject;
pub use times::times;
pub use tune::Tuner;
pub use units::counted;
