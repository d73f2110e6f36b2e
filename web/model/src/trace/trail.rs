//! Where a chosen op, or a sought text, appears, changes and goes over the steps.

use super::Compiled;
use lowerdeck_api::{Occurrence, RelatedLines};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Appears,
    Changes,
    Goes,
}

impl Turn {
    pub fn name(self) -> &'static str {
        match self {
            Self::Appears => "appears",
            Self::Changes => "changes",
            Self::Goes => "goes",
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Presence {
    /// Of an op's lines, or of a text's matches.
    pub count: usize,
    /// The names of the ops on those lines.
    pub ops: Vec<String>,
    pub turn: Option<Turn>,
}

/// One for each step.
pub type Trail = Arc<[Presence]>;

/// The answer may be of the first steps only, and then so is the trail.
pub fn of_op(compiled: &Compiled, provenance: &[RelatedLines]) -> Trail {
    let steps = provenance.iter().map(|it| (it.lines.len(), it.ops.clone()));
    trail(compiled, steps.collect(), |a, b| (a.count, &a.ops) != (b.count, &b.ops))
}

pub fn of_text(compiled: &Compiled, occurrences: &[Occurrence]) -> Trail {
    let steps = occurrences.iter().map(|it| (it.count, Vec::new()));
    trail(compiled, steps.collect(), |_, _| false)
}

fn trail(
    compiled: &Compiled,
    found: Vec<(usize, Vec<String>)>,
    differ: fn(&Presence, &Presence) -> bool,
) -> Trail {
    let mut before = Presence::default();
    let trail = found.into_iter().enumerate().map(|(step, (count, ops))| {
        if step >= compiled.first() {
            let here = Presence { count, ops, turn: None };
            let turn = match (before.count, here.count) {
                (0, 0) => None,
                (0, _) => Some(Turn::Appears),
                (_, 0) => Some(Turn::Goes),
                _ => differ(&before, &here).then_some(Turn::Changes),
            };
            before = Presence { turn, ..here };
        }
        before.clone()
    });
    trail.collect::<Vec<_>>().into()
}

/// The followed op's name without its dialect: `sqrt`. Among the many ops that one may become,
/// those with this word in their names are the likeliest to do its work.
pub fn mnemonic(trail: &[Presence]) -> Option<String> {
    let ops =
        trail.iter().map(|it| &it.ops).filter(|ops| !ops.is_empty()).min_by_key(|it| it.len());
    Some(ops?[0].rsplit('.').next()?.to_lowercase())
}

/// The ops that the last of these steps brings in, if it brings in any.
pub fn news(trail: &[Presence], mnemonic: &str) -> Option<String> {
    let (Presence { ops, turn, .. }, earlier) = trail.split_last()?;
    let before = earlier.last().map_or(&[][..], |it| &it.ops);
    let mut new: Vec<_> =
        ops.iter().filter(|op| !before.contains(op)).map(String::as_str).collect();
    new.sort_by_key(|op| !op.to_lowercase().contains(mnemonic));
    match new[..] {
        _ if *turn == Some(Turn::Goes) => Some("gone".into()),
        [] => None,
        [_] | [_, _] => Some(new.join(", ")),
        [first, ..] => Some(format!("{first} +{}", new.len() - 1)),
    }
}
