//! Writes the schedule as a transform script, and puts that in the module.

use super::{
    groups::{self, Group, Member, takes_parts},
    machine::Machine,
    tiles,
};
use crate::cpu::{
    named,
    registers::{PARTS, REGISTERS, Registers, Size, UNROLL, VECTOR_BITS},
};
use itertools::Itertools;
use lowerdeck_mlir::{
    Builder, Failure, Location, Mapping, Module, Op, Options, Pass, Symbols, attr, context,
    string_attr,
};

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

const MAIN: &str = "__transform_main";
/// It does not follow the threads, so that a sum has the same bits on any number of them.
const MOST_PARTS: i64 = 16;

const HEAD: &str = "\
!op = !transform.any_op
!size = !transform.param<i64>

transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
";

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
        script.schedule(&group, machine);
    }
    if script.names.is_empty() {
        return Ok(());
    }
    if Symbols::of(module).get(MAIN).is_some() {
        return Err(Failure::at(module, format!("The module has a script already, `@{MAIN}`.")));
    }
    let text = script.text();
    let parsed = Module::parse(&text, "schedule", None).ok_or_else(|| {
        Failure::at(module, "Each `cpu.name` must be a word that no other op has.")
    })?;
    let b = Builder::at_end(module.body(), module.location());
    let main = b.copy(parsed.root().body().ops()[0], &mut Mapping::default());
    for (size, name) in main.find_all("transform.param.constant").into_iter().zip(&script.names) {
        size.set_attribute("name", string_attr(name));
    }
    main.set_location(Location::name(context(), &text, b.location));
    module.set_attribute("transform.with_named_sequence", attr("unit"));
    Ok(())
}

/// The script that the pass has just made, with its names and its comments. Only a location can
/// hold that without being printed.
pub fn text_in(module: Op) -> Option<String> {
    let at = Some(Symbols::of(module).get(MAIN)?.location()).filter(|at| at.is_name())?;
    Some(at.name_value().as_string_ref().as_str().ok()?.to_owned())
}

#[derive(Default)]
struct Script {
    names: Vec<String>,
    sizes: String,
    steps: String,
    has_tiles: bool,
}

impl Script {
    fn text(&self) -> String {
        let tidy = if self.has_tiles { TIDY } else { "" };
        format!("{HEAD}{}{}{tidy}  transform.yield\n}}\n", self.sizes, self.steps)
    }

    fn size(&mut self, name: String, number: i64, meaning: &str) -> String {
        self.sizes +=
            &format!("  // {meaning}\n  %{name} = transform.param.constant {number} -> !size\n");
        self.names.push(name.clone());
        format!("%{name}")
    }

    fn step(&mut self, text: &str) {
        self.steps += &format!("  {text}\n");
    }

    fn schedule(&mut self, group: &Group, machine: Machine) {
        let tiles = tiles::sizes(group, machine);
        let cuts = tiles.into_iter().enumerate().filter(|&(at, tile)| tile < group.size(at));
        let cuts = cuts.collect_vec();
        let members = group.members.iter().map(|it| (name(it), inner_sizes(it, machine)));
        let members =
            members.filter(|(_, sizes)| !cuts.is_empty() || !sizes.is_empty()).collect_vec();
        if members.is_empty() {
            return;
        }
        self.steps += &format!("\n  // {}\n", members.iter().rev().map(|it| &it.0).join(", "));
        for (name, sizes) in members.iter().rev() {
            self.step(&format!(
                "%{name} = transform.structured.match attributes {{{} = \"{name}\"}} in %root\n      \
                 : (!op) -> !op",
                named::NAME
            ));
            for &(size, number) in sizes {
                let handle = self.size(format!("{name}.{}", size.name), number, size.meaning);
                let attribute = size.attribute();
                self.step(&format!(
                    "transform.annotate %{name} \"{attribute}\" = {handle} : !op, !size"
                ));
            }
        }
        if !cuts.is_empty() {
            self.tile(group, &cuts);
        }
    }

    fn tile(&mut self, group: &Group, cuts: &[(usize, i64)]) {
        let (root, name) = (group.root(), name(group.root()));
        let mut sizes = vec!["0".to_owned(); root.linear.space.loops.len()];
        for &(at, tile) in cuts {
            let at = root.loops[at];
            let meaning = format!("turns of loop {at} that a thread takes at a time");
            sizes[at] = self.size(format!("{name}.tile{at}"), tile, &meaning);
        }
        let (sizes, types) = (sizes.join(", "), ", !size".repeat(cuts.len()));
        self.step(&format!(
            "%{name}.tile, %{name}.loop = transform.structured.tile_using_forall %{name}\n      \
             tile_sizes [{sizes}] : (!op{types}) -> (!op, !op)"
        ));
        let mut last = name;
        for member in &group.members[1..] {
            let name = self::name(member);
            self.step(&format!(
                "%{name}.tile, %{name}.loop = transform.structured.fuse_into_containing_op\n      \
                 %{name} into %{last}.loop : (!op, !op) -> (!op, !op)"
            ));
            // Each use has been given a copy.
            if member.linear.op.result().users().len() > 1 {
                self.step(&format!("transform.apply_cse to %{name}.loop : !op"));
            }
            last = name;
        }
        self.has_tiles = true;
    }
}

fn name(member: &Member) -> String {
    let name = named::name_of(member.linear.op).unwrap_or_default();
    // The source may have named the op itself.
    name.replace(|it: char| !it.is_ascii_alphanumeric(), "_")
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
