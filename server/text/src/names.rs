//! Lists of op and pass names, as the tables of rules write them.

/// Patterns are separated by spaces. Each is a name, or a prefix and a `*`.
pub fn matches(patterns: &str, name: &str) -> bool {
    patterns.split(' ').any(|pattern| {
        pattern.strip_suffix('*').map_or(pattern == name, |prefix| name.starts_with(prefix))
    })
}
