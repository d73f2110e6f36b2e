//! What a trace says of a GPU's kernels, and of their launches.

use crate::is_default;
use serde::{Deserialize, Serialize};

/// The device's side of a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DeviceCode {
    /// What the PTX is for: `sm_80`.
    pub arch: String,
    /// As `ptxas` reports them. Empty where it is not installed.
    pub kernels: Vec<KernelResources>,
}

impl DeviceCode {
    pub const DEFAULT_ARCH: &str = "sm_80";
    /// Those to offer. A request may name any other that LLVM knows.
    pub const COMMON_ARCHS: [&str; 8] =
        ["sm_70", "sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_120"];
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct KernelResources {
    pub name: String,
    /// For each thread, as are the stack and the spills.
    pub registers: u64,
    pub stack_bytes: u64,
    pub spill_store_bytes: u64,
    pub spill_load_bytes: u64,
    /// For each block, without what a launch adds.
    pub shared_bytes: u64,
}

/// What a run did on a GPU, real or simulated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GpuRun {
    /// The card's name. A simulation has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub card: Option<String>,
    /// How long a card took over the first call's copies, which `nanos` leaves out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub copy_nanos: Option<u64>,
    /// How many kernels the first call launched.
    pub launched: u64,
    /// The first of those launches.
    pub launches: Vec<Launch>,
    /// How many copies the first call made to, from and on the device, and their bytes.
    #[serde(default)]
    pub copies: u64,
    #[serde(default)]
    pub copied_bytes: u64,
    /// Only a simulation counts this. These are counts, and no times.
    #[serde(default, skip_serializing_if = "is_default")]
    pub traffic: Vec<Traffic>,
}

impl GpuRun {
    pub const MAX_LAUNCHES: usize = 16;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Launch {
    pub kernel: String,
    /// Blocks, along x, y and z.
    pub grid: [u64; 3],
    /// Threads in a block, likewise.
    pub block: [u64; 3],
    /// Shared memory that the launch adds to the kernel's own.
    pub shared_bytes: u64,
    /// The buffers that it wrote. Only a simulation sees that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub writes: Vec<Writes>,
    /// It is known where `ptxas` is installed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub occupancy: Option<Occupancy>,
}

/// Which block and thread wrote each element of a buffer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Writes {
    /// That of the output which the buffer became, if any; else just the number of its elements.
    pub shape: Vec<u64>,
    /// For the first elements, in row-major order: the last block and thread to write it, if one
    /// did. Each is one number, in which x varies fastest.
    pub writers: Vec<Option<[u64; 2]>>,
}

impl Writes {
    pub const MAX_ELEMENTS: usize = 8192;
}

/// How many warps a multiprocessor can hold at once, by CUDA's table of its architecture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Occupancy {
    pub warps: u64,
    pub most_warps: u64,
    /// `threads`, `blocks`, `registers` or `shared memory`.
    pub limited_by: String,
}

impl std::fmt::Display for Occupancy {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { warps, most_warps, limited_by } = self;
        write!(out, "occupancy {warps} of {most_warps} warps, limited by {limited_by}")
    }
}

/// The accesses of one kind that one line makes in one kernel, over all the first call's launches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Traffic {
    pub kernel: String,
    /// Of the source.
    pub line: Option<usize>,
    pub access: Access,
    #[serde(flatten)]
    pub counts: Counts,
    /// Of global memory: `fewest` over `transactions`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub coalescing: Option<f64>,
    /// Of shared memory: `transactions` less `fewest`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bank_conflicts: Option<u64>,
}

impl Traffic {
    pub const MAX_LINES: usize = 4096;

    pub fn new(kernel: String, line: Option<usize>, access: Access, counts: Counts) -> Self {
        let Counts { transactions, fewest, .. } = counts;
        let coalescing = (!access.is_shared()).then(|| fewest as f64 / transactions.max(1) as f64);
        let bank_conflicts = access.is_shared().then(|| transactions - fewest);
        Self { kernel, line, access, counts, coalescing, bank_conflicts }
    }

    /// What a table says of it.
    pub fn quality(&self) -> String {
        match (self.coalescing, self.bank_conflicts.unwrap_or(0)) {
            (Some(share), _) => format!("{:.0}% coalesced", 100.0 * share),
            (None, 0) => "no bank conflicts".into(),
            (None, 1) => "1 bank conflict".into(),
            (None, conflicts) => format!("{conflicts} bank conflicts"),
        }
    }
}

/// An atomic counts as a store.
#[derive(PartialOrd, Ord, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    GlobalLoad,
    GlobalStore,
    SharedLoad,
    SharedStore,
}

impl Access {
    pub fn is_shared(self) -> bool {
        matches!(self, Self::SharedLoad | Self::SharedStore)
    }

    pub fn name(self) -> &'static str {
        ["global load", "global store", "shared load", "shared store"][self as usize]
    }
}

#[derive(Copy, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Counts {
    /// One for each instruction that a warp runs.
    pub requests: u64,
    /// What the threads asked for.
    pub bytes: u64,
    /// Sectors of 32 bytes of global memory, or passes over the banks of shared memory.
    pub transactions: u64,
    /// The fewest transactions that could have served those requests.
    pub fewest: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.requests += other.requests;
        self.bytes += other.bytes;
        self.transactions += other.transactions;
        self.fewest += other.fewest;
    }
}
