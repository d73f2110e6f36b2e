//! A function of the graph's library, as a `tfg.func`.

use super::{
    fault::Fault, importer::Importer, nodes::Scope, proto::Message, tensor::data_type, values,
};
use crate::{
    outputs::tensors,
    tfg::{Attributes, BuildGraph, Parameter},
};
use itertools::Itertools;
use lowerdeck_mlir::{Block, Builder, attr, string_attr, symbol, ty};

impl<'a> Importer<'a> {
    pub(super) fn function(
        &self,
        function: Message<'a>,
        (offset, node_offsets): &(usize, Vec<usize>),
        module: Block,
    ) -> Result<(), Fault> {
        let signature = function.message("signature");
        let name = signature.text("name");
        let fault = |rest: String| Fault::at(*offset, format!("The function `{name}` {rest}"));
        let invalid = |cause: String| fault(format!("is not valid: {cause}."));

        let arguments = signature.messages("input_arg").zip(0..).map(|(argument, index)| {
            let entry = function.messages("arg_attr").rfind(|entry| entry.number("key") == index);
            let own =
                values::of_entries(entry.map_or(Message(None), |it| it.message("value")), "tf.");
            parameter(argument, own?, false)
        });
        let arguments: Vec<_> = arguments.try_collect().map_err(invalid)?;
        let results = signature.messages("output_arg");
        let results = results.map(|result| parameter(result, Attributes::new(), true));
        let results: Vec<_> = results.try_collect().map_err(invalid)?;
        let b = Builder::at_end(module, self.location(*offset));
        let op = b.graph_function(name, &arguments, &results);
        for (name, value) in self.function_attributes(function).map_err(invalid)? {
            op.set_attribute(&name, value);
        }

        let mut scope = Scope::default();
        for (argument, value) in signature.messages("input_arg").zip(op.body().arguments()) {
            if !scope.add_argument(argument.text("name"), value, *offset) {
                return Err(fault(format!("has two arguments named `{}`.", argument.text("name"))));
            }
        }
        let look_up = |map: &str, key: &str| {
            let entry = function.messages(map).rfind(|entry| entry.text("key") == key);
            entry
                .map(|it| it.text("value"))
                .ok_or_else(|| fault(format!("has no `{map}` for `{key}`.")))
        };
        let data = signature.messages("output_arg").map(|it| look_up("ret", it.text("name")));
        let control = signature.texts("control_output").map(|key| look_up("control_ret", key));
        let returned: Vec<_> = (data.map_ok(str::to_owned))
            .chain(control.map_ok(|node| format!("^{node}")))
            .try_collect()?;
        let nodes = function.messages("node_def").zip(node_offsets.iter().copied());
        self.nodes(nodes, &returned, op.body(), &mut scope)?;
        let values = returned.iter().map(|input| scope.values(input)).flatten_ok().map_ok(|it| *it);
        let values: Vec<_> = values.try_collect().map_err(|it| fault(format!("returns {it}")))?;
        Builder::at_end(op.body(), b.location).op("tfg.return", &values, &[]).build();
        Ok(())
    }

    fn function_attributes(&self, function: Message<'_>) -> Result<Attributes, String> {
        let signature = function.message("signature");
        let mut all = values::of_entries(function, "tf.")?;
        all.extend(values::of_fields(signature, |field| match field {
            "name" | "input_arg" | "output_arg" | "control_output" | "deprecation" => None,
            "description" | "is_stateful" => Some(field.into()),
            "attr" => Some("tfg.func_attrs".into()),
            _ => Some(format!("tfg.{field}")),
        })?);
        for (index, name) in signature.texts("control_output").enumerate() {
            all.insert(format!("tfg.control_ret_name_{index}"), string_attr(name));
        }
        if let Some(gradient) = self.gradients.get(signature.text("name")) {
            all.insert("gradient".into(), symbol(gradient));
        }
        let ids = function.messages("resource_arg_unique_id").collect_vec();
        for field in ["key", "value"].into_iter().filter(|_| !ids.is_empty()) {
            let numbers = ids.iter().map(|entry| entry.number(field) as i32).join(", ");
            let dense = attr(&format!("dense<[{numbers}]> : tensor<{}xi32>", ids.len()));
            all.insert(format!("resource_arg_unique_ids_{field}s"), dense);
        }
        Ok(all)
    }
}

fn parameter(of: Message<'_>, mut all: Attributes, is_result: bool) -> Result<Parameter, String> {
    let shapes = all.get("tf._output_shapes").map(|&list| ("_output_shapes".to_owned(), list));
    let element = ty(&data_type(of.number("type")));
    let tensor = tensors("", &[element], &shapes.into_iter().collect())[0];
    all.extend(values::of_fields(of, |field| match field {
        "type" => is_result.then(|| "tfg.dtype".into()),
        _ => Some(format!("tfg.{field}")),
    })?);
    Ok((tensor, all))
}
