//! The built-in templates, as `GET /api/v1/kernels` lists them.

use crate::ElemType;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct KernelList {
    pub kernels: Vec<Kernel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Kernel {
    /// `add_v2`
    pub name: String,
    /// `tf.AddV2`
    pub op: String,
    /// The template's text.
    pub source: String,
    pub types: Vec<TypePair>,
    pub tile_size: Vec<u64>,
    pub unroll_factors: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TypePair {
    pub elem_type: ElemType,
    pub output_type: ElemType,
}
