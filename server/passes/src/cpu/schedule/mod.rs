//! Decides how the large structured ops run, and writes that down as a transform script. The
//! passes of `loops` then carry it out, and decide only what it leaves open.

mod groups;
mod machine;
pub mod script;
mod tiles;
