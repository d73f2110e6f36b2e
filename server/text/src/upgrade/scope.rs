//! What a rule can know of the text around its op, and the ops that it adds.

use super::{statements::Statement, tables};
use crate::tokens::Tokens;
use std::collections::{HashMap, HashSet};

/// Aliases can refer to each other in a circle.
const MAX_ALIAS_DEPTH: usize = 8;

#[derive(Default)]
pub struct Scope<'a> {
    /// The names of the op, of the one around it and of the one before it, as written.
    pub op: &'a str,
    pub parent: &'a str,
    pub previous: &'a str,
    /// Ops to put before this one.
    pub added: Vec<String>,
    aliases: HashMap<&'a str, String>,
    /// Before the upgrade, which drops what a pointer points to.
    old_aliases: HashMap<&'a str, String>,
    /// The text of each constant of the current function.
    constants: HashMap<&'a str, String>,
    /// Functions that the LLVM dialect calls or returns from, and those that `call` calls.
    llvm_functions: HashSet<&'a str>,
    called: HashSet<&'a str>,
    /// The text of each `llvm.func` that has a `...`.
    variadic: HashMap<&'a str, &'a str>,
    /// No value in the text begins with it.
    prefix: String,
    values: usize,
}

impl<'a> Scope<'a> {
    pub fn new(code: &'a str, statements: &[Statement<'a>]) -> Self {
        let longest =
            code.split("%new").skip(1).map(|rest| rest.bytes().take_while(|&b| b == b'_'));
        let prefix =
            format!("%new{}", "_".repeat(longest.map(|run| run.count() + 1).max().unwrap_or(0)));
        let mut scope = Self { prefix, ..Self::default() };
        let head = |statement: &Statement<'_>| &code[statement.pieces[0].clone()];
        let symbol = |statement: &Statement<'_>| {
            Tokens::new(head(statement)).texts().find(|word| word.starts_with('@'))
        };
        for statement in statements {
            match (statement.name, statement.parent) {
                ("llvm.call", _) => scope.llvm_functions.extend(symbol(statement)),
                ("llvm.return", Some(at)) => scope.llvm_functions.extend(symbol(&statements[at])),
                ("call" | "std.call" | "func.call", _) => scope.called.extend(symbol(statement)),
                ("llvm.func", _) if head(statement).contains("...") => {
                    scope.variadic.extend(symbol(statement).map(|name| (name, head(statement))));
                }
                _ => {}
            }
        }
        scope
    }

    pub fn enter(&mut self, statement: &Statement<'a>, all: &[Statement<'a>]) {
        let name = |at: Option<usize>| at.map_or("", |at| all[at].name);
        self.op = statement.name;
        (self.parent, self.previous) = (name(statement.parent), name(statement.previous));
        self.added.clear();
        if statement.name.ends_with("func") {
            self.constants = HashMap::new();
        }
    }

    /// Keeps what later ops may ask about.
    pub fn leave(&mut self, statement: &Statement<'a>, old: &str, text: &str) {
        if statement.name.starts_with(['#', '!']) {
            let value = |text: &str| {
                let value = text.split_once('=').map_or("", |(_, value)| value.trim());
                value.trim_start_matches("type ").to_owned()
            };
            self.aliases.insert(statement.name, value(text));
            self.old_aliases.insert(statement.name, value(old));
        } else if statement.name.ends_with("constant") || statement.name == "tosa.const" {
            self.constants.insert(statement.results, text.to_owned());
        } else {
            for result in Tokens::new(statement.results).texts() {
                self.constants.remove(result);
            }
            // The argument of a block may take the name of a constant that is out of scope.
            if statement.pieces.len() > 1 || statement.name.starts_with('^') {
                for word in Tokens::new(old).texts() {
                    self.constants.remove(word);
                }
            }
        }
    }

    /// What an alias stands for. Any other text stands for itself.
    pub fn resolve<'b>(&'b self, text: &'b str) -> &'b str {
        (0..MAX_ALIAS_DEPTH)
            .fold(text, |text, _| self.aliases.get(text).map_or(text, |value| value))
    }

    pub fn as_written<'b>(&'b self, text: &'b str) -> &'b str {
        self.old_aliases.get(text).map_or(text, |value| value)
    }

    pub fn constant(&self, value: &str) -> Option<&str> {
        self.constants.get(value).map(String::as_str)
    }

    pub fn variadic_function(&self, symbol: &str) -> Option<&str> {
        self.variadic.get(symbol).copied()
    }

    pub fn is_llvm_function(&self, symbol: &str) -> bool {
        self.llvm_functions.contains(symbol) && !self.called.contains(symbol)
    }

    /// Whether the op around this one has one of these names today.
    pub fn is_in(&self, names: &str) -> bool {
        let parent = tables::new_name(self.parent).unwrap_or_else(|| self.parent.to_owned());
        let parent = if parent.is_empty() { "module" } else { &parent };
        names.split_whitespace().any(|name| name == parent)
    }

    pub fn new_value(&mut self) -> String {
        self.values += 1;
        format!("{}{}", self.prefix, self.values)
    }

    /// Adds an op before this one, and gives its result.
    pub fn add(&mut self, op: &str) -> String {
        let value = self.new_value();
        self.added
            .push(format!("{value} = {}", op.split_whitespace().collect::<Vec<_>>().join(" ")));
        value
    }
}
