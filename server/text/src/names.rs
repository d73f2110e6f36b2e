//! Lists of op and pass names, as the tables of rules write them.

/// Patterns are separated by spaces. Each is a name, or a prefix and a `*`.
pub fn matches(patterns: &str, name: &str) -> bool {
    patterns.split(' ').any(|pattern| {
        pattern.strip_suffix('*').map_or(pattern == name, |prefix| name.starts_with(prefix))
    })
}

/// As `str::contains`, for a text that may be huge. That one is slow unless it is fully optimized.
pub fn has(text: &str, word: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some()
}
