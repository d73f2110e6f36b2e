//! Kernels for the large structured ops. `script` chooses each one's sizes, and `kernels` builds
//! what they say.

mod element;
mod group;
pub mod kernels;
mod multiply;
mod plan;
mod reduce;
pub mod script;
mod transpose;
