//! Writes the types as TypeScript, from their JSON schemas.

use crate::crossing::define_all;
use schemars::generate::SchemaSettings;
use serde_json::Value;
use std::{env, fs};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../static/wire/types.ts");
const COMMAND: &str = "cd web && LOWERDECK_BLESS=1 cargo test -p lowerdeck-wire";

#[test]
fn the_typescript_has_the_same_types() {
    let text = declarations();
    if env::var_os("LOWERDECK_BLESS").is_some() {
        fs::write(FILE, &text).unwrap();
    }
    let is_current = fs::read_to_string(FILE).is_ok_and(|written| written == text);
    assert!(is_current, "static/wire/types.ts is out of date. Write it with: {COMMAND}");
}

fn declarations() -> String {
    let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    define_all(&mut generator);
    let mut text = format!("// Made from `web/wire`, by: {COMMAND}\n");
    for (name, schema) in generator.definitions() {
        text += &format!("\n{}export type {name} = {};\n", comment(schema, ""), type_of(schema));
    }
    text
}

/// It panics at a kind of schema that it does not know, and never falls back on `any`.
fn type_of(schema: &Value) -> String {
    let each = |key: &str, of: &dyn Fn(&Value) -> String| {
        Some(schema[key].as_array()?.iter().map(of).collect::<Vec<_>>().join(" | "))
    };
    let named = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next());
    (named.map(String::from))
        .or_else(|| schema.get("const").map(Value::to_string))
        .or_else(|| each("enum", &Value::to_string))
        .or_else(|| each("oneOf", &type_of))
        .or_else(|| each("anyOf", &type_of))
        .or_else(|| each("type", &|kind| of_kind(kind, schema)))
        .unwrap_or_else(|| of_kind(&schema["type"], schema))
}

fn of_kind(kind: &Value, schema: &Value) -> String {
    match kind.as_str().unwrap_or_default() {
        "integer" | "number" => "number".into(),
        kind @ ("string" | "boolean" | "null") => kind.into(),
        "array" => array(schema),
        "object" => object(schema),
        _ => panic!("no TypeScript for {schema}"),
    }
}

fn array(schema: &Value) -> String {
    let length = schema["maxItems"].as_u64().filter(|&most| schema["minItems"] == most);
    let items = match (schema["prefixItems"].as_array(), length) {
        (Some(items), _) => items.iter().map(type_of).collect(),
        (None, Some(length)) => vec![type_of(&schema["items"]); length as usize],
        (None, None) => match type_of(&schema["items"]) {
            item if item.contains(" | ") => return format!("({item})[]"),
            item => return format!("{item}[]"),
        },
    };
    format!("[{}]", items.join(", "))
}

fn object(schema: &Value) -> String {
    let fields = schema["properties"].as_object().unwrap_or_else(|| panic!("{schema} is a map"));
    let lines = fields.iter().map(|(name, field)| {
        let is_required =
            schema["required"].as_array().is_some_and(|it| it.contains(&name.as_str().into()));
        let mark = if is_required { "" } else { "?" };
        format!("{}  {name}{mark}: {};\n", comment(field, "  "), type_of(field))
    });
    format!("{{\n{}}}", lines.collect::<String>())
}

fn comment(schema: &Value, indent: &str) -> String {
    let text = schema["description"].as_str().map(|it| it.replace('\n', &format!("\n{indent} * ")));
    text.map(|text| format!("{indent}/** {text} */\n")).unwrap_or_default()
}
