//! Makes a program of an example in a description, which is mostly a few loose ops.
//!
//! The ops go into functions, and the values that they take for granted become arguments. The types
//! of those start as guesses; MLIR's complaints about them then say what they should be.

use super::complaint::Complaint;
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, browser::Kind};
use regex::Regex;
use std::{collections::HashSet, sync::LazyLock};

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

static VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"%[\w$]+(?:[.-]\w+)*"));
/// What follows a value where it is defined: `%a, %b:2 =`, `(%i, %j) in`.
static ASSIGNED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(:\d+)?(\s*,\s*%[\w$.-]+(:\d+)?)*\s*\)?\s*(=|in\b)"));
/// An alias, or an op that belongs in a module.
static TOP_LEVEL: LazyLock<Regex> = LazyLock::new(|| {
    let symbol = r#"[\w.]*(func|module|global|sequence|pattern|recipe)[\w.]*( +[\w"]+)* +@"#;
    pattern(&format!(r"^([#!]\w+\s*=|(builtin\.)?module\b|{symbol}|[\w.]+ +@\w+ *\{{)"))
});

static OP: LazyLock<Regex> = LazyLock::new(|| pattern(r#"%\w|^\s*"[\w.]+"\s*\("#));

pub struct Program {
    pieces: Vec<Piece>,
}

#[derive(Default)]
struct Piece {
    lines: Vec<String>,
    top_level: bool,
    /// What stands round a bare type or attribute, to make a declaration of it.
    frame: Option<[&'static str; 2]>,
    arguments: Vec<Argument>,
    /// Its last op is a terminator.
    returns: bool,
}

struct Argument {
    name: String,
    typed: String,
    /// MLIR has said what its type is.
    known: bool,
}

impl Program {
    /// `kind` is that of the record which the example is for.
    pub fn new(example: &str, kind: Kind) -> Self {
        let frame = match kind {
            Kind::Type => Some(["(", ")"]),
            Kind::Attribute => Some(["() attributes {example =", "}"]),
            _ => None,
        };
        let mut pieces: Vec<Piece> = Vec::new();
        let mut defined = HashSet::new();
        for statement in statements(example) {
            let code = code_of(&statement);
            let top_level = TOP_LEVEL.is_match(code.trim_start());
            let is_bare = !top_level && !code.trim().is_empty() && !OP.is_match(&code);
            if frame.is_some() && is_bare {
                pieces.push(Piece { lines: statement, top_level: true, frame, ..Piece::default() });
                continue;
            }
            let head = code.split_once('=').filter(|_| code.trim_start().starts_with('%'));
            let results = VALUE.find_iter(head.unwrap_or_default().0).map(|it| it.as_str());
            // Examples are often a row of alternatives, which use the same names.
            let clashes = results.into_iter().any(|name| defined.contains(name));
            let fits = |last: &Piece| {
                last.top_level == top_level && !clashes && !last.returns && last.frame.is_none()
            };
            if !pieces.last().is_some_and(|last| fits(last) || code.trim().is_empty()) {
                pieces.push(Piece { top_level, ..Piece::default() });
                defined.clear();
            }
            defined.extend(VALUE.find_iter(&code).map(|it| it.as_str().to_owned()));
            let piece = pieces.last_mut().expect("one was just made");
            piece.returns = ["return", "func.return"].iter().any(|it| code.trim().starts_with(it));
            piece.lines.extend(statement);
        }
        pieces.iter_mut().filter(|piece| !piece.top_level).for_each(Piece::open);
        Self { pieces }
    }

    pub fn source(&self) -> String {
        self.pieces.iter().enumerate().map(|(index, piece)| piece.source(index)).join("\n")
    }

    /// Takes MLIR's first error about [`Self::source`]. False if there is nothing to try next.
    pub fn correct(&mut self, error: &Diagnostic) -> bool {
        let (complaint, line) = (Complaint::read(&error.message), error.line.unwrap_or(1));
        let mut first = 1;
        let at = self.pieces.iter().enumerate().position(|(index, piece)| {
            let next = first + piece.source(index).lines().count() + 1;
            first = if line < next { first } else { next };
            line < next
        });
        if let Some(piece) = at.map(|at| &mut self.pieces[at]).filter(|it| it.frame.is_some()) {
            // It is a pattern with placeholders, or an example of what is not allowed.
            piece.lines.iter_mut().for_each(|line| line.insert_str(0, "// "));
            return piece.frame.take().is_some();
        }
        let Some(at) = at.filter(|&at| !self.pieces[at].top_level) else { return false };
        let piece = &mut self.pieces[at];
        if let Complaint::WrongType { value, wanted } = complaint {
            // One name may have another type in each op, so the rest gets a function of its own.
            if let Some(rest) = piece.split_if_used(value, line.saturating_sub(first + 1)) {
                self.pieces.insert(at + 1, rest);
                return true;
            }
            let argument = piece.arguments.iter_mut().find(|it| it.name == value && !it.known);
            return argument.map(|it| (it.typed, it.known) = (wanted.to_owned(), true)).is_some();
        }
        if line == first {
            // A guess is no type at all.
            let wild = piece.arguments.iter_mut().filter(|it| !it.known && it.typed != "index");
            return wild.map(|it| it.typed = "index".to_owned()).count() > 0;
        }
        if let Complaint::Bound { value } = complaint {
            let before = piece.arguments.len();
            piece.arguments.retain(|it| it.name != value);
            return piece.arguments.len() < before;
        }
        complaint == Complaint::AfterTerminator && !std::mem::replace(&mut piece.returns, true)
    }
}

impl Piece {
    /// Cuts before the op on this line, from 0, if an earlier op uses the value.
    fn split_if_used(&mut self, value: &str, line: usize) -> Option<Self> {
        let lengths = statements(&self.lines.join("\n")).into_iter().map(|lines| lines.len());
        let ends = lengths.scan(0, |end, length| {
            *end += length;
            Some(*end)
        });
        let split = ends.take_while(|&end| end <= line).last()?;
        let earlier = code_of(self.lines.get(..split)?);
        let is_used = |name: &str| VALUE.find_iter(&earlier).any(|used| used.as_str() == name);
        if !is_used(value) {
            return None;
        }
        self.arguments.retain(|argument| is_used(&argument.name));
        let (lines, returns) = (self.lines.split_off(split), std::mem::take(&mut self.returns));
        let mut rest = Self { lines, returns, ..Self::default() };
        rest.open();
        Some(rest)
    }

    /// Makes it the body of a function.
    fn open(&mut self) {
        self.lines.drain(..self.lines.iter().take_while(|line| line.trim().is_empty()).count());
        self.arguments = free_values(&code_of(&self.lines));
    }

    fn source(&self, index: usize) -> String {
        let name = if index == 0 { String::new() } else { format!("_{}", index + 1) };
        if let Some([open, close]) = self.frame {
            let body = self.lines.iter().filter(|it| !it.trim().is_empty()).join("\n  ");
            return format!("func.func private @example{name}{open}\n  {body}\n{close}\n");
        }
        if self.top_level || code_of(&self.lines).trim().is_empty() {
            return self.lines.join("\n") + "\n";
        }
        let mut arguments = self.arguments.iter().map(|it| format!("{}: {}", it.name, it.typed));
        let body = self.lines.iter().map(|line| format!("  {line}").trim_end().to_owned());
        let body = body.chain((!self.returns).then(|| "  return".to_owned())).join("\n");
        format!("func.func @example{name}({}) {{\n{body}\n}}\n", arguments.join(", "))
    }
}

fn code_of(lines: &[String]) -> String {
    lines.iter().map(|line| line.split("//").next().unwrap_or_default()).join("\n")
}

/// The lines of each op, with the comments above it. A line of dots becomes a comment.
fn statements(example: &str) -> Vec<Vec<String>> {
    let (mut statements, mut depth, mut closed) = (Vec::<Vec<String>>::new(), 0, true);
    let margin = example.lines().next().map_or(0, |line| line.len() - line.trim_start().len());
    for line in example.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let continues = line.len() - line.trim_start().len() > margin && !code.contains(" = ")
            || code.trim_start().starts_with([':', '-', '{', '}', ')', ']'])
            || code.len() - code.trim_start().len() > margin + 1;
        if statements.is_empty() || depth <= 0 && closed && !continues {
            statements.push(Vec::new());
            closed = false;
        }
        depth += code.matches(['(', '[', '{']).count() as i32;
        depth -= code.matches([')', ']', '}']).count() as i32;
        let line =
            if code.trim() == "..." { line.replacen("...", "// ...", 1) } else { line.into() };
        let code = code.trim();
        if !matches!(code, "" | "...") {
            closed = !code.ends_with([':', ',', '=']) && !code.ends_with("->");
        }
        statements.last_mut().expect("one was just made").push(line);
    }
    statements
}

fn free_values(code: &str) -> Vec<Argument> {
    let first_uses = VALUE.find_iter(code).unique_by(|value| value.as_str());
    let free = first_uses.filter_map(|value| {
        let (before, after) = (&code[..value.start()], &code[value.end()..]);
        let line = before.rsplit('\n').next().unwrap_or_default();
        if ASSIGNED.is_match(after) || line.trim_start().starts_with('^') {
            return None;
        }
        // The first type after it, which is right for most ops; an index inside square brackets.
        let is_index = line.matches('[').count() > line.matches(']').count();
        let typed = after.split_once(" : ").filter(|_| !is_index).map(|(_, it)| first_type(it));
        let typed = typed.filter(|it| !it.is_empty()).unwrap_or("index").to_owned();
        Some(Argument { name: value.as_str().to_owned(), typed, known: false })
    });
    free.collect()
}

fn first_type(text: &str) -> &str {
    let (text, mut depth) = (text.trim_start_matches([' ', '\n', '(']), 0);
    let end = text.char_indices().find(|&(at, letter)| {
        let closes = letter == '>' && !text[..at].ends_with('-');
        depth += i32::from(letter == '<') - i32::from(closes);
        depth <= 0 && (letter.is_whitespace() || ",)]{".contains(letter))
    });
    &text[..end.map_or(text.len(), |(at, _)| at)]
}
