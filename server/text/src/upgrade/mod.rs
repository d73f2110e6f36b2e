//! Rewrites the syntax of earlier MLIR releases into today's.
//!
//! It works on text alone, since today's parser stops at the first old op. The rules are the tables
//! in rules/. Each matches only what today's MLIR rejects, and none changes what a program means.

mod edits;
mod functions;
mod locations;
mod pattern;
mod rewrite;
mod rules;
mod scope;
mod statements;
mod tables;
mod template;

pub use edits::Edit;

use crate::tokens;
use rewrite::Rewritten;
use scope::Scope;
use statements::{BODY, Statement};
use std::ops::Range;

#[derive(Default)]
pub struct Upgrade {
    /// In order, and apart from each other.
    pub edits: Vec<Edit>,
    /// One for each line that has an edit, in order.
    pub notes: Vec<Note>,
}

pub struct Note {
    /// In the old text.
    pub offset: usize,
    /// Names each old spelling and the new one.
    pub message: String,
}

const MAX_CHANGES_IN_A_NOTE: usize = 4;
const MAX_MARGIN: usize = 80;

pub fn upgrade(text: &str) -> Upgrade {
    let code = tokens::without_comments(text);
    let statements = statements::statements(&code);
    let mut scope = Scope::new(&code, &statements);
    let (mut edits, mut changes) = (Vec::new(), Vec::new());
    for statement in &statements {
        scope.enter(statement, &statements);
        let old = statement.text(&code);
        let new = rewrite::rewrite(&old, &mut scope)
            .filter(|new| new.text.matches(BODY).count() + 1 == statement.pieces.len());
        scope.leave(statement, &old, new.as_ref().map_or(&old, |new| &new.text));
        if let Some(new) = new {
            let found = edits_of(text, &code, statement, &new, &scope.added);
            edits.extend(found.into_iter().map(|edit| (edit, changes.len())));
            changes.push(new.changes);
        }
    }
    edits.sort_by_key(|(edit, _)| (edit.old.start, edit.old.end));
    let on_one_line = |(a, _): &(Edit, usize), (b, _): &(Edit, usize)| {
        !text[a.old.start..b.old.start].contains('\n')
    };
    let note = |line: &[(Edit, usize)]| Note {
        offset: line[0].0.old.start,
        message: message(
            line.iter().flat_map(|&(_, statement)| changes[statement].iter().take(50)),
        ),
    };
    let mut notes: Vec<_> = edits.chunk_by(on_one_line).map(note).collect();
    let mut edits: Vec<_> = edits.into_iter().map(|(edit, _)| edit).collect();

    let mut unknown = locations::left_behind(&code);
    unknown.retain(|it| {
        let next = edits.get(edits.partition_point(|edit| edit.old.end <= it.old.start));
        next.is_none_or(|next| next.old.start >= it.old.end)
    });
    let note = |first: &Edit| Note { offset: first.old.start, message: locations::NOTE.into() };
    notes.extend(unknown.first().map(note));
    notes.sort_by_key(|it| it.offset);
    edits.extend(unknown);
    edits.sort_by_key(|edit| (edit.old.start, edit.old.end));
    Upgrade { edits, notes }
}

/// An op, a label or an alias that stands in no other op.
pub struct Outermost {
    pub name: String,
    /// As written: `%a, %b:2`.
    pub results: String,
    /// With the comments before it.
    pub bytes: Range<usize>,
    pub name_at: usize,
}

/// In order. Together they are the whole text, but for its resources.
pub fn outermost(text: &str) -> Vec<Outermost> {
    let code = tokens::without_comments(text);
    let all = statements::statements(&code);
    let all: Vec<_> = all.iter().filter(|it| it.parent.is_none()).collect();
    let ends = all.iter().skip(1).map(|it| it.start).chain([code.len()]);
    let ends = ends.map(|next| {
        let end = code[..next].trim_end().len();
        text[end..next].find('\n').map_or(next, |at| end + at + 1)
    });
    let mut start = 0;
    let one = |(it, end): (&&Statement<'_>, usize)| Outermost {
        name: it.name.into(),
        results: it.results.into(),
        bytes: std::mem::replace(&mut start, end)..end,
        name_at: it.pieces[0].start,
    };
    all.iter().zip(ends).map(one).collect()
}

fn edits_of(
    text: &str,
    code: &str,
    statement: &Statement<'_>,
    new: &Rewritten,
    added: &[String],
) -> Vec<Edit> {
    let before = code[..statement.start].bytes().rev().take(MAX_MARGIN);
    let width = before.take_while(|byte| b" \t".contains(byte)).count();
    let margin =
        text.get(statement.start - width..statement.start).filter(|it| it.trim().is_empty());
    let margin = margin.unwrap_or_default();
    let added = added
        .iter()
        .map(|op| Edit { old: statement.start..statement.start, new: format!("{op}\n{margin}") });
    let pieces = statement.pieces.iter().zip(new.text.split(BODY));
    let own =
        pieces.flat_map(|(piece, new)| edits::between(text, code, piece.clone(), new, margin));
    added.chain(own).collect()
}

fn message<'a>(changes: impl Iterator<Item = &'a (String, String)>) -> String {
    let mut clauses = Vec::new();
    for (old, new) in changes {
        let clause = match new.as_str() {
            "" => format!("`{old}` is no longer written"),
            new => format!("`{old}` is now `{new}`"),
        };
        if clauses.len() < MAX_CHANGES_IN_A_NOTE && !clauses.contains(&clause) {
            clauses.push(clause);
        }
    }
    format!("Old syntax: {}.", clauses.join("; "))
}

impl Upgrade {
    /// The text that was upgraded, with the edits made.
    pub fn apply(&self, text: &str) -> String {
        let (mut new, mut copied) = (String::new(), 0);
        for edit in &self.edits {
            new.extend([&text[copied..edit.old.start], &edit.new]);
            copied = edit.old.end;
        }
        new + &text[copied..]
    }
}

/// If the op at this byte has a name, a type or an attribute that MLIR has dropped and that no rule
/// rewrites: a message that names it and what replaced it.
pub fn removed_at(text: &str, offset: usize) -> Option<String> {
    let code = tokens::without_comments(text);
    let statements = statements::statements(&code);
    let holds = |statement: &&Statement<'_>| {
        statement.start <= offset && statement.pieces.last().is_some_and(|last| offset <= last.end)
    };
    let statement = statements.iter().rfind(holds)?;
    // Other dialects may well have attributes of the same names.
    let has_old_attributes =
        ["linalg.", "tosa.", "#"].iter().any(|it| statement.name.starts_with(it));
    let own = statement.text(&code);
    let tokens = tokens::Tokens::new(&own);
    let mut names = tokens.texts().map(|word| word.trim_matches('"')).filter(|&name| {
        has_old_attributes || name == statement.name || name.starts_with(['!', '#'])
    });
    let named = (0..tokens.all.len()).filter(|&at| tokens.at(at + 1) == "=");
    let mut attributes = named.map(|at| tokens.at(at).trim_matches('"'));
    names
        .find_map(|name| Some(outdated(name, &tables::replacement(name)?)))
        .or_else(|| attributes.find_map(|name| removed_attribute(statement.name, name)))
}

/// A message as from [`removed_at`], if ops of this one's dialect no longer read the attribute.
pub fn removed_attribute(op: &str, name: &str) -> Option<String> {
    Some(outdated(name, &tables::attribute_replacement(op, name)?))
}

fn outdated(name: &str, advice: &str) -> String {
    format!("`{name}` is from an earlier MLIR. {advice}")
}
