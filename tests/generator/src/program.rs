//! A program: a tree of ops, each with its text and its meaning.

use crate::{
    array::Array,
    machine::{Machine, Value},
    number::Elem,
    types::{Form, Type},
};
use itertools::Itertools;
use std::{fmt, rc::Rc};

/// Gives an op's results, or `None` if MLIR does not define them.
pub type Meaning = Rc<dyn Fn(&mut Machine, &[Block]) -> Option<Vec<Array>>>;

#[derive(Clone)]
pub struct Op {
    pub results: Vec<Value>,
    /// What follows the results' names. A `$` stands for the next block.
    pub text: String,
    /// What it needs at the top of the module, such as its callee. A `$` is as in `text`.
    pub symbol: String,
    pub blocks: Vec<Block>,
    pub meaning: Meaning,
}

#[derive(Clone, Default)]
pub struct Block {
    pub arguments: Vec<Value>,
    /// `^bb0(...):`, unless the op's own text names the arguments.
    pub label: String,
    pub ops: Vec<Op>,
    pub terminator: String,
    pub yields: Vec<Value>,
}

#[derive(Clone, Copy)]
pub struct Output {
    pub value: Value,
    /// How far a float may be from the evaluator's.
    pub ulps: u32,
}

#[derive(Clone, Default)]
pub struct Program {
    /// By the value's number.
    pub(crate) types: Vec<Type>,
    pub(crate) inputs: Vec<(Value, Array)>,
    pub(crate) ops: Vec<Op>,
    pub(crate) outputs: Vec<Output>,
}

pub fn list<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().join(", ")
}

/// An attribute of a static type. `None` if the array holds poison.
pub fn attribute(ty: &Type, array: &Array) -> Option<String> {
    fn nested(elem: Elem, array: &Array, index: &[usize]) -> Option<String> {
        let Some(&size) = array.shape.get(index.len()) else {
            return elem.literal(array.at(index)?);
        };
        let rows = (0..size).map(|i| nested(elem, array, &[index, &[i]].concat()));
        Some(format!("[{}]", rows.collect::<Option<Vec<_>>>()?.join(", ")))
    }
    Some(match &array.items()[..] {
        [] => "dense<>".into(),
        [item] if ty.form == Form::Scalar => ty.elem.literal(*item)?,
        items if items.iter().all_equal() => format!("dense<{}>", ty.elem.literal(items[0])?),
        _ => format!("dense<{}>", nested(ty.elem, array, &[])?),
    })
}

impl Op {
    pub fn constant(result: Value, ty: &Type, array: Array) -> Option<Self> {
        (ty.is_static() && ty.form != Form::MemRef).then_some(())?;
        Some(Self {
            results: vec![result],
            text: format!("arith.constant {} : {ty}", attribute(ty, &array)?),
            symbol: String::new(),
            blocks: Vec::new(),
            meaning: Rc::new(move |_, _| Some(vec![array.clone()])),
        })
    }

    /// Its text, while the symbols that it needs go to `symbols`.
    fn print(&self, symbols: &mut String) -> String {
        let mut blocks = self.blocks.iter().map(|block| block.print(symbols)).collect_vec();
        let mut fill = |text: &str| {
            let parts = text.split('$').map(String::from);
            parts.reduce(|before, after| before + &blocks.remove(0) + &after).unwrap_or_default()
        };
        let text = fill(&self.text);
        if !self.symbol.is_empty() {
            *symbols += &(fill(&self.symbol) + "\n");
        }
        if self.results.is_empty() { text } else { format!("{} = {text}", list(&self.results)) }
    }
}

fn run(ops: &[Op], machine: &mut Machine) -> Option<()> {
    for op in ops {
        let results = (op.meaning)(machine, &op.blocks)?;
        for (&value, array) in op.results.iter().zip_eq(results) {
            machine.set(value, array)?;
        }
    }
    Some(())
}

impl Block {
    pub fn run(&self, machine: &mut Machine, arguments: Vec<Array>) -> Option<Vec<Array>> {
        for (&value, array) in self.arguments.iter().zip_eq(arguments) {
            machine.set(value, array)?;
        }
        run(&self.ops, machine)?;
        Some(machine.all(&self.yields))
    }

    fn print(&self, symbols: &mut String) -> String {
        let ops = self.ops.iter().map(|op| op.print(symbols));
        let body = ops.chain([self.terminator.clone()]).join("\n");
        let label = self.label.lines().map(String::from);
        let mut lines = label.chain(body.lines().map(|line| format!("  {line}")));
        format!("{{\n{}\n}}", lines.join("\n"))
    }
}

/// The values that a text names, as often as it does.
pub fn mentions(text: &str) -> impl Iterator<Item = Value> {
    let number = |rest: &str| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    text.split("%v").skip(1).filter_map(number).map(Value)
}

impl Program {
    /// `None` if the program's behaviour is not defined.
    pub(crate) fn evaluate(&self) -> Option<Machine> {
        let mut machine = Machine::default();
        for (value, array) in &self.inputs {
            machine.set(*value, array.copy())?;
        }
        run(&self.ops, &mut machine)?;
        Some(machine)
    }

    /// `None` also if an output holds poison.
    pub(crate) fn expected(&self) -> Option<Vec<Array>> {
        let machine = self.evaluate()?;
        let arrays = self.outputs.iter().map(|output| machine[output.value].copy()).collect_vec();
        let is_defined = |array: &Array| !array.items().iter().any(|item| item.is_poison());
        arrays.iter().all(is_defined).then_some(arrays)
    }

    pub(crate) fn ty(&self, value: Value) -> &Type {
        &self.types[value.0]
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let inputs = self.inputs.iter().map(|(value, _)| format!("{value}: {}", self.ty(*value)));
        let outputs = self.outputs.iter().map(|output| output.value);
        let types = list(outputs.clone().map(|value| self.ty(value)));
        let terminator = match self.outputs.len() {
            0 => "return".into(),
            _ => format!("return {} : {types}", list(outputs)),
        };
        let mut symbols = String::new();
        let body = Block { ops: self.ops.clone(), terminator, ..Block::default() };
        let body = body.print(&mut symbols);
        writeln!(f, "{symbols}func.func @main({}) -> ({types}) {body}", list(inputs))
    }
}
