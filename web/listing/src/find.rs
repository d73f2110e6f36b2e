//! Where a text stands in a listing.

use crate::Place;

/// With `whole`, `arith.add` is not found in `arith.addf`, nor is `addf`. The server, which
/// searches all steps, has the same rule.
pub fn find<'a>(text: &'a str, sought: &'a str, whole: bool) -> impl Iterator<Item = Place> + 'a {
    let is_word = |c: char| c.is_alphanumeric() || "_.$".contains(c);
    let lines = text.lines().zip(1..).take_while(|_| !sought.is_empty());
    lines.flat_map(move |(text, line)| {
        let found = text.match_indices(sought).map(|(at, _)| at..at + sought.len());
        let stands_alone = move |bytes: &std::ops::Range<usize>| {
            let joins_before =
                sought.starts_with(is_word) && text[..bytes.start].ends_with(is_word);
            let joins_after = sought.ends_with(is_word) && text[bytes.end..].starts_with(is_word);
            !(whole && (joins_before || joins_after))
        };
        found.filter(stands_alone).map(move |bytes| Place { line, bytes })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_of_words_count_unless_whole_ones_are_asked_for() {
        let text = "arith.addf %1\nlinalg.add %10";
        let lines = |sought, whole| find(text, sought, whole).map(|it| it.line).collect::<Vec<_>>();
        assert_eq!(lines("add", false), [1, 2]);
        assert_eq!(lines("add", true), []);
        assert_eq!(lines("linalg.add", true), [2]);
        assert_eq!(lines("%1", true), [1]);
        assert_eq!(lines("", false), []);
    }
}
