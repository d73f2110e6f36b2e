//! How fast a function runs: beside a copy of as many bytes, and under each tiling.

mod large_inputs;
mod rates;
mod sweep;
mod timed;

pub use large_inputs::made_up;
pub use large_inputs::texts_of;
pub use rates::{copy_rate, speed};
pub use sweep::Sweeper;
pub use timed::Timed;
