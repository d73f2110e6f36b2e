//! Decides how the large structured ops run, and writes that down as a transform script. The
//! passes of `loops` then carry it out, and decide only what it leaves open.

mod copies;
pub mod fuse;
mod groups;
mod machine;
pub mod naming;
pub mod script;
mod tiles;
mod worth;

pub use worth::may_be_worth;
