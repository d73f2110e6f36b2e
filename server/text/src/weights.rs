//! A model's large constants. They travel beside its text, which is copied and scanned many times.

use crate::{has, words::regex};
use std::ops::Range;

/// With a number after it, the resource that stands in a constant's place.
pub const NAME: &str = "lowerdeck_weight_";

const LONG: usize = 4 << 10;
/// Less than this in all is not worth lifting.
const HEAVY: usize = 1 << 20;

/// Whether a text holds so much in constants that its steps should leave those out. MLIR prints a
/// large constant on one line.
pub fn has_weights(text: &str) -> bool {
    let is_data = |line: &&str| line.len() > 1 << 10 && (has(line, "dense<") || has(line, ": \""));
    has(text, NAME) || text.lines().filter(is_data).map(str::len).sum::<usize>() > 64 << 10
}

/// What follows `"0x` in each long string that begins so.
fn long_strings(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memmem::find_iter(text.as_bytes(), "\"0x").filter_map(move |at| {
        let length = memchr::memchr3(b'"', b'\n', b' ', &text.as_bytes()[at + 3..])?;
        (length > LONG).then_some(at + 3..at + 3 + length)
    })
}

/// The pieces of a text that lie outside those strings, each with its offset.
pub(crate) fn pieces_around(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    long_strings(text).chain(std::iter::once(text.len()..text.len())).map(move |string| {
        let from = std::mem::replace(&mut start, string.end);
        (from, &text[from..string.start])
    })
}

/// The text with a resource for each long `dense<"0x...">`, and the digits of those. Its lines keep
/// their numbers.
pub fn lift(text: &str) -> Option<(String, Vec<&str>)> {
    const OPEN: &str = "dense<\"0x";
    const CLOSE: &str = "\">";
    (text.len() > HEAVY && !has(text, NAME)).then_some(())?;
    let (mut light, mut weights, mut copied) = (String::new(), Vec::new(), 0);
    for digits in long_strings(text) {
        let before = text[copied..digits.start].strip_suffix(OPEN);
        if let Some(before) = before.filter(|_| text[digits.end..].starts_with(CLOSE)) {
            light += &format!("{before}dense_resource<{NAME}{}>", weights.len());
            copied = digits.end + CLOSE.len();
            weights.push(&text[digits]);
        }
    }
    let is_heavy = weights.iter().map(|it| it.len()).sum::<usize>() > HEAVY;
    is_heavy.then(|| (light + &text[copied..], weights))
}

/// Undoes [`lift`].
pub fn restore(light: &str, weights: &[impl AsRef<[u8]>]) -> String {
    let spell = |found: &regex::Captures<'_>| {
        let digits = found[1].parse().ok().and_then(|at: usize| weights.get(at));
        let digits = digits.map(|it| String::from_utf8_lossy(it.as_ref()));
        digits.map_or(found[0].to_owned(), |it| format!("dense<\"0x{it}\">"))
    };
    regex(&format!(r"dense_resource<{NAME}(\d+)>")).replace_all(light, spell).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn restoring_undoes_lifting() {
        let (mut random, mut lifted) = (fastrand::Rng::with_seed(1), 0);
        let long = "A1".repeat(HEAVY / 3);
        let whole = format!("dense<\"0x{long}\">");
        let parts = ["dense<", "\"0x", "\">", "\"", "\n", " é ", &long, &whole, &whole];
        for _ in 0..200 {
            let text: String = (0..10).map(|_| random.choice(parts).unwrap()).collect();
            assert!(pieces_around(&text).all(|(at, piece)| text[at..].starts_with(piece)));
            if let Some((light, weights)) = lift(&text) {
                assert!(restore(&light, &weights) == text);
                assert_eq!(light.lines().count(), text.lines().count());
                lifted += 1;
            }
        }
        assert!(lifted > 50);
    }
}
