//! A module in generic form, as a tree that can be cut and printed again. That form is the same for
//! every dialect, so this needs to know none of them.

use crate::tokens::{Tokens, inside, items, without_comments};
use itertools::Itertools;
use std::{collections::HashMap, fmt, ops::Range, sync::Arc};

/// Every walk of the tree recurses.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub id: usize,
    pub of: Arc<str>,
}

#[derive(Clone, Debug, Default)]
pub struct Op {
    pub id: usize,
    pub name: Arc<str>,
    pub results: Vec<Value>,
    pub operands: Vec<Value>,
    pub successors: Vec<Arc<str>>,
    /// Each is `name = value`, or a name alone.
    pub properties: Vec<Arc<str>>,
    pub attributes: Vec<Arc<str>>,
    pub regions: Vec<Vec<Block>>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub label: Arc<str>,
    pub arguments: Vec<Value>,
    pub ops: Vec<Op>,
}

#[derive(Clone, Debug)]
pub struct Module {
    aliases: Arc<str>,
    pub root: Op,
    resources: Arc<str>,
}

impl Op {
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.regions.iter().flatten()
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.regions.iter_mut().flatten()
    }

    pub fn inner(&self) -> impl Iterator<Item = &Self> {
        self.blocks().flat_map(|block| &block.ops)
    }

    /// Itself, and then all that it holds.
    pub fn walk(&self) -> Vec<&Self> {
        let (mut all, mut pending) = (Vec::new(), vec![self]);
        while let Some(op) = pending.pop() {
            all.push(op);
            pending.extend(op.inner().collect_vec().into_iter().rev());
        }
        all
    }

    /// Visits itself, and then what it holds by then.
    pub fn walk_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        self.blocks_mut().flat_map(|block| &mut block.ops).for_each(|op| op.walk_mut(visit));
    }
}

impl Module {
    /// Of what MLIR has printed. `None` for any other text.
    pub fn read(text: &str) -> Option<Self> {
        let code = without_comments(text);
        let tokens = Tokens::new(&code);
        let start = tokens.all.iter().position(|it| it.starts_line && it.text.starts_with('"'))?;
        let mut reader = Reader { tokens: &tokens, at: start, names: Vec::new(), ops: 0 };
        let mut root = reader.op(0)?;
        resolve(&mut root, &reader.names, &mut Vec::new())?;
        Some(Self {
            aliases: text[..tokens.all[start].start].into(),
            root,
            resources: text[tokens.bytes(start..reader.at).end..].into(),
        })
    }
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    at: usize,
    /// By id. Until it is resolved, each use is a value of its own.
    names: Vec<String>,
    ops: usize,
}

impl<'a> Reader<'a> {
    /// The tokens inside the brackets that stand here, if they are of this kind.
    fn group(&mut self, open: &str) -> Option<Range<usize>> {
        let start = (self.tokens.at(self.at) == open).then_some(self.at + 1)?;
        self.at = self.tokens.after(self.at);
        Some(start..self.at - 1)
    }

    fn list(&mut self, open: &str) -> Vec<&'a str> {
        self.group(open).map_or_else(Vec::new, |it| items(self.tokens.slice(it)))
    }

    fn eat(&mut self, word: &str) -> bool {
        let is_here = self.tokens.at(self.at) == word;
        self.at += usize::from(is_here);
        is_here
    }

    fn value(&mut self, name: &str, of: &str) -> Value {
        self.names.push(name.strip_suffix("#0").unwrap_or(name).into());
        Value { id: self.names.len() - 1, of: of.trim().into() }
    }

    fn values(&mut self, names: &[impl AsRef<str>], types: &[&str]) -> Option<Vec<Value>> {
        let all = names.iter().zip(types).map(|(name, of)| self.value(name.as_ref(), of));
        (names.len() == types.len()).then(|| all.collect())
    }

    fn op(&mut self, depth: usize) -> Option<Op> {
        let (tokens, id, mut results) = (self.tokens, self.ops, Vec::new());
        self.ops += 1;
        while tokens.at(self.at).starts_with('%') {
            let name = tokens.at(self.at);
            let has_count = tokens.at(self.at + 1) == ":";
            let count: u16 = if has_count { tokens.at(self.at + 2).parse().ok()? } else { 1 };
            results.extend((0..count).map(|at| format!("{name}#{at}")));
            self.at += if has_count { 4 } else { 2 };
        }
        let name = tokens.at(self.at).strip_prefix('"')?.strip_suffix('"')?.into();
        self.at += 1;
        let texts = |all: Vec<&str>| all.into_iter().map(Arc::from).collect();
        let (operands, successors) = (self.list("("), texts(self.list("[")));
        let properties = self.group("<").and_then(|it| inside(tokens.slice(it), ""));
        let properties = texts(properties.map(items).unwrap_or_default());
        let mut regions = Vec::new();
        while self.eat(if regions.is_empty() { "(" } else { "," }) {
            regions.push(self.region(depth)?);
        }
        (regions.is_empty() || self.eat(")")).then_some(())?;
        let attributes = texts(self.list("{"));
        self.eat(":").then_some(())?;
        let operand_types = self.list("(");
        self.eat("->").then_some(())?;
        let result_types = match tokens.at(self.at) {
            "(" => self.list("("),
            _ => {
                let start = self.at;
                self.at += 1;
                self.group("<");
                vec![tokens.slice(start..self.at)]
            }
        };
        let results = self.values(&results, &result_types)?;
        let operands = self.values(&operands, &operand_types)?;
        Some(Op { id, name, results, operands, successors, properties, attributes, regions })
    }

    fn region(&mut self, depth: usize) -> Option<Vec<Block>> {
        (depth < MAX_DEPTH && self.eat("{")).then_some(())?;
        let mut blocks = Vec::new();
        while !self.eat("}") {
            let mut block = Block { label: "^bb0".into(), arguments: Vec::new(), ops: Vec::new() };
            if self.tokens.at(self.at).starts_with('^') {
                block.label = self.tokens.at(self.at).into();
                self.at += 1;
                for argument in self.list("(") {
                    let (name, of) = argument.split_once(':')?;
                    block.arguments.push(self.value(name, of));
                }
                self.eat(":").then_some(())?;
            }
            while !self.tokens.at(self.at).starts_with(['^', '}']) {
                block.ops.push(self.op(depth + 1)?);
            }
            blocks.push(block);
        }
        Some(blocks)
    }
}

/// Gives each use the id of its definition. Regions side by side may use the same names.
fn resolve<'a>(
    op: &mut Op,
    names: &'a [String],
    scopes: &mut Vec<HashMap<&'a str, usize>>,
) -> Option<()> {
    for operand in &mut op.operands {
        operand.id = *scopes.iter().rev().find_map(|it| it.get(&*names[operand.id]))?;
    }
    for region in &mut op.regions {
        let defined = region.iter().flat_map(|block| {
            block.arguments.iter().chain(block.ops.iter().flat_map(|op| &op.results))
        });
        scopes.push(defined.map(|it| (&*names[it.id], it.id)).collect());
        let mut ops = region.iter_mut().flat_map(|block| &mut block.ops);
        ops.try_for_each(|op| resolve(op, names, scopes))?;
        scopes.pop();
    }
    Some(())
}

pub fn types_of(values: &[Value]) -> String {
    values.iter().map(|it| &it.of).join(", ")
}

fn names_of(values: &[Value]) -> String {
    values.iter().map(|it| format!("%v{}", it.id)).join(", ")
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, results, operands, successors, properties, attributes, regions, .. } =
            self;
        let some = |open: &str, all: &[Arc<str>], close: &str| match all {
            [] => String::new(),
            _ => format!("{open}{}{close}", all.join(", ")),
        };
        if !results.is_empty() {
            write!(f, "{} = ", names_of(results))?;
        }
        write!(f, "\"{name}\"({}){}", names_of(operands), some("[", successors, "]"))?;
        f.write_str(&some(" <{", properties, "}>"))?;
        for (at, region) in regions.iter().enumerate() {
            f.write_str(if at == 0 { " ({\n" } else { ", {\n" })?;
            for Block { label, arguments, ops } in region {
                let list = arguments.iter().map(|it| format!("%v{}: {}", it.id, it.of)).join(", ");
                writeln!(f, "{label}({list}):")?;
                ops.iter().try_for_each(|op| writeln!(f, "{op}"))?;
            }
            f.write_str(if at + 1 == regions.len() { "})" } else { "}" })?;
        }
        let attributes = some(" {", attributes, "}");
        write!(f, "{attributes} : ({}) -> ({})", types_of(operands), types_of(results))
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.aliases, self.root, self.resources)
    }
}
