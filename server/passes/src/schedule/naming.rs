//! Chooses the ops that get a schedule, and gives each a name for a script to find it by.

use super::{
    copies,
    named::{self, SCHEDULED},
    worth::{self, LEAST_WORK, Worth},
};
use crate::{folds::Contraction, linear::Linear, overlap::Doubts, sharing::Sharing};
use itertools::Itertools;
use lowerdeck_mlir::{Failure, Op, Options, Pass, attr};
use std::collections::{HashMap, HashSet};

pub const PASS: Pass = Pass {
    name: "name-large-ops",
    summary: "Name each op that is large enough for a schedule, and see that its buffers are apart",
    options: &[LEAST_WORK],
    run,
};

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let worth = Worth::new(module, options.number(LEAST_WORK.0, 0..=1 << 62, module)?);
    let sharing = Sharing::of(module);
    copies::expose(module, &sharing, |op, space| worth.is_worth(op, space));
    // A small op on tensors may stand between two large ones that are tiled together.
    let ops = worth.blocks(module).into_iter().flat_map(|block| block.ops());
    let chosen = ops
        .filter_map(worth::open)
        .filter(|it| it.is_on_tensors() || worth.is_worth(it.op, &it.space));
    let doubted = chosen.filter_map(|it| Some((Doubts::of(&it, &sharing)?, it))).collect_vec();

    let taken: HashSet<_> = named::all(module).into_iter().filter_map(named::name_of).collect();
    let mut counts = HashMap::<_, usize>::new();
    for (doubts, linear) in doubted {
        let stem = stem(&linear);
        let count = counts.entry(stem).or_default();
        let mut names = std::iter::repeat_with(|| {
            *count += 1;
            if *count == 1 { stem.to_owned() } else { format!("{stem}_{count}") }
        });
        let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
        named::set_name(doubts.settle(linear.op), &name);
        module.set_attribute(SCHEDULED, attr("unit"));
    }
    Ok(())
}

fn stem(linear: &Linear) -> &'static str {
    match linear.op.name().trim_start_matches("linalg.") {
        "generic" if Contraction::of(linear).is_some() => "contraction",
        "generic" if linear.reduces() => "reduce",
        "generic" => "map",
        name => name,
    }
}
