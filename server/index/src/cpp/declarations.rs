//! What one file declares, from tree-sitter's parse of its skeleton.

use super::skeleton::skeleton;
use crate::text::{Text, one_line, word_around};
use lowerdeck_api::browser::Kind;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use tree_sitter::Node;

#[derive(Default, Serialize, Deserialize)]
pub struct Declarations {
    pub path: String,
    /// What the numbers in `list` stand for.
    pub strings: Vec<String>,
    /// In the order of the file, so each follows what it is in.
    pub list: Vec<Declaration>,
    /// The namespaces of its `using namespace` directives.
    pub usings: Vec<String>,
    /// Each with its line.
    pub includes: Vec<(String, u32)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Declaration {
    pub name: u32,
    /// `EmptyOp` in `EmptyOp::build`.
    pub qualifier: u32,
    /// A class's bases, an alias's target, or the type of a variable or of a function's result.
    pub typed: u32,
    /// A [`Kind`] takes more room, as text.
    kind: u8,
    /// How many namespaces, classes and enums it is written inside.
    pub nesting: u8,
    /// Of its name.
    pub line: u32,
    pub end: u32,
}

const KINDS: [Kind; 7] = {
    use Kind::*;
    [Class, Enum, Alias, Function, Variable, Namespace, Macro]
};

impl Declaration {
    pub fn kind(&self) -> Kind {
        KINDS[usize::from(self.kind) % KINDS.len()]
    }
}

impl Declarations {
    pub fn of(text: &Text) -> Self {
        let skeleton = skeleton(&text.all);
        let found = Self { path: text.path.clone(), ..Self::default() };
        let mut walk = Walk { code: &skeleton.code, found, numbers: HashMap::new(), nesting: 0 };
        if let Some(tree) = super::parse(&skeleton.code) {
            walk.children(tree.root_node());
        }
        for (offset, directive) in skeleton.directives {
            let line = text.line_at(offset);
            if let Some(name) = directive.strip_prefix("include") {
                let name = name.split(['"', '<', '>']).nth(1).unwrap_or_default();
                walk.found.includes.push((name.to_owned(), line));
            } else if let Some(rest) = directive.strip_prefix("define").map(str::trim_start) {
                let name = &rest[word_around(rest, 0)];
                // One with no body is a guard or a switch.
                if rest.len() > name.len() {
                    let end = line + directive.matches('\n').count() as u32;
                    walk.push(Kind::Macro, name, "", (line, end));
                }
            }
        }
        walk.found.list.sort_by_key(|declaration| declaration.line);
        walk.found
    }
}

struct Walk<'a> {
    code: &'a str,
    found: Declarations,
    numbers: HashMap<String, u32>,
    nesting: u8,
}

impl<'a> Walk<'a> {
    fn text(&self, node: Option<Node>) -> &'a str {
        node.and_then(|node| self.code.get(node.byte_range())).unwrap_or_default()
    }

    fn number(&mut self, text: &str) -> u32 {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            let number = self.found.strings.len() as u32;
            self.found.strings.push(text.to_owned());
            self.numbers.insert(text.to_owned(), number);
            number
        })
    }

    fn push(&mut self, kind: Kind, path: &str, typed: &str, (line, end): (u32, u32)) {
        let (qualifier, name) = split_last(path);
        let declaration = Declaration {
            name: self.number(&one_line(name)),
            qualifier: self.number(qualifier),
            typed: self.number(typed),
            kind: KINDS.iter().position(|&it| it == kind).unwrap_or_default() as u8,
            nesting: self.nesting,
            line,
            end,
        };
        self.found.list.push(declaration);
    }

    fn add(&mut self, kind: Kind, name: Node, typed: Option<Node>, whole: Node) {
        let lines = (name.end_position().row as u32 + 1, whole.end_position().row as u32 + 1);
        self.push(kind, self.text(Some(name)), self.text(typed), lines);
    }

    fn children(&mut self, node: Node) {
        node.named_children(&mut node.walk()).for_each(|child| self.visit(child));
    }

    fn inside(&mut self, body: Node, levels: u8) {
        if let Some(deeper) = self.nesting.checked_add(levels) {
            self.nesting = deeper;
            self.children(body);
            self.nesting -= levels;
        }
    }

    fn visit(&mut self, node: Node) {
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "namespace_definition" => {
                let names = self.text(field("name")).split("::").map(str::trim);
                let names: Vec<_> = names.filter(|name| !name.is_empty()).take(16).collect();
                let rows = (node.start_position().row, node.end_position().row);
                let outside = self.nesting;
                for name in names {
                    self.push(Kind::Namespace, name, "", (rows.0 as u32 + 1, rows.1 as u32 + 1));
                    self.nesting = self.nesting.saturating_add(1);
                }
                field("body").inspect(|&body| self.inside(body, 0));
                self.nesting = outside;
            }
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                let Some(body) = field("body") else { return };
                let Some(name) = field("name") else { return self.children(body) };
                let bases = body.prev_named_sibling().filter(|it| it.kind() == "base_class_clause");
                let kind = if node.kind() == "enum_specifier" { Kind::Enum } else { Kind::Class };
                self.add(kind, name, bases, node);
                self.inside(body, 1);
            }
            "enumerator" | "alias_declaration" => {
                let kind = if node.kind() == "enumerator" { Kind::Variable } else { Kind::Alias };
                field("name").inspect(|&name| self.add(kind, name, field("type"), node));
            }
            "using_declaration" => self.using(node),
            "function_definition" | "declaration" | "field_declaration" | "type_definition" => {
                field("type").inspect(|&typed| self.visit(typed));
                for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
                    let (name, is_function) = declared_name(declarator);
                    let kind = match node.kind() {
                        "type_definition" => Kind::Alias,
                        _ if is_function => Kind::Function,
                        _ => Kind::Variable,
                    };
                    let typed = field("type").filter(|it| it.child_by_field_name("body").is_none());
                    if !self.text(Some(name)).trim_matches(['(', ')']).is_empty() {
                        self.add(kind, name, typed, node);
                    }
                }
            }
            "template_declaration" | "linkage_specification" | "declaration_list" | "ERROR" => {
                self.children(node);
            }
            _ => {}
        }
    }

    fn using(&mut self, node: Node) {
        let Some(target) = node.named_child(0) else { return };
        let (path, line) = (self.text(Some(target)), target.end_position().row as u32 + 1);
        if node.child(1).is_some_and(|word| word.kind() == "namespace") {
            self.found.usings.push(path.to_owned());
        } else if let (qualifier, name) = split_last(path)
            // `using Op::Op` brings in constructors, which is no new name.
            && !qualifier.ends_with(name)
        {
            self.push(Kind::Alias, name, path, (line, line));
        }
    }
}

fn declared_name(mut node: Node) -> (Node, bool) {
    let mut is_function = false;
    while node.kind().ends_with("_declarator") {
        is_function |= node.kind() == "function_declarator";
        match node.child_by_field_name("declarator").or_else(|| node.named_child(0)) {
            Some(inner) => node = inner,
            None => break,
        }
    }
    (node, is_function || node.kind() == "operator_cast")
}

/// At the last `::` that is outside template arguments and before any `operator`.
fn split_last(path: &str) -> (&str, &str) {
    let head = &path[..path.find("operator").unwrap_or(path.len())];
    let (mut depth, mut split) = (0, None);
    for (at, byte) in head.bytes().enumerate() {
        match byte {
            b'<' => depth += 1,
            b'>' => depth -= 1,
            b':' if depth == 0 && head[at..].starts_with("::") => split = Some(at),
            _ => {}
        }
    }
    split.map_or(("", path), |at| (path[..at].trim(), path[at + 2..].trim()))
}
