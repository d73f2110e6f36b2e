//! A range of a file's lines, with their colours and their links.

use crate::{
    Index,
    colours::{self, Painted, Role},
    cpp::{Declared, Resolver},
    records::Id,
    tablegen::syntax::{Lexeme, Syntax},
    text::{Text, width, word_around},
    trees::Language,
};
use lowerdeck_api::browser::{Colour, Kind, Line, Lines, Span, escaped};
use std::{collections::HashMap, ops::Range, sync::Arc};

/// What a name in a file stands for.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Cpp(&'a Declared),
    Record(Id),
    File(&'a str),
}

/// The pages that spans lead to, each with its number.
#[derive(Default)]
pub struct Targets(HashMap<String, u32>);

impl Targets {
    fn number(&mut self, page: String) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(page).or_insert(next)
    }

    pub fn into_list(self) -> Vec<String> {
        let numbered = itertools::Itertools::sorted_by_key(self.0.into_iter(), |it| it.1);
        numbered.map(|(page, _)| page).collect()
    }
}

pub struct Word<'a> {
    pub range: Range<usize>,
    colour: Colour,
    pub target: Option<Target<'a>>,
}

impl Index {
    pub const MAX_LINES: u32 = 2000;

    pub fn lines(&self, path: &str, from: u32, to: u32) -> Option<Lines> {
        let text = self.text(self.path(path)?)?;
        let from = from.max(1);
        let to = to.min(text.line_count()).min(from.saturating_add(Self::MAX_LINES - 1));
        let mut targets = Targets::default();
        let lines = self.spans(&text, from, to, &mut targets);
        let outline = self.outline(&text.path, from, to);
        Some(Lines { from, lines, targets: targets.into_list(), outline })
    }

    pub(crate) fn spans(
        &self,
        text: &Arc<Text>,
        from: u32,
        to: u32,
        targets: &mut Targets,
    ) -> Vec<Line> {
        let line = |number| Line { text: text.line(number).to_owned(), spans: Vec::new() };
        let mut lines: Vec<_> = (from..=to).map(line).collect();
        for Word { range, colour, target } in self.words(text, from, to) {
            let link = target.map(|target| targets.number(self.page_of(target, &text.path)));
            // A comment or a string may cover several lines.
            for number in text.line_at(range.start).max(from)..=text.line_at(range.end).min(to) {
                let (line, start) = (&mut lines[(number - from) as usize], text.start_of(number));
                let offset = |at: usize| {
                    width(&line.text[..line.text.floor_char_boundary(at.saturating_sub(start))])
                };
                let span = Span(offset(range.start), offset(range.end), colour, link);
                if span.0 < span.1 && (colour != Colour::Plain || link.is_some()) {
                    line.spans.push(span);
                }
            }
        }
        lines
    }

    fn page_of(&self, target: Target, from: &str) -> String {
        match target {
            Target::Cpp(declared) => self.symbols.place(declared).page(),
            Target::Record(id) if from.ends_with(".td") => self.records.head(id).definition.page(),
            Target::Record(id) => self.records.link(id).page,
            Target::File(path) => format!("browse/{}", escaped(path)),
        }
    }

    /// Those that touch these lines, in order.
    pub(crate) fn words(&self, text: &Arc<Text>, from: u32, to: u32) -> Vec<Word<'_>> {
        let wanted = text.range_of(from, to);
        let (start, painted) = match Language::of(&text.path).unwrap_or(Language::Other) {
            Language::TableGen => (0, tablegen(&Syntax::new(text.clone()), &wanted)),
            Language::Cpp => {
                let range = self.parsable(text, from, to);
                (range.start, colours::cpp(&text.all[range]))
            }
            language => {
                let start = text.start_of(from.saturating_sub(Self::MAX_LINES));
                let code = &text.all[start..wanted.end];
                match language {
                    Language::Mlir => (start, colours::mlir(code)),
                    _ => (start, colours::other(&text.path, code)),
                }
            }
        };
        let resolver = Resolver::new(&self.symbols, text);
        let word = |painted: Painted| {
            let range = start + painted.range.start..start + painted.range.end;
            let name = text.all.get(range.clone())?.trim_matches(['"', '<', '>']);
            if range.end <= wanted.start || range.start >= wanted.end {
                return None;
            }
            let target = match painted.role {
                Role::None => None,
                Role::Name => resolver.resolve(range.clone()).map(Target::Cpp),
                Role::Record => self.records.record(name, &text.path).map(Target::Record),
                Role::Op => self.printed_op(name, "").map(Target::Record),
                Role::Include => self.trees.included(&text.path, name).map(Target::File),
            };
            let colour = target.and_then(|it| self.colour_of(it)).unwrap_or(painted.colour);
            // A namespace has no one place.
            let is_namespace =
                |it: &Target| matches!(it, Target::Cpp(it) if it.kind == Kind::Namespace);
            Some(Word { range, colour, target: target.filter(|it| !is_namespace(it)) })
        };
        painted.into_iter().filter_map(word).collect()
    }

    fn colour_of(&self, target: Target) -> Option<Colour> {
        let kind = match target {
            Target::Cpp(declared) => declared.kind,
            Target::Record(id) => self.records.head(id).kind,
            Target::File(_) => return None,
        };
        Some(match kind {
            Kind::Op | Kind::Function => Colour::Op,
            Kind::Namespace => Colour::Symbol,
            Kind::Macro | Kind::Variable => Colour::Attribute,
            _ => Colour::Type,
        })
    }

    /// These lines, with the rest of the classes and the comment that they cut. Parsing only that
    /// takes the same time in a file of any size.
    fn parsable(&self, text: &Text, from: u32, to: u32) -> Range<usize> {
        let outermost = |line: u32| {
            let around = self.symbols.around(&text.path, line);
            around.filter(|it| it.kind != Kind::Namespace && it.end - it.line < 1500).last()
        };
        let first = outermost(from).map_or(from, |it| it.line);
        let mut range = text.range_of(first, outermost(to).map_or(to, |it| it.end));
        let before = &text.all[text.start_of(first.saturating_sub(200))..range.start];
        if let Some(open) = before.rfind("/*").filter(|&open| !before[open..].contains("*/"))
            && !before[..open].rsplit('\n').next().is_some_and(|line| line.contains("//"))
        {
            range.start -= before.len() - open;
        }
        let code = &text.all[range.clone()];
        if code.rfind("/*").is_some_and(|open| !code[open..].contains("*/")) {
            let after = &text.all[range.end..text.start_of(to.saturating_add(200)).max(range.end)];
            range.end += after.find("*/").map_or(0, |close| close + 2);
        }
        range
    }
}

/// syntect has no grammar for TableGen, and links need its tokens anyway.
fn tablegen(syntax: &Syntax, wanted: &Range<usize>) -> Vec<Painted> {
    let plain = |range, colour| Painted { range, colour, role: Role::None };
    let mut painted: Vec<_> =
        syntax.comments.iter().map(|range| plain(range.clone(), Colour::Comment)).collect();
    let tokens = syntax.tokens.iter().enumerate().skip(syntax.token_at(wanted.start));
    for (index, token) in tokens.take_while(|(_, token)| token.range.start < wanted.end) {
        let before = |back: usize| syntax.spelling(index.wrapping_sub(back));
        let (range, spelling) = (token.range.clone(), syntax.spelling(index));
        let (colour, role) = match token.lexeme {
            Lexeme::String if before(1) == "include" => (Colour::String, Role::Include),
            Lexeme::Code if before(2).starts_with("extra") && spelling.ends_with("}]") => {
                let code = colours::cpp(spelling.get(2..spelling.len() - 2).unwrap_or_default());
                let shift =
                    |it: &Range<usize>| range.start + 2 + it.start..range.start + 2 + it.end;
                painted
                    .extend(code.into_iter().map(|it| Painted { range: shift(&it.range), ..it }));
                continue;
            }
            Lexeme::String | Lexeme::Code => {
                let mut from = range.start;
                let names = spelling.match_indices('$').filter(|_| before(2) != "description");
                for (at, _) in names {
                    let name = range.start + at..range.start + word_around(spelling, at + 1).end;
                    painted.push(plain(from..name.start, Colour::String));
                    from = name.end;
                    painted.push(plain(name, Colour::Value));
                }
                painted.push(plain(from..range.end, Colour::String));
                continue;
            }
            Lexeme::Word if matches!(before(1), "let" | ".") => (Colour::Attribute, Role::None),
            Lexeme::Word => (Colour::Plain, Role::Record),
            Lexeme::Keyword => (Colour::Keyword, Role::None),
            Lexeme::Number => (Colour::Number, Role::None),
            Lexeme::Variable => (Colour::Value, Role::None),
            Lexeme::Operator => (Colour::Attribute, Role::None),
            Lexeme::Comment | Lexeme::Punctuation => continue,
        };
        painted.push(Painted { range, colour, role });
    }
    painted.sort_by_key(|painted| painted.range.start);
    painted
}
