//! TensorFlow's GraphDef, from its text or its bytes to a module of the tfg dialect.
//!
//! [`text_of`] does not touch MLIR, and is safe in any process.

mod binary;
mod fault;
mod function;
mod importer;
mod mistaken;
mod nodes;
mod outline;
mod proto;
mod tensor;
mod text;
mod values;

pub use binary::{BinaryError, text_of};
pub use mistaken::mistaken_for_mlir;

use fault::Fault;
use importer::Importer;
use lowerdeck_api::{Diagnostic, Kind, Severity};
use lowerdeck_mlir::{Builder, Module, context};
use lowerdeck_text::source::Source;
use nodes::Scope;
use outline::Outline;
use proto::Message;
use std::collections::HashMap;

/// The module has yet to be verified. `warn` hears of the fields that are left out.
pub fn read(source: &Source, warn: impl FnMut(Diagnostic)) -> Result<Module, Diagnostic> {
    if let Some(error) = mistaken::mistaken_for_graph(&source.text) {
        return Err(error);
    }
    let outline = Outline::of(&source.text);
    let left_out = text::passed_over(&outline);
    left_out.map(|it| it.located(Severity::Warning, Kind::Ignored, source)).for_each(warn);
    text::parse(&source.text, &outline)
        .and_then(|graph| import(Message(Some(&graph)), &outline, source))
        .map_err(|error| error.located(Severity::Error, Kind::Syntax, source))
}

fn import(graph: Message<'_>, outline: &Outline, source: &Source) -> Result<Module, Fault> {
    let library = graph.message("library");
    let functions = || library.messages("function").zip(&outline.functions);
    let mut signatures = HashMap::new();
    for (function, (offset, _)) in functions() {
        let signature = function.message("signature");
        let name = signature.text("name");
        if name.is_empty() {
            return Err(Fault::at(*offset, "This function's `signature` has no `name`."));
        }
        if signatures.insert(name, signature).is_some() {
            let message = format!("The library has a duplicate of the function `{name}`.");
            return Err(Fault::at(*offset, message));
        }
    }
    let gradients = library.messages("gradient");
    let gradients = gradients.map(|it| (it.text("function_name"), it.text("gradient_func")));
    let gradients = gradients.filter(|(_, gradient)| !gradient.is_empty()).collect();
    let importer = Importer { source, signatures, gradients };

    context().get_or_load_dialect("tfg");
    let module = Module::new(importer.location(0));
    let top = module.root().body();
    let b = Builder::at_end(top, importer.location(0));
    let op = b.op("tfg.graph", &[], &[]).region(b.region(&[], |_, _| ())).build();
    let versions = values::of_fields(graph.message("versions"), |field| Some(field.into()));
    for (name, value) in versions.map_err(|cause| Fault::at(0, cause))? {
        op.set_attribute(&name, value);
    }
    let nodes = graph.messages("node").zip(outline.nodes.iter().copied());
    importer.nodes(nodes, &[], op.body(), &mut Scope::default())?;
    functions().try_for_each(|(function, places)| importer.function(function, places, top))?;
    Ok(module)
}
