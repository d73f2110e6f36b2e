//! MLIR's tokens, with the brackets paired.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub starts_line: bool,
    /// The index of the token after this one or, if this opens a bracket, after its pair.
    pub next: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub struct Tokens<'a> {
    pub text: &'a str,
    pub all: Vec<Token<'a>>,
}

fn run(text: &str, also: &[u8]) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || also.contains(byte)).count()
}

fn string_length(text: &str) -> usize {
    let mut escaped = false;
    let end = text.bytes().skip(1).position(|byte| {
        let ends = byte == b'\n' || (byte == b'"' && !escaped);
        escaped = byte == b'\\' && !escaped;
        ends
    });
    end.map_or(text.len(), |end| end + 1 + usize::from(text.as_bytes()[end + 1] == b'"'))
}

fn token_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'"', ..] => string_length(text),
        [b'@', b'"', ..] => 1 + string_length(&text[1..]),
        [b'-', b'>', ..] => 2,
        [b'%' | b'^', ..] => 1 + run(&text[1..], b"_$.-#"),
        [b'@' | b'#' | b'!', ..] => 1 + run(&text[1..], b"_$."),
        _ => run(text, b"_$.").max(text.ceil_char_boundary(1)),
    }
}

/// The text with spaces for its comments and resources, so that every byte keeps its place.
pub fn without_comments(text: &str) -> String {
    let (mut code, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.find(['"', '/', '{']) {
        let (before, from) = rest.split_at(at);
        let (length, is_code) = match from.as_bytes() {
            [b'"', ..] => (string_length(from), true),
            [b'/', b'/', ..] => (from.find('\n').unwrap_or(from.len()), false),
            [b'{', b'-', b'#', ..] => (from.find("#-}").map_or(from.len(), |end| end + 3), false),
            _ => (1, true),
        };
        code += before;
        match is_code {
            true => code += &from[..length],
            false => code.extend(std::iter::repeat_n(' ', length)),
        }
        rest = &from[length..];
    }
    code + rest
}

impl<'a> Tokens<'a> {
    /// The text must hold no comments. A bracket with no pair is a plain token.
    pub fn new(text: &'a str) -> Self {
        let (mut all, mut open, mut at) = (Vec::<Token<'_>>::new(), Vec::<usize>::new(), 0);
        loop {
            let rest = text[at..].trim_start();
            if rest.is_empty() {
                return Self { text, all };
            }
            let (start, index) = (text.len() - rest.len(), all.len());
            let starts_line = at == 0 || text[at..start].contains('\n');
            let token = &rest[..token_length(rest)];
            all.push(Token { text: token, start, starts_line, next: index + 1 });
            at = start + token.len();
            if let Some(pair) = ")]}>".find(token).filter(|_| token.len() == 1) {
                // The `<` of a comparison is never closed.
                while token != ">" && open.pop_if(|last| all[*last].text == "<").is_some() {}
                if let Some(first) = open.pop_if(|last| all[*last].text == &"([{<"[pair..=pair]) {
                    all[first].next = index + 1;
                }
            } else if matches!(token, "(" | "[" | "{" | "<") {
                open.push(index);
            }
        }
    }

    /// Empty past the end.
    pub fn at(&self, index: usize) -> &'a str {
        self.all.get(index).map_or("", |token| token.text)
    }

    pub fn after(&self, index: usize) -> usize {
        self.all.get(index).map_or(index + 1, |token| token.next)
    }

    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        match self.all.get(tokens).unwrap_or_default() {
            [] => 0..0,
            some => some[0].start..some[some.len() - 1].end(),
        }
    }

    pub fn slice(&self, tokens: Range<usize>) -> &'a str {
        &self.text[self.bytes(tokens)]
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.all.iter().map(|token| token.text)
    }
}

/// The items of a list, cut at the commas that stand in no bracket.
pub fn items(list: &str) -> Vec<&str> {
    let tokens = Tokens::new(list);
    let (mut items, mut start, mut index) = (Vec::new(), 0, 0);
    while index < tokens.all.len() {
        if tokens.at(index) == "," {
            items.push(tokens.slice(start..index));
            start = index + 1;
        }
        index = tokens.after(index);
    }
    items.extend((start < index).then(|| tokens.slice(start..index)));
    items
}

/// What stands in `name<...>`, or with an empty name in any pair of brackets.
pub fn inside<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let rest = text.trim().strip_prefix(name)?.trim_start();
    Some(rest.strip_prefix(['(', '[', '{', '<'])?.strip_suffix([')', ']', '}', '>'])?.trim())
}
