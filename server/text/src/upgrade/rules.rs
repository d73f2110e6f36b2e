//! The rules that rewrite a form, ready to apply.

use super::{
    pattern::Pattern,
    tables::{FORMS, Form, entries},
    template::Template,
};
use std::{collections::HashMap, sync::LazyLock};

pub static RULES: LazyLock<Rules> = LazyLock::new(Rules::read);

pub struct Rules {
    pub all: Vec<Rule>,
    /// The rules that begin with a token, in order.
    pub by_first_word: HashMap<&'static str, Vec<usize>>,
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

impl Rule {
    fn read(entry: &'static str) -> Self {
        let Form { pattern, is_fragment, is_view, conditions, result } = Form::read(entry);
        let condition = |clause: &'static str| match clause.strip_prefix("not ") {
            Some(clause) => (Template::new(clause), false),
            None => (Template::new(clause), true),
        };
        Self {
            pattern: Pattern::new(pattern),
            is_fragment,
            is_view,
            conditions: conditions.into_iter().map(condition).collect(),
            result: Template::new(result),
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
        Self { all, by_first_word }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{tokens::Tokens, upgrade::functions};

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
                    is_call || holes.contains(&name) || ["$op", "@", "%"].contains(&name),
                    "{name} in {entry}"
                );
            }
        }
    }
}
