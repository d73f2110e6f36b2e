//! What a compilation needs besides its request.

use crate::{foreign::Visit, rewrites::Translation};
use bytes::Bytes;
use std::sync::Arc;

#[derive(Clone)]
pub struct Settings {
    /// How many entries a given pipeline may have.
    pub max_passes: usize,
    /// Those of the machine, which a job could not count itself.
    pub cores: usize,
    /// The bitcode of NVIDIA's math library, which a job could not read itself.
    pub libdevice: Option<&'static [u8]>,
    /// What `mlir-pdll` made of the request's patterns, since a job starts no program.
    pub patterns: Option<Translation>,
    /// Likewise, what the request's toolchain made of it.
    pub visit: Option<Arc<Visit>>,
    /// The hex digits of the constants that were lifted out of its source.
    pub weights: Vec<Bytes>,
}
