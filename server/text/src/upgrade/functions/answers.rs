//! What the functions of several files answer with.

use crate::upgrade::scope::Scope;

/// The answer of a condition.
pub fn holds(condition: bool) -> Option<String> {
    condition.then(String::new)
}

pub fn is_number(text: &str) -> bool {
    text.trim_start_matches('-').parse::<u64>().is_ok()
}

pub fn index(number: &str, scope: &mut Scope<'_>) -> String {
    scope.add(&format!("arith.constant {number} : index"))
}
