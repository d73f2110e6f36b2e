//! The changes that the assistant makes to a pipeline, and how it tells of them.

use lowerdeck_text::{pipeline::Entry, words};
use std::ops::Range;

/// Past this, a list of passes is given by its length.
const MAX_LISTED: usize = 6;

/// Each names the pass that stands at the place, if that is not the end.
#[derive(Clone)]
pub enum Edit {
    Add { passes: Vec<Entry>, before: Option<String> },
    Move { pass: String, side: &'static str, of: String },
    Replace { old: Vec<Entry>, new: Vec<Entry> },
}

/// An edit, with the pipeline that it gives.
pub struct Proposal {
    pub edit: Edit,
    pub entries: Vec<Entry>,
}

impl Proposal {
    pub fn add(entries: &[Entry], at: usize, passes: &[Entry]) -> Self {
        let before = entries.get(at).map(|entry| entry.name.clone());
        let edit = Edit::Add { passes: passes.to_vec(), before };
        Self { edit, entries: [&entries[..at], passes, &entries[at..]].concat() }
    }

    pub fn replace(entries: &[Entry], range: Range<usize>, new: &[Entry]) -> Self {
        let edit = Edit::Replace { old: entries[range.clone()].to_vec(), new: new.to_vec() };
        Self { edit, entries: [&entries[..range.start], new, &entries[range.end..]].concat() }
    }

    /// The entry at `from` ends up at `to`.
    pub fn shift(entries: &[Entry], from: usize, to: usize) -> Self {
        let side = if to > from { "after" } else { "before" };
        let edit =
            Edit::Move { pass: entries[from].name.clone(), side, of: entries[to].name.clone() };
        let mut entries = entries.to_vec();
        let moved = entries.remove(from);
        entries.insert(to, moved);
        Self { edit, entries }
    }
}

fn listed(passes: &[Entry]) -> String {
    match passes {
        [first, ..] if passes.len() > MAX_LISTED => {
            format!("`{first}` and the {} passes after it", passes.len() - 1)
        }
        _ => words::list(passes.iter().map(|pass| format!("`{pass}`")), "and"),
    }
}

fn counted(passes: &[Entry]) -> String {
    match passes {
        [pass] => pass.name.clone(),
        _ => format!("{} passes", passes.len()),
    }
}

impl Edit {
    /// To go in a sentence.
    pub fn clause(&self) -> String {
        match self {
            Self::Add { passes, before: None } => format!("add {} at the end", listed(passes)),
            Self::Add { passes, before: Some(next) } => {
                format!("add {} before `{next}`", listed(passes))
            }
            Self::Move { pass, side, of } => format!("move `{pass}` {side} `{of}`"),
            Self::Replace { old, new } if new.is_empty() => format!("remove {}", listed(old)),
            Self::Replace { old, new } => format!("replace {} with {}", listed(old), listed(new)),
        }
    }

    /// To go on a button.
    pub fn label(&self) -> String {
        match self {
            Self::Add { passes, .. } => format!("Add {}", counted(passes)),
            Self::Move { pass, side, of } => format!("Move {pass} {side} {of}"),
            Self::Replace { old, new } if new.is_empty() => format!("Remove {}", counted(old)),
            Self::Replace { old, new } => match (&old[..], &new[..]) {
                ([old], [new]) if old.name == new.name && old.path != new.path => {
                    format!("Nest {} where it belongs", new.name)
                }
                ([old], [new]) if old.name == new.name => {
                    format!("Change the options of {}", new.name)
                }
                _ => format!("Replace {} with {}", counted(old), counted(new)),
            },
        }
    }
}
