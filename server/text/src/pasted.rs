//! Takes off what a text gathers on its way through an issue, a mail or a program's string.

use crate::{has, words::regex};
use regex::Regex;
use std::{ops::Range, sync::LazyLock};

/// A fence of Markdown with its language, or the triple quotes of a Python string.
static FENCE: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"^[ \t>]*(?:(?:```+|~~~+)[ \t]*(?<language>[\w+-]*)",
        r#"|[^/"]*(?:"{3}|'{3})[^"']{0,20})\s*$"#,
    ))
});
static QUOTED: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:[ \t]*>)+"));
static OP: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"^[ \t>]*(?:%[\w$.-]+[^=]*= *"?\w|(?:\w+\.)?func\b.*@|module\b.*\{|"\w+\.\w+"\()"#)
});

/// Spaces stand where the wrapping stood, so that each line and column stays what it was.
pub fn unwrapped(text: String) -> String {
    let has_fences = ["```", "~~~", "\"\"\"", "'''"].iter().any(|it| has(&text, it));
    if !has_fences && !text.trim_start().starts_with(['>', '`']) {
        return text;
    }
    let lines: Vec<_> = text.split('\n').collect();
    let code = code_among(&lines);
    let mut filled = lines[code.clone()].iter().filter(|it| !it.trim().is_empty());
    // MLIR may begin a line with `>` too, and never all of them.
    let is_quoted = filled.clone().all(|it| QUOTED.is_match(it));
    let depth = |line: &str| QUOTED.find(line).map_or(0, |it| it.as_str().matches('>').count());
    let marks = filled.next().filter(|_| is_quoted).map_or(0, |it| depth(it));
    let kept = lines.iter().enumerate().map(|(at, line)| match code.contains(&at) {
        true => line.replacen('>', " ", marks.min(depth(line))),
        false => String::new(),
    });
    let mut kept = itertools::join(kept, "\n");
    // A code span, which has its marks on the lines of the code.
    let (start, span) = (kept.len() - kept.trim_start().len(), kept.trim());
    if span.starts_with('`') && span.ends_with('`') {
        let marks = span.len() - span.trim_start_matches('`').len();
        let inner = " ".repeat(marks) + span.trim_matches('`');
        kept.replace_range(start.., &inner);
    }
    kept
}

/// The lines of the first block of MLIR. A selection may have begun or ended inside it.
fn code_among(lines: &[&str]) -> Range<usize> {
    let fences: Vec<_> = (0..lines.len()).filter(|&at| FENCE.is_match(lines[at])).collect();
    let starts = [0].into_iter().chain(fences.iter().map(|at| at + 1));
    let ends = fences.iter().copied().chain([lines.len()]);
    let pieces: Vec<_> = starts.zip(ends).map(|(start, end)| start..end).collect();
    let is_named = |piece: &&Range<usize>| {
        let fence = piece.start.checked_sub(1).and_then(|at| FENCE.captures(lines[at]));
        let language = fence.and_then(|it| it.name("language"));
        language.is_some_and(|it| it.as_str().eq_ignore_ascii_case("mlir"))
    };
    let has_ops = |piece: &&Range<usize>| lines[(*piece).clone()].iter().any(|it| OP.is_match(it));
    let mut fenced = pieces.iter().skip(1).step_by(2);
    let found = pieces.iter().find(is_named).or_else(|| fenced.find(has_ops));
    let found = found.or_else(|| pieces.iter().find(has_ops));
    found.or(pieces.get(1)).unwrap_or(&pieces[0]).clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODE: &str = "// ``` \"\"\"\nfunc.func @f(%x: tensor<4xf32\n>) {\n\n  return\n}";

    #[test]
    fn the_code_keeps_its_places_in_any_wrapping() {
        let mut random = fastrand::Rng::with_seed(18);
        let fences = [
            ("```mlir", "```"),
            ("Run `mlir-opt`:\n```sh\nmlir-opt a.mlir\n```\non this:\n```", "```\nAny idea?"),
            ("~~~~ MLIR", "~~~~\nIt gives:\n```mlir\nmodule {}\n```"),
            ("source = r\"\"\"", "\"\"\")"),
            ("```", ""),
            ("", "```"),
            ("", ""),
        ];
        for _ in 0..200 {
            let (open, close) = fences[random.usize(..fences.len())];
            let mark = ["", "> ", ">> ", " > > "][random.usize(..4)];
            let text = format!("{open}\n{CODE}\n{close}");
            let text = itertools::join(text.lines().map(|it| format!("{mark}{it}")), "\n");
            let found = unwrapped(text.clone());
            assert!(found.split_whitespace().eq(CODE.split_whitespace()), "{text}\n{found}");
            for (old, new) in text.lines().zip(found.lines()).filter(|it| !it.1.is_empty()) {
                assert!(old.len() == new.len() && old.ends_with(new.trim_start()));
            }
        }
        assert_eq!(unwrapped("``module {}``\n".into()), "  module {}");
    }
}
