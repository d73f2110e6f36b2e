//! Outlining gives a kernel its own copy of each global that it names, so neither the host nor the
//! kernel would see what the other wrote. Named outside the launch, it is a buffer like any other.

use super::placement;
use lowerdeck_mlir::{Builder, Failure, Mapping, Op, Options, Pass, TypeExt, Value};

pub const PASS: Pass = Pass {
    name: "gpu-pass-globals",
    summary: "Make each global variable that a launch uses one of the buffers that it is given",
    options: &[],
    run,
};

/// Whether a global is a variable of the host. Shared memory and its like are the device's own.
fn is_hosts(global: Value) -> bool {
    global.r#type().memory_space().is_none() && !placement::is_constant(global)
}

/// Whether an op, or a function that it calls, names one.
pub fn uses_variables(op: Op) -> bool {
    let code = placement::callees(op).into_iter().chain([op]);
    code.flat_map(|it| it.find_all(placement::GLOBAL)).any(|global| is_hosts(global.result()))
}

/// The function that an op calls, if it must be inlined for its variables and can be.
fn to_inline(call: Op) -> Option<Op> {
    call.callee().filter(|&function| {
        function.blocks().len() == 1
            && uses_variables(function)
            && !placement::callees(function).contains(&function)
    })
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for launch in module.find_all("gpu.launch") {
        // Upstream's inliner leaves a launch alone.
        let next = || launch.walk().into_iter().find_map(|op| Some((op, to_inline(op)?)));
        while let Some((call, function)) = next() {
            let (b, mut mapping) = (Builder::before(call), Mapping::default());
            call.replace(&b.inline(function.body(), &call.operands(), &mut mapping));
        }
        let is_left = |call: &Op| call.callee().is_some_and(uses_variables);
        if let Some(call) = launch.walk().into_iter().find(is_left) {
            let why = "This function uses a global variable, and is recursive or has several \
                       blocks, so the GPU would get a copy of its own. Pass it the variable.";
            return Err(Failure::at(call, why));
        }
        placement::hoist_globals(launch, is_hosts);
    }
    Ok(())
}
