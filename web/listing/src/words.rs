//! Cuts a line of any IR into words, strings and single other characters.

use std::{iter, ops::Range};

/// Each word with its place. Together they are the whole line.
pub fn words(line: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut start = 0;
    iter::from_fn(move || {
        let rest = &line[start..];
        let first = rest.chars().next()?;
        let tail = &rest[first.len_utf8()..];
        let more = match first {
            '"' => string_tail(tail),
            // As in `%c-1`.
            '%' if tail.starts_with(char::is_alphabetic) => {
                let name = tail.find(|c| !is_word(c) && c != '-').unwrap_or(tail.len());
                tail[..name].trim_end_matches('-').len()
            }
            _ if is_word(first) || "%@^!".contains(first) => {
                tail.find(|c| !is_word(c)).unwrap_or(tail.len())
            }
            _ => 0,
        };
        let range = start..start + first.len_utf8() + more;
        start = range.end;
        Some((range.clone(), &line[range]))
    })
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || "_.$".contains(c)
}

fn string_tail(tail: &str) -> usize {
    let mut escaped = false;
    let quote = tail.bytes().position(|byte| {
        let ends = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        ends
    });
    quote.map_or(tail.len(), |at| at + 1)
}
