//! A function that is copied out of a dump leaves its `#loc` aliases behind.

use super::edits::Edit;
use crate::{has, tokens::Tokens};
use std::collections::HashSet;

pub const NOTE: &str = "The `#loc` aliases that this text uses are not in it, so those locations \
                        are read as `unknown`. They do not change what it computes.";

/// An edit for each use of an alias that nothing defines, inside a `loc(...)`.
pub fn left_behind(code: &str) -> Vec<Edit> {
    if !has(code, "loc(") {
        return Vec::new();
    }
    let tokens = Tokens::new(code);
    let places = 0..tokens.all.len();
    let defined: HashSet<_> =
        places.clone().filter(|&at| tokens.at(at + 1) == "=").map(|at| tokens.at(at)).collect();
    let (mut edits, mut end) = (Vec::new(), 0);
    for at in places {
        let word = tokens.at(at);
        let is_alias = word.starts_with('#') && !word.contains('.');
        if word == "loc" && tokens.at(at + 1) == "(" {
            end = end.max(tokens.after(at + 1));
        } else if at < end && is_alias && !defined.contains(word) {
            edits.push(Edit { old: tokens.bytes(at..at + 1), new: "unknown".into() });
        }
    }
    edits
}
