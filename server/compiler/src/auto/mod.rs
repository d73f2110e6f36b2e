//! The `auto` pipeline: chooses each pass from the ops that are present at that point.

mod rules;

use crate::{
    census::{self, Census},
    ir::Op,
    kernels,
    pipeline::{self, Entry},
};
use itertools::Itertools;
use lowerdeck_api::Request;
use rules::{For, RULES, Rule};

pub use rules::CLEAN_UP;

/// Two rules that undo each other stop here.
const MAX_USES: usize = 6;

pub struct Planner {
    scope: For,
    /// What each `$name` in the rules stands for.
    values: [(&'static str, String); 4],
    uses: Vec<Uses>,
    running: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    times: usize,
    /// The fewest matching ops seen since the rule last ran. Only new ones are worth another try.
    left: usize,
}

impl Planner {
    pub fn new(request: &Request, census: &Census, vector_bits: u32, shapes: Option<&str>) -> Self {
        let defaults = kernels::default_tiling(census.ops().map(|(name, _)| name));
        let product = |given: &Option<Vec<u64>>, default: &Vec<u64>| {
            let given = given.as_ref().filter(|list| !list.is_empty());
            given.unwrap_or(default).iter().product::<u64>().to_string()
        };
        let broadcast = shapes.map_or("tf-broadcast".into(), |shapes| {
            format!("tf-specialize{{shapes={shapes}}},tf-broadcast,canonicalize")
        });
        let values = [
            ("$broadcast", broadcast),
            ("$tile", product(&request.tile_size, &defaults.tile_size)),
            ("$unroll", product(&request.unroll_factors, &defaults.unroll_factors)),
            ("$bits", vector_bits.to_string()),
        ];
        let scope = if census.has("tf.*") { For::Kernels } else { For::Others };
        Self { scope, values, uses: vec![Uses::default(); RULES.len()], running: None }
    }

    /// The passes to run next on the module that `census` describes, if any would help.
    pub fn next(&mut self, census: &Census) -> Option<Vec<Entry>> {
        let mut chosen = None;
        for (index, (rule, uses)) in RULES.iter().zip(&mut self.uses).enumerate() {
            let count = census.count(rule.when);
            uses.left = if self.running == Some(index) { count } else { uses.left.min(count) };
            let in_scope = [For::Any, self.scope].contains(&rule.scope) && !census.has(rule.unless);
            if chosen.is_none() && in_scope && count > uses.left && uses.times < MAX_USES {
                uses.times += 1;
                chosen = Some(index);
            }
        }
        self.running = chosen;
        let fill = |text: String, (name, value): &(&str, String)| text.replace(name, value);
        let passes = self.values.iter().fold(RULES[chosen?].passes.to_owned(), fill);
        Some(pipeline::parse(&passes).expect("the rules hold valid pipelines"))
    }
}

/// The passes that `auto` would try on an op, for a message about it.
pub fn passes_for(op: Op) -> Option<String> {
    let names = [op.name()].into_iter().chain(census::marks(op)).collect_vec();
    let scope = if op.dialect() == "tf" { For::Kernels } else { For::Others };
    let applies = |rule: &&Rule| {
        [For::Any, scope].contains(&rule.scope)
            && rule.passes != "inline"
            && !census::matches(rule.unless, op.name())
            && names.iter().any(|name| census::matches(rule.when, name))
    };
    Some(RULES.iter().find(applies)?.passes.replace("$broadcast", "tf-broadcast"))
}
