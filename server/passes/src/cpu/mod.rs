//! The passes that give loops a CPU's vectors and threads.

pub mod threads;
pub mod tile;
pub mod vectorize;
