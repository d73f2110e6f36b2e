//! Until 2020, affine maps and sets had no keyword, and a map looked like a function's type.

use super::answers::{holds, is_number};
use crate::tokens::{Tokens, items};
use crate::upgrade::scope::Scope;
use std::collections::HashSet;

fn is_type(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let width = ["i", "si", "ui", "f", "bf", "tf"].iter().find_map(|kind| word.strip_prefix(kind));
    let is_sized = width.is_some_and(|width| width.starts_with(|c| ('1'..='9').contains(&c)));
    is_sized || matches!(&*word, "index" | "none" | "elem_type" | "output_type")
}

/// Takes the dimensions, the symbols and the expressions.
pub fn is_affine(a: &[&str], _: &mut Scope<'_>) -> Option<String> {
    let names: HashSet<_> = items(a[0]).into_iter().chain(items(a[1])).collect();
    let is_name = |name: &&str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let is_operator =
        |word: &str| "+ - * ( ) , > < = floordiv ceildiv mod".split(' ').any(|it| it == word);
    let words: Vec<_> = Tokens::new(a[2]).texts().collect();
    let is_closed = words.iter().all(|w| names.contains(w) || is_number(w) || is_operator(w));
    let could_be_types = a[1].is_empty() && names.iter().chain(&items(a[2])).all(|it| is_type(it));
    holds(names.iter().all(is_name) && is_closed && !could_be_types)
}
