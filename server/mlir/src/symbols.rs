//! A module's symbols, for passes that add some.

use crate::{
    Builder, Op, Region, Type, Value, context, counts_attr, string_attr, symbol, type_attr,
    types_of,
};
use itertools::Itertools;
use melior::dialect::llvm;
use std::collections::HashMap;

/// What is added to the name of a module's own function, where a library has one of that name.
pub const RENAMED: &str = ".own";

pub struct Symbols {
    module: Op,
    by_name: HashMap<String, Op>,
}

impl Symbols {
    /// Runs `rewrite` on the outer module and on each module in it.
    pub fn in_each_module<E>(
        root: Op,
        rewrite: impl FnMut(Self) -> Result<(), E>,
    ) -> Result<(), E> {
        root.find_all("builtin.module").into_iter().map(Self::of).try_for_each(rewrite)
    }

    pub fn of(module: Op) -> Self {
        let named = module.body().ops().into_iter().filter_map(|op| Some((op.symbol()?, op)));
        Self { module, by_name: named.collect() }
    }

    /// The module's own functions of a kind: `func.func` or `llvm.func`.
    pub fn functions(&self, kind: &str) -> Vec<Op> {
        self.module.body().ops().into_iter().filter(|op| op.name() == kind).collect()
    }

    pub fn get(&self, name: &str) -> Option<Op> {
        self.by_name.get(name).copied()
    }

    /// `stem`, with a number after it if that is taken.
    pub fn fresh_name(&self, stem: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let mut names = [stem.to_owned()].into_iter().chain(numbered);
        names.find(|name| !self.by_name.contains_key(name)).unwrap_or_default()
    }

    /// Adds what `make` builds at the module's end, unless the name is there already.
    pub fn ensure(&mut self, name: &str, make: impl FnOnce(Builder) -> Op) {
        let end = Builder::at_end(self.module.body(), self.module.location());
        self.by_name.entry(name.to_owned()).or_insert_with(|| make(end));
    }

    pub fn declare(&mut self, name: &str, of: Type) {
        self.ensure(name, |b| b.function(name, of, Region::default()));
    }

    /// As [`Self::declare`], for a function of a library. One of the module's own that has its name
    /// gets another, and so do all the calls that there are.
    pub fn declare_foreign(&mut self, name: &str, of: Type) {
        if let Some(own) = self.get(name).filter(|own| !own.blocks().is_empty()) {
            let other = format!("{name}{RENAMED}");
            own.rename(&other);
            self.by_name.remove(name);
            self.by_name.insert(other, own);
        }
        self.declare(name, of);
    }

    /// Adds an `llvm.call`, and the declaration of its function.
    pub fn call_in_llvm(
        &mut self,
        b: Builder,
        name: &str,
        operands: &[Value],
        results: &[Type],
    ) -> Vec<Value> {
        let result = results.first().copied().unwrap_or_else(|| llvm::r#type::void(context()));
        let of = llvm::r#type::function(result, &types_of(operands), false);
        self.ensure(name, |end| {
            let function = end.op("llvm.func", &[], &[]).attr("sym_name", string_attr(name));
            function.attr("function_type", type_attr(of)).region(Region::default()).build()
        });
        let call = b.op("llvm.call", operands, results).attr("callee", symbol(name));
        let call = call.attr("op_bundle_sizes", counts_attr(&[])).segments(&[operands.len(), 0]);
        call.build().results()
    }
}

/// The functions that have a body.
pub fn definitions(module: Op) -> impl Iterator<Item = Op> {
    let is_function = |op: &Op| matches!(op.name(), "func.func" | "llvm.func");
    let ops = module.body().ops().into_iter();
    ops.filter(move |op| is_function(op) && op.region_block(0).is_some())
}

/// The `tf_entry` function, else `main`, else the only public one that is no other's helper.
pub fn default_entry(module: Op) -> Option<Op> {
    let find = |test: fn(&Op) -> bool| definitions(module).find(test);
    let is_public = |op: &Op| op.text_attribute("sym_visibility").is_none_or(|is| is == "public");
    let is_wrapper = |op: &Op| op.symbol().is_some_and(|it| it.starts_with("_mlir_ciface_"));
    let written = || definitions(module).filter(move |op| !is_wrapper(op));
    let outermost = || {
        let name = |op: Op| format!("@{}", op.symbol().unwrap_or_default());
        let called = written().flat_map(|caller| {
            let callees = caller.walk().into_iter().filter_map(|op| op.attribute("callee"));
            callees.map(|it| it.to_string()).filter(move |it| *it != name(caller))
        });
        let called: std::collections::HashSet<_> = called.collect();
        written().filter(|op| is_public(op) && !called.contains(&name(*op))).exactly_one().ok()
    };
    find(|op| op.attribute("tf_entry").is_some())
        .or_else(|| find(|op| op.symbol().is_some_and(|name| name == "main")))
        .or_else(|| definitions(module).filter(is_public).exactly_one().ok())
        .or_else(outermost)
}
