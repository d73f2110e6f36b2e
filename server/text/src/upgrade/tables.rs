//! Reads the tables in rules/, and knows the names in them.

use super::pattern::Pattern;
use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

/// In the order in which they apply.
pub const FORMS: [&str; 7] = [
    include_str!("../../rules/types.txt"),
    include_str!("../../rules/core.txt"),
    include_str!("../../rules/linalg.txt"),
    include_str!("../../rules/vector.txt"),
    include_str!("../../rules/tosa.txt"),
    include_str!("../../rules/llvm.txt"),
    include_str!("../../rules/transform.txt"),
];

const NAMES: &str = include_str!("../../rules/names.txt");

const REMOVED: &str = include_str!("../../rules/removed.txt");

const ATTRIBUTES: &str = include_str!("../../rules/attributes.txt");

/// Each entry of a table: a line, and the indented lines under it.
pub fn entries(table: &'static str) -> impl Iterator<Item = &'static str> {
    let starts = table.match_indices('\n').map(|(at, _)| at + 1);
    let starts = starts.filter(|&at| !table[at..].starts_with(' ')).chain([table.len()]);
    let all = starts.scan(0, |start, end| Some(table[std::mem::replace(start, end)..end].trim()));
    all.filter(|entry| !entry.is_empty() && !entry.starts_with("//"))
}

/// What replaced an op or a type that no rule rewrites, as a sentence or two.
pub fn replacement(name: &str) -> Option<String> {
    let mut rows = entries(REMOVED).filter_map(|entry| entry.split_once("=>"));
    let is_named =
        |old: &str| old.strip_suffix('*').map_or(old == name, |old| name.starts_with(old));
    let (_, advice) = rows.find(|(old, _)| old.split_whitespace().any(is_named))?;
    Some(on_one_line(advice))
}

/// As [`replacement`], for an attribute of an op.
pub fn attribute_replacement(op: &str, name: &str) -> Option<String> {
    let rows = entries(ATTRIBUTES).filter_map(|entry| entry.split_once(':'));
    let own = rows.filter(|(dialect, _)| op.split('.').next() == Some(dialect));
    let mut own = own.filter_map(|(_, row)| row.split_once("=>"));
    let (_, advice) = own.find(|(old, _)| old.split_whitespace().any(|old| old == name))?;
    Some(on_one_line(advice))
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An entry of [`FORMS`], in its parts.
pub struct Form {
    pub pattern: &'static str,
    pub is_fragment: bool,
    pub is_view: bool,
    pub conditions: Vec<&'static str>,
    pub result: &'static str,
}

impl Form {
    pub fn read(entry: &'static str) -> Self {
        let is_view = entry.contains(" ~>");
        let sides = entry.split_once(if is_view { " ~>" } else { " =>" });
        let (left, result) = sides.expect("a rule has an arrow");
        let mut clauses = left.split("\n  if ");
        let pattern = clauses.next().unwrap_or_default();
        Self {
            pattern: pattern.trim_start_matches("... "),
            is_fragment: pattern.starts_with("... "),
            is_view,
            conditions: clauses.collect(),
            result: result.trim(),
        }
    }
}

static RENAMED: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let rows = entries(NAMES).filter_map(|entry| entry.split_once("=>"));
    rows.flat_map(|(old, new)| old.split_whitespace().map(|old| (old, new.trim()))).collect()
});

/// Whether a table has something for an op of this name.
pub fn knows_op(name: &str) -> bool {
    static RESPELLED: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let forms = FORMS.into_iter().flat_map(entries).map(Form::read);
        let patterns = forms.filter(|it| !it.is_fragment).map(|it| Pattern::new(it.pattern));
        patterns.flat_map(|pattern| pattern.first_words().into_iter().collect::<Vec<_>>()).collect()
    });
    RENAMED.contains_key(name) || RESPELLED.contains(name)
}

/// Today's name for an op that has only been renamed.
pub fn new_name(old: &str) -> Option<String> {
    let bare = || old.strip_prefix("std.").and_then(|bare| RENAMED.get(bare));
    let short = old.split_once('.').map_or(old, |(_, short)| short);
    Some(RENAMED.get(old).or_else(bare)?.replace('*', short))
}
