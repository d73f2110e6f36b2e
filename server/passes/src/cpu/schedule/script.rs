//! Writes each group's tiles and each op's sizes down, as a script.

use super::{
    groups::{self, Group, Member, takes_parts},
    machine::Machine,
    tiles,
};
use crate::{
    cpu::registers::{PARTS, REGISTERS, Registers, UNROLL, VECTOR_BITS},
    schedule::{
        Size,
        script::{self, Script},
    },
};
use itertools::Itertools;
use lowerdeck_mlir::{Failure, Op, Options, Pass};

pub const PASS: Pass = Pass {
    name: "cpu-schedule",
    summary: "Choose the tiles for threads, caches and registers, and write them as a script",
    options: &[
        VECTOR_BITS,
        REGISTERS,
        ("threads", "2", "How many threads there will be"),
        ("grain", "32768", "The fewest turns that are worth handing to a thread"),
    ],
    run,
};

/// It does not follow the threads, so that a sum has the same bits on any number of them.
const MOST_PARTS: i64 = 16;

const TIDY: &str = r#"
  // Gives each tile temporaries of its own, and drops the ops that the tiles have replaced.
  %functions = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
  transform.apply_patterns to %functions {
    transform.apply_patterns.tensor.fold_tensor_empty
    transform.apply_patterns.memref.resolve_ranked_shaped_type_result_dims
  } {apply_cse} : !op
"#;

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let registers = Registers::read(options, module)?;
    let threads = options.number("threads", 1..=4096, module)? as i64;
    let grain = options.number("grain", 1..=1 << 40, module)? as i64;
    let (machine, mut script) = (Machine { registers, threads, grain }, Script::default());
    for group in groups::of(module, machine) {
        schedule(&mut script, &group, machine);
    }
    script.put_in(module)
}

fn schedule(script: &mut Script, group: &Group, machine: Machine) {
    let tiles = tiles::sizes(group, machine);
    let cuts = tiles.into_iter().enumerate().filter(|&(at, tile)| tile < group.size(at));
    let cuts = cuts.collect_vec();
    let members = group.members.iter().map(|it| (name(it), inner_sizes(it, machine)));
    let members = members.filter(|(_, sizes)| !cuts.is_empty() || !sizes.is_empty()).collect_vec();
    if members.is_empty() {
        return;
    }
    script.heading(&members.iter().rev().map(|it| &it.0).join(", "));
    members.iter().rev().for_each(|(name, sizes)| script.annotate(name, sizes));
    if !cuts.is_empty() {
        tile(script, group, &cuts);
    }
}

fn tile(script: &mut Script, group: &Group, cuts: &[(usize, i64)]) {
    let (root, name) = (group.root(), name(group.root()));
    let mut sizes = vec!["0".to_owned(); root.linear.space.loops.len()];
    for &(at, tile) in cuts {
        let at = root.loops[at];
        let meaning = format!("turns of loop {at} that a thread takes at a time");
        sizes[at] = script.size(format!("{name}.tile{at}"), tile, &meaning);
    }
    let (sizes, types) = (sizes.join(", "), ", !size".repeat(cuts.len()));
    script.step(&format!(
        "%{name}.tile, %{name}.loop = transform.structured.tile_using_forall %{name}\n      \
             tile_sizes [{sizes}] : (!op{types}) -> (!op, !op)"
    ));
    let mut last = name;
    for member in &group.members[1..] {
        let name = self::name(member);
        script.step(&format!(
            "%{name}.tile, %{name}.loop = transform.structured.fuse_into_containing_op\n      \
                 %{name} into %{last}.loop : (!op, !op) -> (!op, !op)"
        ));
        // Each use has been given a copy.
        if member.linear.op.result().users().len() > 1 {
            script.step(&format!("transform.apply_cse to %{name}.loop : !op"));
        }
        last = name;
    }
    script.ending = TIDY;
}

fn name(member: &Member) -> String {
    script::name(member.linear.op)
}

fn inner_sizes(
    Member { linear, contraction, .. }: &Member,
    Machine { registers, grain, .. }: Machine,
) -> Vec<(Size, i64)> {
    let mut sizes = match contraction {
        Some(contraction) => registers.for_contraction(linear, contraction).to_vec(),
        None if linear.filling().is_some() || linear.space.work() < grain => Vec::new(),
        None => vec![(UNROLL, registers.unroll(linear))],
    };
    let parts = (linear.space.work() / grain).min(MOST_PARTS);
    sizes.extend(takes_parts(linear, grain).then_some((PARTS, parts)));
    sizes
}
