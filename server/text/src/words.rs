//! Pieces of messages.

use itertools::Itertools;
use regex::Regex;
use std::fmt::Display;

/// A pattern of our own.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// `a, b and c`
pub fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items = items.into_iter().map(|item| item.to_string()).collect_vec();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// " Did you mean `a` or `b`?", or nothing if no name is near.
pub fn did_you_mean<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> String {
    // No name is this long, and the distance takes quadratic time.
    let wrong = wrong.chars().take(100).collect::<String>().to_lowercase();
    let scored = names.map(|name| {
        let lower = name.to_lowercase();
        let spelling = strsim::normalized_damerau_levenshtein(&wrong, &lower);
        let part_of = wrong.len() >= 3 && lower.contains(&wrong);
        (if part_of { spelling.max(0.6) + spelling / 10.0 } else { spelling }, name)
    });
    let near = scored.filter(|&(score, _)| score >= 0.5).sorted_by(|a, b| b.0.total_cmp(&a.0));
    let near = near.take(3).map(|(_, name)| format!("`{name}`")).collect_vec();
    if near.is_empty() { String::new() } else { format!(" Did you mean {}?", list(near, "or")) }
}
