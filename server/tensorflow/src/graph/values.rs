//! A proto's values as the text of MLIR's attributes and types.

use super::{
    proto::Message,
    tensor::{self, data_type},
};
use crate::tfg::{Attributes, placeholder, quoted};
use itertools::Itertools;
use lowerdeck_mlir::{Attribute, context};
use prost_reflect::{FieldDescriptor, Kind, Value};

/// The entries of an `attr` map, of which the last of a name counts.
pub fn of_entries(holder: Message<'_>, prefix: &str) -> Result<Attributes, String> {
    let entries = holder.messages("attr").map(|entry| {
        let name = Some(entry.text("key")).filter(|name| !name.is_empty());
        let name = name.ok_or("an attribute has no `key`")?;
        named(format!("{prefix}{name}"), message(entry.message("value")))
    });
    entries.collect()
}

/// The fields that are set and that `rename` has a name for.
pub fn of_fields(
    holder: Message<'_>,
    rename: impl Fn(&str) -> Option<String>,
) -> Result<Attributes, String> {
    let fields = holder.fields().filter_map(|(field, value)| {
        // A flag is set only if it is true.
        let text =
            || if value.as_bool().is_some() { Ok("unit".into()) } else { any(&field, value) };
        Some(named(rename(field.name())?, text()))
    });
    fields.collect()
}

fn named(name: String, text: Result<String, String>) -> Result<(String, Attribute), String> {
    let parse = |text: String| Attribute::parse(context(), &text).ok_or("is out of range".into());
    match text.and_then(parse) {
        Ok(attribute) => Ok((name, attribute)),
        Err(cause) => Err(format!("the attribute `{name}` {cause}")),
    }
}

fn any(field: &FieldDescriptor, value: &Value) -> Result<String, String> {
    Ok(match value {
        Value::Bool(value) => value.to_string(),
        Value::I32(value) => format!("{value} : i32"),
        Value::F32(value) => format!("0x{:08X} : f32", value.to_bits()),
        Value::F64(value) => format!("0x{:016X} : f64", value.to_bits()),
        Value::U64(value) => format!("{value} : ui64"),
        Value::String(name) if field.name() == "placeholder" => placeholder(name),
        Value::String(text) => quoted(text),
        Value::Bytes(bytes) => quoted(bytes),
        Value::EnumNumber(number) => match field.kind() {
            Kind::Enum(names) if names.name() != "DataType" => {
                names.get_value(*number).map_or(number.to_string(), |value| quoted(value.name()))
            }
            _ => data_type((*number).into()),
        },
        Value::Message(inner) => message(Message(Some(inner)))?,
        Value::List(items) => enclosed("[]", items.iter().map(|item| any(field, item)))?,
        integer => integer.to_string(),
    })
}

fn enclosed(
    brackets: &str,
    items: impl Iterator<Item = Result<String, String>>,
) -> Result<String, String> {
    let (open, close) = brackets.split_at(1);
    items.process_results(|mut items| format!("{open}{}{close}", items.join(", ")))
}

fn message(of: Message<'_>) -> Result<String, String> {
    match &*of.type_name() {
        "" | "AttrValue" => of.fields().next().map_or(Ok("unit".into()), |it| any(&it.0, it.1)),
        "ListValue" => {
            let lists = of.fields().map(|(field, _)| (of.list(field.name()), field));
            let items = lists.flat_map(|(list, field)| list.iter().map(move |it| any(&field, it)));
            enclosed("[]", items)
        }
        "TensorShapeProto" if of.number("unknown_rank") != 0 => Ok("#tf_type.shape<*>".into()),
        "TensorShapeProto" => {
            let sizes = of.messages("dim").map(|dim| dim.number("size"));
            let mut sizes = sizes.map(|size| if size < 0 { "?".into() } else { size.to_string() });
            Ok(format!("#tf_type.shape<{}>", sizes.join("x")))
        }
        "TensorProto" => tensor::dense(of)?.map_or_else(|| dictionary(of), Ok),
        "NameAttrList" => {
            let function = match of.text("name") {
                "" => quoted(""),
                name => format!("@{}", quoted(name)),
            };
            let bound =
                of_entries(of, "").map_err(|cause| format!("is a function where {cause}"))?;
            let mut bound = bound.iter().map(|(name, value)| format!("{} = {value}", quoted(name)));
            Ok(match bound.join(", ") {
                none if none.is_empty() => function,
                bound => format!("{{name = {function}, attr = {{{bound}}}}}"),
            })
        }
        _ => dictionary(of),
    }
}

fn dictionary(of: Message<'_>) -> Result<String, String> {
    let entry = |(field, value): (FieldDescriptor, _)| {
        Ok(format!("{} = {}", field.name(), any(&field, value)?))
    };
    enclosed("{}", of.fields().map(entry))
}
