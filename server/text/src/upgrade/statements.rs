//! Cuts a text into ops, block labels and aliases, without knowing any op's grammar.

use super::tables;
use crate::tokens::Tokens;
use std::ops::Range;

/// Stands for the ops of a region in the text of the op that holds them.
pub const BODY: &str = "…";

/// The search for regions recurses.
const MAX_DEPTH: usize = 500;

pub struct Statement<'a> {
    /// The op's name without quotes, or the first token of a label or an alias.
    pub name: &'a str,
    pub parent: Option<usize>,
    pub previous: Option<usize>,
    /// The byte at which its results begin.
    pub start: usize,
    pub results: &'a str,
    /// Its bytes from its name on, less its location and the ops in its regions. The label that
    /// begins a region is part of the op.
    pub pieces: Vec<Range<usize>>,
}

impl Statement<'_> {
    pub fn text(&self, code: &str) -> String {
        let pieces: Vec<_> = self.pieces.iter().map(|piece| &code[piece.clone()]).collect();
        pieces.join(&format!(" {BODY} "))
    }
}

/// In the order of the text.
pub fn statements(code: &str) -> Vec<Statement<'_>> {
    let mut reader = Reader { tokens: Tokens::new(code), found: Vec::new() };
    reader.block(0..reader.tokens.all.len(), None, 0);
    reader.found
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    found: Vec<Statement<'a>>,
}

impl Reader<'_> {
    fn block(
        &mut self,
        Range { mut start, end }: Range<usize>,
        parent: Option<usize>,
        depth: usize,
    ) {
        let mut previous = None;
        while start < end {
            let (own, name) = (self.found.len(), self.after_results(start).unwrap_or(start));
            self.found.push(Statement {
                name: self.tokens.at(name).trim_matches('"'),
                parent,
                previous: previous.replace(own),
                start: self.tokens.all[start].start,
                results: self.tokens.slice(start..name.max(1) - 1),
                pieces: Vec::new(),
            });
            start = self.after_label(start).unwrap_or_else(|| self.after_op(name, end));
            self.cut_regions(own, name..start, depth);
        }
    }

    fn after_op(&self, name: usize, end: usize) -> usize {
        let mut index = self.tokens.after(name);
        while index < end && !self.begins_statement(index) {
            index = self.tokens.after(index);
        }
        index
    }

    fn cut_regions(&mut self, own: usize, Range { start, mut end }: Range<usize>, depth: usize) {
        let (mut piece, mut index) = (start, start + 1);
        while index < end {
            let is_location = self.tokens.at(index) == "loc" && self.tokens.after(index + 1) == end;
            if is_location && self.tokens.at(index - 1) != "=" {
                end = index;
            } else if depth < MAX_DEPTH && self.opens_region(index) {
                let close = self.tokens.after(index) - 1;
                let body = self.after_label(index + 1).unwrap_or(index + 1);
                self.found[own].pieces.push(self.tokens.bytes(piece..body));
                self.block(body..close, Some(own), depth + 1);
                (piece, index) = (close, close);
            }
            index += 1;
        }
        self.found[own].pieces.push(self.tokens.bytes(piece..end));
    }

    fn opens_region(&self, index: usize) -> bool {
        let tokens = &self.tokens;
        if tokens.at(index) != "{" || tokens.after(index) <= index + 2 {
            return false;
        }
        let first = tokens.at(index + 1);
        match tokens.at(index + 2) {
            _ if first.starts_with(['%', '^']) => true,
            "=" | "," => false,
            "}" => ["return", "yield", "terminator"].iter().any(|end| first.ends_with(end)),
            second => is_op_name(first) || (first.starts_with('"') && second == "("),
        }
    }

    fn begins_statement(&self, index: usize) -> bool {
        let (token, before) = (self.tokens.all[index], self.tokens.at(index - 1));
        let next = self.tokens.at(index + 1);
        match token.text.as_bytes()[0] {
            _ if matches!(before, "=" | "," | ":" | "->") => false,
            b'%' => self.after_results(index).is_some(),
            b'^' => token.starts_line && self.after_label(index).is_some(),
            b'#' | b'!' => next == "=",
            b'"' => next == "(" && (token.starts_line || token.text.contains('.')),
            // A bare name may also be a keyword, as in `memref.global constant`.
            _ if next == "{" && !token.text.contains('.') => token.text == "module",
            _ if token.starts_line || before == "}" => is_op_name(token.text),
            _ => token.text == "return" || (token.text.contains('.') && is_op_name(token.text)),
        }
    }

    /// The index of the op's name, if results begin here.
    fn after_results(&self, mut index: usize) -> Option<usize> {
        let tokens = &self.tokens;
        while tokens.at(index).starts_with('%') {
            index += if tokens.at(index + 1) == ":" { 4 } else { 2 };
            match (tokens.at(index - 1), tokens.at(index)) {
                (",", _) => {}
                // The bounds of `affine.for`.
                ("=", "max" | "min" | "affine_map") => break,
                ("=", name) if name.starts_with(|c: char| c.is_alphabetic() || c == '"') => {
                    return Some(index);
                }
                _ => break,
            }
        }
        None
    }

    fn after_label(&self, index: usize) -> Option<usize> {
        let tokens = &self.tokens;
        let colon = if tokens.at(index + 1) == "(" { tokens.after(index + 1) } else { index + 1 };
        (tokens.at(index).starts_with('^') && tokens.at(colon) == ":").then_some(colon + 1)
    }
}

fn is_op_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && (word.contains('.')
            || matches!(word, "module" | "yield" | "sequence")
            || tables::knows_op(word))
}
