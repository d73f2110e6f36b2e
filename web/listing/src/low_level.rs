//! Colours for LLVM IR and assembly, where a word and its place in the line say enough.

use crate::{Colour, Span, words::words};

const LLVM_TYPES: [&str; 7] = ["void", "ptr", "half", "bfloat", "float", "double", "label"];

pub fn colour_llvm_ir(line: &str) -> Vec<Span> {
    let is_integer = |word: &str| word.strip_prefix('i').is_some_and(|n| n.parse::<u32>().is_ok());
    colour(line, ";", |word, leads| match word {
        _ if LLVM_TYPES.contains(&word) || is_integer(word) => Colour::Type,
        _ if leads && line.starts_with(' ') => Colour::Op,
        "call" => Colour::Op,
        _ => Colour::Keyword,
    })
}

pub fn colour_assembly(line: &str) -> Vec<Span> {
    colour(line, "#", |word, leads| match leads {
        true if word.starts_with('.') => Colour::Keyword,
        true => Colour::Op,
        false => Colour::Symbol,
    })
}

/// `bare` colours a word without a sigil, given whether it is the line's first such word.
fn colour(line: &str, comment: &str, bare: impl Fn(&str, bool) -> Colour) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut leads = true;
    for (range, word) in words(line) {
        if word == comment {
            spans.push(Span { range: range.start..line.len(), colour: Colour::Comment });
            break;
        }
        let colour = match word.as_bytes()[0] {
            _ if range.start == 0 && line[range.end..].starts_with(':') => Colour::Symbol,
            b'%' => Colour::Value,
            b'@' => Colour::Symbol,
            b'!' => Colour::Attribute,
            b'"' => Colour::String,
            b'0'..=b'9' | b'$' => Colour::Number,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' => bare(word, std::mem::take(&mut leads)),
            _ => continue,
        };
        spans.push(Span { range, colour });
    }
    spans
}
