//! Colours for MLIR, from tree-sitter's parse of one line at a time.
//!
//! MLIR prints an op to a line, so a line whose brackets are closed is a small program. Parsing
//! it alone costs the same in a module of any size, suits a diff, where two texts interleave, and
//! keeps a form that the grammar lacks from spoiling the lines after it.

use crate::{Colour, Span, words::words};
use std::cell::RefCell;
use tree_sitter::{Node, Parser};

/// Each with a type of the same length, which the grammar takes in its place.
const PLACEHOLDERS: [(&str, &str); 3] =
    [("elem_type", "i12345678"), ("output_type", "i1234567890"), ("platform", "platform")];

/// The ops that print without their dialect.
const BARE_OPS: [&str; 5] = ["module", "func", "return", "call", "call_indirect"];

thread_local! {
    static PARSER: RefCell<Parser> = {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_mlir::LANGUAGE.into()).expect("a compatible grammar");
        RefCell::new(parser)
    };
}

pub fn colour(line: &str) -> Vec<Span> {
    let (before, after) = completion(line);
    let typed = PLACEHOLDERS.iter().fold(line.to_owned(), |text, (a, b)| text.replace(a, b));
    let program = format!("{before}{typed}\n{after}");
    let mut bytes = vec![None; program.len()];
    if let Some(tree) = PARSER.with_borrow_mut(|parser| parser.parse(&program, None)) {
        paint(tree.root_node(), &mut bytes);
    }
    let bytes = &mut bytes[before.len()..][..line.len()];
    // A generic op whose type is on the next line does not parse as one.
    for (range, _) in words(line).filter(|(range, _)| line[range.end..].starts_with('(')) {
        if bytes[range.start] == Some(Colour::String) {
            bytes[range].fill(Some(Colour::Op));
        }
    }
    for (at, word) in PLACEHOLDERS.iter().flat_map(|(word, _)| line.match_indices(word)) {
        // `elem_type = f32` is an attribute of the LLVM dialect.
        if bytes[at] != Some(Colour::Comment) && !line[at + word.len()..].starts_with(" =") {
            bytes[at..at + word.len()].fill(Some(Colour::Placeholder));
        }
    }
    let mut end = 0;
    let runs = bytes.chunk_by(PartialEq::eq).filter_map(|run| {
        end += run.len();
        Some(Span { range: end - run.len()..end, colour: run[0]? })
    });
    runs.collect()
}

/// What to put before and after a line to make whole ops of it.
fn completion(line: &str) -> (String, String) {
    let mut unopened = String::new();
    let mut unclosed = Vec::new();
    for (range, word) in words(line) {
        match word {
            "/" if line[range.end..].starts_with('/') => break,
            "(" => unclosed.push(')'),
            "[" => unclosed.push(']'),
            "{" => unclosed.push('}'),
            ")" | "]" | "}" if unclosed.pop().is_some() => {}
            ")" => unopened.insert(0, '('),
            "]" => unopened.insert(0, '['),
            "}" => unopened.insert(0, '{'),
            _ => {}
        }
    }
    let code = line.trim();
    let mut after: String = unclosed.iter().rev().collect();
    if code.ends_with("({") {
        after.push_str(" : () -> ()");
    }
    let before = match &*unopened {
        "({" => r#""a.b"() ({"#.to_owned(),
        "" if code.starts_with('^') => {
            after.push('}');
            "a.b {".to_owned()
        }
        "" if starts_statement(code) => String::new(),
        _ => format!("a.b {unopened}"),
    };
    (before, after)
}

/// False for the later lines of an op that a person wrapped.
fn starts_statement(code: &str) -> bool {
    let first = words(code).next().map_or("", |(_, word)| word);
    match first.chars().next() {
        Some('%' | '#' | '!') => code.contains('='),
        Some('"') => code[first.len()..].starts_with('('),
        _ => first.contains('.') || BARE_OPS.contains(&first),
    }
}

/// Outer nodes first, so that inner ones paint over them.
fn paint(root: Node, bytes: &mut [Option<Colour>]) {
    let mut pending = vec![(root, "")];
    while let Some((node, parent)) = pending.pop() {
        if let Some(colour) = colour_of(node.kind(), parent) {
            bytes[node.byte_range()].fill(colour);
        }
        if !matches!(node.kind(), "custom_op_name" | "symbol_ref_id" | "string_literal") {
            pending.extend(node.children(&mut node.walk()).map(|child| (child, node.kind())));
        }
    }
}

/// `None` leaves a node in its parent's colour; `Some(None)` makes it plain.
fn colour_of(kind: &str, parent: &str) -> Option<Option<Colour>> {
    Some(Some(match (kind, parent) {
        ("comment", _) => Colour::Comment,
        ("custom_op_name" | "func.func" | "llvm.func" | "builtin.module" | "module", _)
        | ("string_literal", "generic_operation") => Colour::Op,
        ("value_use" | "op_result", _) => Colour::Value,
        ("symbol_ref_id" | "caret_id", _) => Colour::Symbol,
        ("integer_literal" | "float_literal" | "bool_literal" | "dimension_size", _) => {
            Colour::Number
        }
        ("string_literal", _) => Colour::String,
        ("bare_id", "attribute_entry")
        | ("attribute_alias" | "attribute_alias_def" | "dialect_attribute", _) => Colour::Attribute,
        ("bare_id", "custom_operation")
        | ("attributes" | "private" | "public" | "function_specifier" | "loc", _)
        | ("affine_map" | "affine_set" | "dense" | "array" | "strided" | "to" | "step", _) => {
            Colour::Keyword
        }
        ("function_type", _) => return None,
        _ if kind.ends_with("_type") || kind.starts_with("type_alias") => Colour::Type,
        ("bare_id", "affine_map" | "affine_set")
        | ("(" | ")" | "[" | "]" | "{" | "}" | "," | "=" | "->", _) => return Some(None),
        _ => return None,
    }))
}
