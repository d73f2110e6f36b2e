//! The order of lowering, for messages and fixes. It is the CPU's, whatever the target.

use super::rules::{self, CLEAN_UP};
use crate::{
    backend, census,
    rule::{For, Rule},
};
use itertools::Itertools;
use lowerdeck_api::Target;
use lowerdeck_mlir::Op;
use lowerdeck_text::{matches, pipeline};
use std::{collections::HashMap, sync::LazyLock};

static RULES: LazyLock<Vec<&Rule>> =
    LazyLock::new(|| rules::table(backend::for_target(Target::Cpu)));

/// The passes that `auto` would give an op to, for a message about it.
pub fn passes_for(op: Op) -> Option<&'static str> {
    Some(RULES.get(rank_of(op))?.ways[0])
}

/// How far down the order of lowering an op is taken.
pub fn rank_of(op: Op) -> usize {
    let names = [op.name()].into_iter().chain(census::marks(op)).collect_vec();
    let scope = if op.dialect() == "tf" { For::Kernels } else { For::Others };
    let applies = |rule: &&Rule| {
        rule.scope.covers(scope)
            && rule.explains()
            && !matches(rule.unless, op.name())
            && names.iter().any(|name| matches(rule.when, name))
    };
    RULES.iter().position(applies).unwrap_or(RULES.len())
}

/// Where a pass stands in the order of lowering, if `auto` knows it.
pub fn rank(pass: &str) -> Option<usize> {
    static RANKS: LazyLock<HashMap<String, usize>> = LazyLock::new(|| {
        // Of a pass's several places, the first counts.
        let rules = RULES.iter().enumerate().rev().filter(|(_, rule)| rule.explains());
        let ranked = rules.flat_map(|(rank, rule)| {
            let entries = pipeline::parse(rule.ways[0]).unwrap_or_default();
            entries.into_iter().map(move |entry| (entry.name, rank))
        });
        ranked.filter(|(name, _)| !CLEAN_UP.split(',').contains(&**name)).collect()
    });
    RANKS.get(pass).copied()
}
