//! What the text parser does not tell or allow: where each node stands, and which fields the schema
//! lacks. It goes only as far as the text is well formed, and leaves the errors to the parser.

use super::proto::{MAX_DEPTH, graph_def};
use lowerdeck_text::words::regex;
use prost_reflect::MessageDescriptor;
use regex::{Match, Regex};
use std::{iter::Peekable, ops::Range, sync::LazyLock};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[-+.0-9A-Za-z_]+|[^ \t-\r]"#)
});

/// Places are bytes of the text.
#[derive(Default)]
pub struct Outline {
    pub nodes: Vec<usize>,
    /// Each function, and its nodes.
    pub functions: Vec<(usize, Vec<usize>)>,
    pub unknown: Vec<Unknown>,
    pub too_deep: Option<usize>,
    /// The first token that was not understood.
    pub stuck: Option<usize>,
}

pub struct Unknown {
    pub name: String,
    pub within: MessageDescriptor,
    /// From its name to the end of its value.
    pub bytes: Range<usize>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let tokens = TOKEN.find_iter(text).filter(|token| !token.as_str().starts_with('#'));
        let mut walk = Walk { tokens: tokens.peekable(), end: 0, outline: Self::default() };
        while walk.field(Some(&graph_def()), 0).is_some() {}
        Self { stuck: walk.tokens.next().map(|token| token.start()), ..walk.outline }
    }
}

/// Its methods give `None` where the text is not what they take.
struct Walk<'a, Tokens: Iterator<Item = Match<'a>>> {
    tokens: Peekable<Tokens>,
    /// That of the last token taken.
    end: usize,
    outline: Outline,
}

impl<'a, Tokens: Iterator<Item = Match<'a>>> Walk<'a, Tokens> {
    /// The next token, if its first character passes the test.
    fn take(&mut self, test: impl Fn(char) -> bool) -> Option<Match<'a>> {
        let token = self.tokens.next_if(|token| token.as_str().starts_with(&test))?;
        self.end = token.end();
        Some(token)
    }

    fn skip(&mut self, any_of: &str) -> bool {
        self.take(|first| any_of.contains(first)).is_some()
    }

    fn field(&mut self, within: Option<&MessageDescriptor>, depth: usize) -> Option<()> {
        let name = self.take(|first| first.is_ascii_alphanumeric() || "_[".contains(first))?;
        while name.as_str() == "[" && !self.skip("]") {
            self.take(|first| first.is_ascii_alphanumeric() || "_./".contains(first))?;
        }
        let (start, field) =
            (name.start(), within.and_then(|of| of.get_field_by_name(name.as_str())));
        let of = field.as_ref().and_then(|field| field.kind().as_message().cloned());
        let has_colon = self.skip(":");
        if self.skip("[") {
            while !self.skip("]") {
                let start = self.tokens.peek()?.start();
                self.value(of.as_ref(), start, true, depth)?;
                self.skip(",");
            }
        } else {
            self.value(of.as_ref(), start, has_colon, depth)?;
        }
        self.skip(",;");
        if let (Some(within), None) = (within.cloned(), field) {
            let name = if name.as_str() == "[" { "[...]" } else { name.as_str() }.to_owned();
            self.outline.unknown.push(Unknown { name, within, bytes: start..self.end });
        }
        Some(())
    }

    fn value(
        &mut self,
        of: Option<&MessageDescriptor>,
        start: usize,
        may_be_scalar: bool,
        depth: usize,
    ) -> Option<()> {
        if !self.skip("{<") {
            may_be_scalar.then_some(())?;
            self.tokens.next_if(|token| token.as_str() == "-");
            self.take(|first| first.is_ascii_alphanumeric() || "-._\"'".contains(first))?;
            while self.skip("\"'") {}
            return Some(());
        }
        let outline = &mut self.outline;
        match of.map(MessageDescriptor::name) {
            _ if depth == MAX_DEPTH => {
                outline.too_deep = Some(start);
                return None;
            }
            Some("NodeDef") if depth == 0 => outline.nodes.push(start),
            Some("NodeDef") => outline.functions.last_mut()?.1.push(start),
            Some("FunctionDef") => outline.functions.push((start, Vec::new())),
            _ => {}
        }
        while !self.skip("}>") {
            self.field(of, depth + 1)?;
        }
        Some(())
    }
}
