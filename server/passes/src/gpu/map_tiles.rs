//! Maps the loops that `gpu-tile` made. Upstream's `gpu-map-parallel-loops` would take every loop,
//! also one that prints on the host or that a kernel holds.

use super::{placement::dim_map, tile::LEVEL};
use itertools::Itertools;
use lowerdeck_mlir::{Failure, Op, Options, Pass, array_attr};

pub const PASS: Pass = Pass {
    name: "gpu-map-tiles",
    summary: "Give the loop over tiles to the grid's blocks, and the loop in it to their threads",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for parallel in module.find_all("scf.parallel") {
        let processor = match parallel.text_attribute(LEVEL).as_deref() {
            Some("blocks") => "block",
            Some("threads") => "thread",
            _ => continue,
        };
        // Threads that differ in x are neighbours in a warp, so x takes the last index.
        let axes = ["x", "y", "z"].into_iter().take(parallel.body().arguments().len()).rev();
        let maps = axes.map(|axis| dim_map(&format!("{processor}_{axis}")));
        parallel.set_attribute("mapping", array_attr(&maps.collect_vec()));
        parallel.remove_attribute(LEVEL);
    }
    Ok(())
}
