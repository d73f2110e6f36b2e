//! Writes each kernel's sizes down, as a script.

use super::plan::Plan;
use crate::{
    linear::Linear,
    schedule::{
        named,
        script::{self, Script},
    },
};
use lowerdeck_mlir::{Failure, Op, Options, Pass};

pub const PASS: Pass = Pass {
    name: "gpu-schedule",
    summary: "Choose the tiles for blocks, warps and threads, and write them as a script",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let mut script = Script::default();
    let open = named::all(module).into_iter().filter(|&op| !named::has_sizes(op));
    for linear in open.filter_map(Linear::of) {
        let Some(plan) = Plan::of(&linear) else { continue };
        let (name, how) = (
            script::name(linear.op),
            match plan {
                Plan::Multiply(_) => {
                    "tiles of both factors in shared memory, and sums in registers"
                }
                Plan::Reduce { .. } => "each thread takes some terms, and they join their totals",
                Plan::Transpose { .. } => {
                    "through shared memory, so that reads and writes both coalesce"
                }
            },
        );
        script.heading(&format!("{name}: {how}"));
        script.annotate(&name, &plan.usual_sizes(&linear));
    }
    script.put_in(module)
}
