//! How much a run did, what the machine could do, and where the time went.

use crate::{ElemType, is_default};
use serde::{Deserialize, Serialize};

/// What one call does, counted from its source, and the rates at its median time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Work {
    /// Absent if the count depends on what the program computes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flops: Option<u64>,
    /// `f64` if any of them is on doubles, and else `f32`.
    pub dtype: ElemType,
    /// Of its inputs, and of what it returns or writes.
    pub bytes: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gigaflops: Option<f64>,
    pub gigabytes_per_second: f64,
}

/// `GET /api/v1/roofline`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Roofline {
    pub threads: u32,
    /// With nothing but fused multiply-adds, each of which counts as two.
    pub flops_per_second: Peaks,
    /// Of a copy, from the smallest to the largest.
    pub bandwidths: Vec<Bandwidth>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Peaks {
    pub f32: f64,
    pub f64: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Bandwidth {
    /// Read plus written.
    pub bytes: u64,
    pub bytes_per_second: f64,
}

impl Roofline {
    /// The most flops and bytes a second for such work. Less data fits in a quicker cache.
    pub fn roofs(&self, work: &Work) -> [f64; 2] {
        let Peaks { f32, f64 } = self.flops_per_second;
        let fitting =
            self.bandwidths.iter().find(|it| work.bytes <= it.bytes).or(self.bandwidths.last());
        [
            if work.dtype == ElemType::F64 { f64 } else { f32 },
            fitting.map_or(0.0, |it| it.bytes_per_second),
        ]
    }
}

/// Where the calling thread was found, a few thousand times a second.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Profile {
    pub samples: u32,
    /// The share of them in a library, or waiting for the other threads.
    pub elsewhere: f64,
    /// By rising line. One with no sample is left out.
    pub source: Vec<LineShare>,
    /// Likewise, of the last step.
    pub assembly: Vec<LineShare>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hottest_loop: Option<HotLoop>,
    /// On its way from the job: each place in the code that was found, and how often.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub offsets: Vec<(u32, u32)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LineShare {
    /// From 1.
    pub line: usize,
    /// Of all the samples, from 0 to 1.
    pub share: f64,
}

/// The innermost loop of the assembly with the most samples.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct HotLoop {
    pub first_line: usize,
    pub last_line: usize,
    pub share: f64,
    pub instructions: usize,
    /// For one turn with all its data in the first cache, by `llvm-mca`'s model of the CPU.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cycles: Option<f64>,
    /// What that finds to hold the loop back, or why it could not be asked.
    pub bottleneck: String,
}
