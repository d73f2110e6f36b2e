//! Outlining gives a kernel its own copy of each global that it names, so neither the host nor the
//! kernel would see what the other wrote. Named outside the launch, it is a buffer like any other.

use super::placement;
use crate::{
    ir::{Op, TypeExt, Value, ValueLike},
    passes::{Failure, Options, Pass},
};

pub const PASS: Pass = Pass {
    name: "gpu-pass-globals",
    summary: "Make each global variable that a launch uses one of the buffers that it is given",
    options: &[],
    run,
};

/// Whether a global is a variable of the host. Shared memory and its like are the device's own.
pub fn is_hosts(global: Value) -> bool {
    global.r#type().memory_space().is_none() && !placement::is_constant(global)
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for launch in module.find_all("gpu.launch") {
        placement::hoist_globals(launch, is_hosts);
    }
    Ok(())
}
