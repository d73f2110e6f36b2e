//! The passes that give loops a CPU's vectors and threads.

pub mod halves;
pub mod loops;
mod registers;
pub mod schedule;
pub mod threads;
pub mod tile;
pub mod vectorize;
mod widen;
