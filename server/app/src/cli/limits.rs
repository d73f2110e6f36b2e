//! The flags for what one job may use.

use clap::{Args, builder::RangedI64ValueParser, value_parser};
use lowerdeck_worker::Limits;
use std::time::Duration;

#[derive(Args, Clone)]
#[command(next_help_heading = "Limits of a job")]
pub struct LimitFlags {
    /// Wall time, to compile and run
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = at_least(1))]
    max_time: u32,
    /// Memory
    #[arg(long, value_name = "MIB", default_value_t = 4096, value_parser = at_least(64))]
    max_memory: u32,
    /// Printed output
    #[arg(long, value_name = "MIB", default_value_t = 4, value_parser = at_least(1))]
    max_output: u32,
    /// The text of all steps
    #[arg(long, value_name = "MIB", default_value_t = 512, value_parser = at_least(1))]
    max_trace: u32,
    /// The size of a source, other than a log
    #[arg(long, value_name = "MIB", default_value_t = 64, value_parser = at_least(1))]
    max_source: u32,
    /// How many brackets a source may have open at once
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = at_least(8))]
    max_nesting: u32,
    /// The passes of a pipeline
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = at_least(1))]
    max_passes: u32,
    /// The size of one input
    #[arg(long, value_name = "MIB", default_value_t = 4096, value_parser = at_least(1))]
    max_tensor: u32,
    /// Let submitted code do all that this user can. Only for a kernel with no Landlock or seccomp
    #[arg(long)]
    unsafe_no_sandbox: bool,
}

fn at_least(least: i64) -> RangedI64ValueParser<u32> {
    value_parser!(u32).range(least..)
}

pub fn bytes(mebibytes: u32) -> u64 {
    u64::from(mebibytes) << 20
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        Limits {
            time: Duration::from_secs(self.max_time.into()),
            memory: bytes(self.max_memory),
            output: bytes(self.max_output),
            trace: bytes(self.max_trace),
            source: bytes(self.max_source),
            nesting: self.max_nesting as usize,
            passes: self.max_passes as usize,
            tensor: bytes(self.max_tensor),
            sandboxed: !self.unsafe_no_sandbox,
        }
    }
}
