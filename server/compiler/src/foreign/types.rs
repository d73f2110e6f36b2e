//! Notes on each function what a tool's passes have dropped from its type, so that it can be called.

use super::visit::{Visit, as_log};
use itertools::Itertools;
use lowerdeck_mlir::{
    Attribute, Module, Op, Symbols, array_attr, definitions, integers_attr, silently,
};
use lowerdeck_passes::note_types::EARLIER_TYPES;
use lowerdeck_text::{
    frameworks::unsigned_in_torch,
    log::{self, Item},
    tool::declarations,
};

/// The places of the parameters and then results that were unsigned in the source.
pub const UNSIGNED: &str = "lowerdeck.unsigned";

pub fn note_types(module: Op, visit: &Visit) {
    let symbols = Symbols::of(module);
    for (name, places) in unsigned_in_torch(&visit.parsed.stdout) {
        let places = integers_attr(&places.into_iter().map(|it| Some(it as i64)).collect_vec());
        symbols.get(&name).into_iter().for_each(|it| it.set_attribute(UNSIGNED, places));
    }
    let lowered = definitions(module).filter(|it| it.name() == "llvm.func").collect_vec();
    if lowered.is_empty() {
        return;
    }
    let mut heads = Vec::new();
    log::read(&as_log(&visit.parsed, &visit.dumped), &mut |item| {
        if let Item::Step(step) = item {
            heads.extend(step.text.iter().flat_map(|it| declarations(it)));
        }
    });
    let heads = heads.into_iter().into_group_map();
    for function in lowered {
        let own = function.symbol().and_then(|it| heads.get(&it)).into_iter().flatten();
        let types = own.dedup().filter_map(|it| type_in(it)).dedup().collect_vec();
        if !types.is_empty() {
            function.set_attribute(EARLIER_TYPES, array_attr(&types));
        }
    }
}

fn type_in(declaration: &str) -> Option<Attribute> {
    let module = silently(|| Module::parse(declaration, "", None))??;
    module.root().find_all("func.func").first()?.attribute("function_type")
}
