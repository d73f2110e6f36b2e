//! Colours for a piece of text: tree-sitter for C++ and MLIR, and syntect for other languages.

use crate::cpp;
use lowerdeck_api::browser::Colour;
use std::{ops::Range, sync::LazyLock};
use syntect::parsing::{ParseState, ScopeStack, SyntaxSet};
use tree_sitter::{Node, Parser, Tree};

pub struct Painted {
    pub range: Range<usize>,
    pub colour: Colour,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    None,
    /// Of C++.
    Name,
    Record,
    Op,
    /// With its quotes.
    Include,
}

pub fn cpp(code: &str) -> Vec<Painted> {
    paint(cpp::parse(code), |node, parent| {
        Some(match node.kind() {
            "comment" => (Colour::Comment, Role::None),
            "string_literal" | "system_lib_string" if parent == "preproc_include" => {
                (Colour::String, Role::Include)
            }
            "string_literal" | "raw_string_literal" | "char_literal" => {
                (Colour::String, Role::None)
            }
            "number_literal" => (Colour::Number, Role::None),
            "primitive_type" => (Colour::Type, Role::None),
            "true" | "false" | "this" | "auto" => (Colour::Keyword, Role::None),
            "identifier" if parent.starts_with("preproc") => (Colour::Attribute, Role::Name),
            "type_identifier" => (Colour::Type, Role::Name),
            "namespace_identifier" => (Colour::Symbol, Role::Name),
            "identifier" | "field_identifier" => {
                let is_called = code.get(node.end_byte()..)?.starts_with('(');
                (if is_called { Colour::Op } else { Colour::Plain }, Role::Name)
            }
            _ if node.child_count() > 0 => return None,
            kind if kind.starts_with('#') || kind == "preproc_directive" => {
                (Colour::Attribute, Role::None)
            }
            kind if !node.is_named() && kind.starts_with(char::is_alphabetic) => {
                (Colour::Keyword, Role::None)
            }
            _ => return None,
        })
    })
}

pub fn mlir(code: &str) -> Vec<Painted> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_mlir::LANGUAGE.into()).expect("a compatible grammar");
    paint(parser.parse(code, None), |node, _| {
        let (kind, text) = (node.kind(), code.get(node.byte_range())?);
        let is_leaf = node.child_count() == 0;
        let colour = match text.bytes().next()? {
            b'/' if kind == "comment" => Colour::Comment,
            b'"' if kind == "string_literal" => return Some((Colour::String, Role::Op)),
            b'%' | b'^' if !text.contains([' ', ':', ',', '\n']) => Colour::Value,
            b'@' if !text.contains([' ', '(', '\n']) => Colour::Symbol,
            _ if kind.ends_with("_type") && !matches!(kind, "function_type") => Colour::Type,
            b'0'..=b'9' | b'-' if kind.ends_with("_literal") => Colour::Number,
            b'#' if is_leaf => Colour::Attribute,
            b'a'..=b'z' if is_leaf || kind == "custom_op_name" => {
                return Some((Colour::Plain, Role::Op));
            }
            _ => return None,
        };
        Some((colour, Role::None))
    })
}

/// The outermost nodes that `choose` has a colour for. It also gets the parent's kind.
fn paint(
    tree: Option<Tree>,
    choose: impl Fn(Node, &str) -> Option<(Colour, Role)>,
) -> Vec<Painted> {
    let Some(tree) = tree else { return Vec::new() };
    let (mut painted, mut cursor, mut parents) = (Vec::new(), tree.walk(), Vec::new());
    loop {
        let node = cursor.node();
        if let Some((colour, role)) = choose(node, parents.last().copied().unwrap_or_default()) {
            painted.push(Painted { range: node.byte_range(), colour, role });
        } else if cursor.goto_first_child() {
            parents.push(node.kind());
            continue;
        }
        while !cursor.goto_next_sibling() {
            if parents.pop().is_none() || !cursor.goto_parent() {
                return painted;
            }
        }
    }
}

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);

/// Files that syntect has no syntax for, each with one that is near enough.
const ALIKE: [(&str, &str); 3] = [("toml", "py"), ("txt", "sh"), ("pdll", "cpp")];

const SCOPES: [(&str, Colour); 9] = [
    ("comment", Colour::Comment),
    ("string", Colour::String),
    ("markup.raw", Colour::String),
    ("constant", Colour::Number),
    ("keyword.operator", Colour::Plain),
    ("keyword", Colour::Keyword),
    ("storage", Colour::Keyword),
    ("markup.heading", Colour::Keyword),
    ("entity.name", Colour::Op),
];

pub fn other(path: &str, code: &str) -> Vec<Painted> {
    let extension = path.rsplit('.').next().unwrap_or_default();
    let extension = ALIKE.iter().find(|(it, _)| *it == extension).map_or(extension, |it| it.1);
    let Some(syntax) = SYNTAXES.find_syntax_by_extension(extension) else { return Vec::new() };
    let (mut state, mut stack) = (ParseState::new(syntax), ScopeStack::new());
    let (mut painted, mut start, mut from) = (Vec::new(), 0, 0);
    for line in code.split_inclusive('\n') {
        // syntect's patterns are slow on a very long line.
        let changes = (line.len() < 2000).then(|| state.parse_line(line, &SYNTAXES).ok()).flatten();
        let changes = changes.into_iter().flatten().map(|(at, change)| (at, Some(change)));
        for (at, change) in changes.chain([(line.len(), None)]) {
            let colour = stack.scopes.iter().rev().find_map(|scope| {
                let name = scope.build_string();
                SCOPES.iter().find(|(prefix, _)| name.starts_with(prefix)).map(|it| it.1)
            });
            let range = std::mem::replace(&mut from, start + at)..start + at;
            painted.extend(colour.map(|colour| Painted { range, colour, role: Role::None }));
            change.and_then(|change| stack.apply(&change).ok());
        }
        start += line.len();
    }
    painted
}
