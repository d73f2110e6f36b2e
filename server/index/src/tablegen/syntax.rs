//! The tokens and the statements of a `.td` file. LLVM gives a record's place, but not its extent.

use crate::text::{Text, is_word};
use std::{ops::Range, sync::Arc};

#[derive(Clone, Copy, PartialEq)]
pub enum Lexeme {
    Comment,
    String,
    /// `[{ ... }]`
    Code,
    Number,
    Word,
    Keyword,
    /// `$name`
    Variable,
    /// `!if`, `#ifndef`
    Operator,
    Punctuation,
}

pub struct Token {
    pub lexeme: Lexeme,
    pub range: Range<usize>,
}

/// A `def`, a `class` or the like.
pub struct Item {
    /// From its keyword to its end.
    pub tokens: Range<usize>,
    /// The keyword, if it has no name.
    pub name: Range<usize>,
    pub line: u32,
    pub end: u32,
    pub depth: u8,
}

pub struct Syntax {
    pub text: Arc<Text>,
    /// Without the comments.
    pub tokens: Vec<Token>,
    pub comments: Vec<Range<usize>>,
    pub items: Vec<Item>,
}

const ITEMS: [&str; 6] = ["def", "defm", "class", "multiclass", "defvar", "deftype"];

#[rustfmt::skip]
const KEYWORDS: [&str; 19] = [
    "assert", "bit", "bits", "code", "dag", "defset", "dump", "else", "false", "field", "foreach",
    "if", "in", "include", "int", "let", "list", "string", "true",
];

impl Syntax {
    pub fn new(text: Arc<Text>) -> Self {
        let mut syntax = Self { text, tokens: Vec::new(), comments: Vec::new(), items: Vec::new() };
        let mut at = 0;
        while let Some(rest) = syntax.text.all.get(at..).map(str::trim_start)
            && !rest.is_empty()
        {
            let (lexeme, length) = first_token(rest);
            let start = syntax.text.all.len() - rest.len();
            at = start + length;
            match lexeme {
                Lexeme::Comment => syntax.comments.push(start..at),
                _ => syntax.tokens.push(Token { lexeme, range: start..at }),
            }
        }
        let mut open: Vec<usize> = Vec::new();
        for first in 0..syntax.tokens.len() {
            // The bound keeps a text of unclosed statements from taking quadratic time.
            open.retain(|&end| end > first);
            if ITEMS.contains(&syntax.spelling(first)) && open.len() < 16 {
                let tokens = syntax.statement(first);
                let named = syntax.tokens.get(first + 1).filter(|it| it.lexeme == Lexeme::Word);
                let line_of = |token: usize| syntax.text.line_at(syntax.tokens[token].range.start);
                let (line, end) = (line_of(first), line_of(tokens.end - 1));
                let name = named.unwrap_or(&syntax.tokens[first]).range.clone();
                let depth = open.len() as u8;
                open.push(tokens.end);
                syntax.items.push(Item { tokens, name, line, end, depth });
            }
        }
        syntax
    }

    /// Empty past either end.
    pub fn spelling(&self, token: usize) -> &str {
        self.tokens.get(token).map_or("", |token| &self.text.all[token.range.clone()])
    }

    /// From a token to its `;`, or to the end of its body.
    pub fn statement(&self, first: usize) -> Range<usize> {
        self.until(first, |spelling| matches!(spelling, ";" | "}"))
    }

    /// A name with its template arguments.
    pub fn instance(&self, first: usize) -> Range<usize> {
        match self.spelling(first + 1) {
            "<" => self.until(first, |spelling| spelling == ">"),
            _ => first..first + 1,
        }
    }

    fn until(&self, first: usize, is_last: impl Fn(&str) -> bool) -> Range<usize> {
        let mut depth = 0;
        let last = (first..self.tokens.len()).find(|&token| {
            let spelling = self.spelling(token);
            depth += nesting(spelling);
            depth < 0 || depth == 0 && is_last(spelling)
        });
        first..last.map_or(self.tokens.len(), |last| last + 1)
    }

    pub fn bytes_of(&self, tokens: &Range<usize>) -> Range<usize> {
        let end = self.tokens.get(tokens.end.wrapping_sub(1)).map_or(0, |last| last.range.end);
        self.tokens.get(tokens.start).map_or(end, |first| first.range.start.min(end))..end
    }

    /// The token around an offset, or else the next one.
    pub fn token_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.range.end <= offset)
    }

    /// The innermost one.
    pub fn item_at(&self, token: usize) -> Option<&Item> {
        let begun = self.items.partition_point(|item| item.tokens.start <= token);
        self.items[..begun].iter().rfind(|item| item.tokens.contains(&token))
    }

    /// Each included name, with its token.
    pub fn includes(&self) -> impl Iterator<Item = (&str, usize)> {
        let strings = (1..self.tokens.len()).filter(|&token| self.spelling(token - 1) == "include");
        strings.filter_map(|token| {
            Some((self.spelling(token).strip_prefix('"')?.strip_suffix('"')?, token))
        })
    }
}

/// How a token changes the depth of brackets. TableGen has no `<` that compares.
pub fn nesting(spelling: &str) -> i32 {
    match spelling {
        "(" | "[" | "{" | "<" => 1,
        ")" | "]" | "}" | ">" => -1,
        _ => 0,
    }
}

fn first_token(text: &str) -> (Lexeme, usize) {
    let word = |from: usize| from + text.bytes().skip(from).take_while(|&it| is_word(it)).count();
    let directives = ["#ifdef", "#ifndef", "#define", "#else", "#endif"];
    match text.as_bytes() {
        [b'/', b'/', ..] => (Lexeme::Comment, text.find('\n').unwrap_or(text.len())),
        [b'/', b'*', ..] => (Lexeme::Comment, nested_comment(text.as_bytes())),
        [b'[', b'{', ..] => (Lexeme::Code, text.find("}]").map_or(text.len(), |end| end + 2)),
        [b'"', ..] => (Lexeme::String, quoted(text.as_bytes())),
        [b'$', ..] => (Lexeme::Variable, word(1)),
        [b'!', ..] => (Lexeme::Operator, word(1)),
        [b'#', ..] if directives.contains(&&text[..word(1)]) => (Lexeme::Operator, word(1)),
        [first, ..] if is_word(*first) => {
            let word = &text[..word(0)];
            // A name may start with digits: `1DTensorOf`.
            let digits = word.bytes().all(|byte| byte.is_ascii_digit());
            let lexeme = if digits || word.starts_with("0x") || word.starts_with("0b") {
                Lexeme::Number
            } else if ITEMS.contains(&word) || KEYWORDS.contains(&word) {
                Lexeme::Keyword
            } else {
                Lexeme::Word
            };
            (lexeme, word.len())
        }
        _ => (Lexeme::Punctuation, text.ceil_char_boundary(1)),
    }
}

fn nested_comment(text: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        (depth, at) = match text[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// The length of a literal that starts with its quote. One that is not closed ends with its line.
pub fn quoted(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != b'\n' {
        if text[at] == text[0] {
            return at + 1;
        }
        at += if text[at] == b'\\' && text.get(at + 1) != Some(&b'\n') { 2 } else { 1 };
    }
    at.min(text.len())
}
