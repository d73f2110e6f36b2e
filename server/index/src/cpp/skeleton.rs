//! Strips C++ down to its declarations, line for line, before tree-sitter reads it.
//!
//! Comments, parameters and function bodies are most of the 100 MB of headers, and macros are what
//! the grammar cannot parse. Without them the parse takes a fraction of the time.

use crate::{tablegen::syntax::quoted, text::is_word};

#[derive(Default)]
pub struct Skeleton<'a> {
    pub code: String,
    /// The offset of each, and its text after the `#`.
    pub directives: Vec<(usize, &'a str)>,
}

pub fn skeleton(text: &str) -> Skeleton<'_> {
    let mut out = Skeleton::default();
    let (mut at, mut statement) = (0, 0);
    while at < text.len() {
        let rest = &text[at..];
        let (kept, length) = match rest.as_bytes()[0] {
            b'#' => {
                let length = directive(rest);
                out.directives.push((at, rest[1..length].trim()));
                // `GET_OP_LIST` is a list of names, which is no declaration.
                let is_list = rest.starts_with("#ifdef GET_") && rest[..length].ends_with("_LIST");
                ("", rest.find("#endif").filter(|_| is_list).unwrap_or(length))
            }
            b'/' | b'"' | b'\'' if let Some(length) = opaque(text, at) => {
                (if rest.starts_with('/') { " " } else { "\"\"" }, length)
            }
            b'(' => {
                let length = group(text, at);
                // To an outline, `(*name)(...)` is as good as a function of that name.
                match rest[..length].strip_prefix("(*").and_then(|it| it.strip_suffix(')')) {
                    Some(name) if name.bytes().all(is_word) => {
                        out.code.push(' ');
                        (name, length)
                    }
                    _ => ("()", length),
                }
            }
            b'{' if opens_body(&out.code[statement..]) => {
                // The braces stay on their lines, which gives the function's extent.
                out.code.push('{');
                ("}", group(text, at))
            }
            byte if is_word(byte) => {
                let word = &rest[..rest.bytes().take_while(|&byte| is_word(byte)).count()];
                macro_call(text, at, word, &mut out.code).map_or((word, word.len()), |it| ("", it))
            }
            _ => (&rest[..rest.ceil_char_boundary(1)], rest.ceil_char_boundary(1)),
        };
        if kept != "\n" {
            let breaks = rest.as_bytes()[..length].iter().filter(|&&byte| byte == b'\n').count();
            out.code.extend(std::iter::repeat_n('\n', breaks));
        }
        out.code.push_str(kept);
        if matches!(kept, ";" | "{" | "}") {
            statement = out.code.len();
        }
        at += length;
    }
    out
}

/// The length of a macro, with its arguments, if `word` is one.
fn macro_call(text: &str, at: usize, word: &str, code: &mut String) -> Option<usize> {
    if !word.contains('_') || word.bytes().any(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let after = &text[at + word.len()..];
    if after.starts_with('(') {
        let length = group(text, at + word.len());
        // All the types of MLIR's C API are declared so.
        if word == "DEFINE_C_API_STRUCT" {
            let name = after[1..length].split(',').next().unwrap_or_default().trim();
            code.push_str(&format!("struct {name} {{}}"));
        }
        return Some(word.len() + length);
    }
    after.trim_start().starts_with(char::is_alphabetic).then_some(word.len())
}

/// Whether a `{` after this much of a statement opens a function's body or an initializer.
fn opens_body(statement: &str) -> bool {
    let mut head = statement.trim_end();
    let qualifiers = ["const", "override", "final", "noexcept", "&"];
    while let Some(shorter) = qualifiers.iter().find_map(|word| head.strip_suffix(word)) {
        head = shorter.trim_end();
    }
    let returns = |(_, after): (&str, &str)| after.contains("->");
    head.is_empty() || head.ends_with([')', '=']) || head.rsplit_once(')').is_some_and(returns)
}

/// With the lines that a backslash joins to it.
fn directive(text: &str) -> usize {
    let mut ends = memchr::memchr_iter(b'\n', text.as_bytes());
    ends.find(|&end| !text[..end].ends_with('\\')).unwrap_or(text.len())
}

/// The length of the comment or the literal that starts here, if one does.
pub fn opaque(text: &str, at: usize) -> Option<usize> {
    let (before, rest) = text.split_at(at);
    let through = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
    Some(match rest.as_bytes() {
        [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
        [b'/', b'*', ..] => through("*/"),
        [b'"', ..]
            if before.ends_with('R')
                && let Some((tag, _)) = rest[1..].split_once('(') =>
        {
            through(&format!("){tag}\""))
        }
        // `1'000`
        [b'\'', ..] if before.ends_with(|letter: char| letter.is_ascii_digit()) => return None,
        [b'"' | b'\'', ..] => quoted(rest.as_bytes()),
        _ => return None,
    })
}

/// The length from a `(` or a `{` through its partner.
pub fn group(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let (open, close) = if bytes[start] == b'(' { (b'(', b')') } else { (b'{', b'}') };
    let (mut depth, mut at) = (0, start);
    while at < bytes.len() {
        match bytes[at] {
            b'/' | b'"' | b'\'' => at += opaque(text, at).map_or(0, |length| length - 1),
            byte if byte == open => depth += 1,
            byte if byte == close && depth == 1 => return at + 1 - start,
            byte if byte == close => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    bytes.len() - start
}
