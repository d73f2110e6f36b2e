//! Reads the tables in rules/.

use crate::{pattern::Pattern, template::Template};
use std::{collections::HashMap, sync::LazyLock};

/// In the order in which they apply.
const FORMS: [&str; 6] = [
    include_str!("../rules/types.txt"),
    include_str!("../rules/core.txt"),
    include_str!("../rules/linalg.txt"),
    include_str!("../rules/vector.txt"),
    include_str!("../rules/tosa.txt"),
    include_str!("../rules/llvm.txt"),
];
const NAMES: &str = include_str!("../rules/names.txt");
const REMOVED: &str = include_str!("../rules/removed.txt");
const ATTRIBUTES: &str = include_str!("../rules/attributes.txt");

pub static RULES: LazyLock<Rules> = LazyLock::new(Rules::read);

pub struct Rules {
    pub all: Vec<Rule>,
    /// The rules that begin with a token, in order.
    pub by_first_word: HashMap<&'static str, Vec<usize>>,
    names: HashMap<&'static str, &'static str>,
}

pub struct Rule {
    pub pattern: Pattern,
    /// It matches a type or an attribute wherever that stands, and not a whole op.
    pub is_fragment: bool,
    /// It respells an op for the rules after it, and is dropped if none of them applies.
    pub is_view: bool,
    /// Each must have an answer, or must not.
    pub conditions: Vec<(Template, bool)>,
    pub result: Template,
}

/// Each entry of a table: a line, and the indented lines under it.
fn entries(table: &'static str) -> impl Iterator<Item = &'static str> {
    let starts = table.match_indices('\n').map(|(at, _)| at + 1);
    let starts = starts.filter(|&at| !table[at..].starts_with(' ')).chain([table.len()]);
    let all = starts.scan(0, |start, end| Some(table[std::mem::replace(start, end)..end].trim()));
    all.filter(|entry| !entry.is_empty() && !entry.starts_with("//"))
}

impl Rule {
    fn read(entry: &'static str) -> Self {
        let is_view = entry.contains(" ~>");
        let sides = entry.split_once(if is_view { " ~>" } else { " =>" });
        let (left, result) = sides.expect("a rule has an arrow");
        let mut clauses = left.split("\n  if ");
        let pattern = clauses.next().unwrap_or_default();
        let condition = |clause: &'static str| match clause.strip_prefix("not ") {
            Some(clause) => (Template::new(clause), false),
            None => (Template::new(clause), true),
        };
        Self {
            pattern: Pattern::new(pattern.trim_start_matches("... ")),
            is_fragment: pattern.starts_with("... "),
            is_view,
            conditions: clauses.map(condition).collect(),
            result: Template::new(result.trim()),
        }
    }
}

impl Rules {
    fn read() -> Self {
        let all: Vec<_> = FORMS.into_iter().flat_map(entries).map(Rule::read).collect();
        let mut by_first_word = HashMap::<_, Vec<_>>::new();
        for (index, rule) in all.iter().enumerate() {
            for word in rule.pattern.first_words() {
                by_first_word.entry(word).or_default().push(index);
            }
        }
        let rows = entries(NAMES).filter_map(|entry| entry.split_once("=>"));
        let names = rows.flat_map(|(old, new)| old.split_whitespace().map(|old| (old, new.trim())));
        Self { all, by_first_word, names: names.collect() }
    }

    pub fn knows_op(&self, name: &str) -> bool {
        let is_op = |rules: &Vec<usize>| rules.iter().any(|&rule| !self.all[rule].is_fragment);
        self.names.contains_key(name) || self.by_first_word.get(name).is_some_and(is_op)
    }

    /// Today's name for an op that has only been renamed.
    pub fn new_name(&self, old: &str) -> Option<String> {
        let bare = || old.strip_prefix("std.").and_then(|bare| self.names.get(bare));
        let short = old.split_once('.').map_or(old, |(_, short)| short);
        Some(self.names.get(old).or_else(bare)?.replace('*', short))
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{functions, tokens::Tokens};

    /// The names that follow the first argument, in each call of a function.
    fn names_given_to<'a>(function: &str, entry: &'a str) -> Vec<&'a str> {
        let lists =
            entry.split(function).skip(1).map(|call| call.split([';', ')']).nth(1).unwrap());
        lists.flat_map(str::split_whitespace).collect()
    }

    #[test]
    fn no_rule_loses_a_value() {
        for entry in FORMS.into_iter().flat_map(entries) {
            let (left, result) = entry.split_once(" =>").or(entry.split_once(" ~>")).unwrap();
            let holes = |text| {
                let names = str::match_indices(text, ['$', '%', '@', '^']).map(move |(at, _)| {
                    let end = text[at + 1..].find(|c: char| !c.is_alphanumeric() && c != '_');
                    &text[at..end.map_or(text.len(), |end| at + 1 + end)]
                });
                names.collect::<Vec<_>>()
            };
            for hole in holes(left.split("\n  if ").next().unwrap()) {
                assert!(hole.starts_with("$_") || holes(result).contains(&hole), "{hole}: {entry}");
            }
            for name in names_given_to("$without(", entry) {
                assert!(names_given_to("$attr(", entry).contains(&name), "{name}: {entry}");
            }
        }
    }

    /// A slip here would show only when the rule applies.
    #[test]
    fn a_rule_uses_only_its_own_holes() {
        for entry in FORMS.into_iter().flat_map(entries) {
            let ends = ["\n  if ", " =>", " ~>"].into_iter().filter_map(|mark| entry.find(mark));
            let (pattern, rest) = entry.split_at(ends.min().unwrap());
            let holes: Vec<_> =
                Tokens::new(pattern).texts().map(|word| word.trim_end_matches("..")).collect();
            for (at, _) in rest.match_indices(['$', '%', '@', '^']) {
                let after =
                    rest[at + 1..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
                let name = &rest[at..rest.len() - after.len()];
                let is_call = after.starts_with('(') && functions::named(name).is_some();
                assert!(
                    is_call || holes.contains(&name) || ["$op", "@"].contains(&name),
                    "{name} in {entry}"
                );
            }
        }
    }
}
