//! The conditions of `REQUIRES:`, `UNSUPPORTED:` and `XFAIL:`.

use super::expected::as_regex;
use crate::words::regex;
use regex::Regex;
use std::{env::consts::ARCH, iter::Peekable, sync::LazyLock};

const PRESENT: &str = "* true shell native system-linux host-supports-jit";
const MAX_WORDS: usize = 200;

static WORD: LazyLock<Regex> =
    LazyLock::new(|| regex(r"&&|\|\||[!()]|(?:\{\{.*?\}\}|[^\s!()&|])+"));

pub fn hold(condition: &str) -> bool {
    any(&mut WORD.find_iter(condition).take(MAX_WORDS).map(|it| it.as_str()).peekable())
}

fn any<'a>(words: &mut Peekable<impl Iterator<Item = &'a str>>) -> bool {
    let (mut some, mut all) = (false, one(words));
    while let Some(operator) = words.next_if(|it| matches!(*it, "&&" | "||")) {
        let next = one(words);
        (some, all) = if operator == "||" { (some || all, next) } else { (some, all && next) };
    }
    some || all
}

fn one<'a>(words: &mut Peekable<impl Iterator<Item = &'a str>>) -> bool {
    match words.next() {
        Some("!") => !one(words),
        Some("(") => (any(words), words.next()).0,
        word => word.is_some_and(is_present),
    }
}

/// Debian builds LLVM with every target, and with no assertions.
fn is_present(feature: &str) -> bool {
    let target = format!("target={ARCH}-pc-linux-gnu");
    let pattern = as_regex(feature).filter(|_| feature.starts_with("target="));
    let pattern = pattern.and_then(|it| Regex::new(&format!("^(?:{it})$")).ok());
    feature.ends_with("-registered-target")
        || PRESENT.split(' ').any(|it| it == feature)
        || pattern.is_some_and(|it| it.is_match(&target))
}

#[cfg(test)]
mod tests {
    #[test]
    fn conditions_are_read_as_lit_reads_them() {
        let mut random = fastrand::Rng::with_seed(3);
        let features = [("shell", true), ("asserts", false), ("target={{.*-linux.*}}", true)];
        for _ in 0..100 {
            let [a, b, c] = [(); 3].map(|()| features[random.usize(..3)]);
            let cases = [
                (format!("{} || {} && !{}", a.0, b.0, c.0), a.1 || b.1 && !c.1),
                (format!("!({} || {}) && {}", a.0, b.0, c.0), !(a.1 || b.1) && c.1),
            ];
            cases.iter().for_each(|(text, is)| assert_eq!(super::hold(text), *is, "{text}"));
        }
    }
}
