//! Texts that are not what the request's `language` says.

use super::binary::{META_GRAPH, SAVED_MODEL, is_binary};
use lowerdeck_api::{Diagnostic, Fix, Kind, Language, Position};
use lowerdeck_text::words::regex;
use regex::Regex;
use std::sync::LazyLock;

/// The field that a text proto begins with. The colon of a scalar comes before a digit.
static FIRST_FIELD: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?:\s|#[^\n]*\n)*([a-z_]+)\s*(?::\s*\d|:?\s*[{<\[])"));

/// The field that a GraphDef or one of its wrappers begins with, and what is wrong with a wrapper.
fn first_field(text: &str) -> Option<Result<(), &'static str>> {
    match FIRST_FIELD.captures(text)?.get(1)?.as_str() {
        "node" | "library" | "version" | "versions" | "debug_info" => Some(Ok(())),
        "meta_info_def" | "graph_def" => Some(Err(META_GRAPH)),
        "saved_model_schema_version" | "meta_graphs" => Some(Err(SAVED_MODEL)),
        _ => None,
    }
}

fn at_start(message: &str) -> Diagnostic {
    Diagnostic::error(Kind::WrongLanguage, message).at(Some(Position { line: 1, column: 1 }))
}

fn switch(message: &str, label: &str, language: Language) -> Diagnostic {
    at_start(message).with_fix(Fix {
        label: label.into(),
        language: Some(language),
        ..Fix::default()
    })
}

/// The error for a GraphDef that came as MLIR.
pub fn mistaken_for_mlir(text: &str) -> Option<Diagnostic> {
    let message = "This is a TensorFlow GraphDef, not MLIR. Set `language` to `graphdef`.";
    let error = |()| switch(message, "Open as a graph", Language::Graphdef);
    Some(first_field(text)?.map_or_else(at_start, error))
}

/// The error for something else that came as a GraphDef.
pub fn mistaken_for_graph(text: &str) -> Option<Diagnostic> {
    if let Some(field) = first_field(text) {
        return field.err().map(at_start);
    }
    let mlir = regex(r#"(?m)^\s*(?:module\b|(?:func\.|tfg\.)?func\s+[@p]|tfg\.graph|"?builtin\.)"#);
    let message = "This is MLIR, not a GraphDef. Set `language` to `mlir`.";
    let binary = "This is a binary GraphDef, and `source` is text. Open the file itself, or have \
                  `POST /api/v1/graphs/text` turn it into text.";
    (mlir.is_match(text).then(|| switch(message, "Open as MLIR", Language::Mlir)))
        .or_else(|| is_binary(text.as_bytes()).then(|| at_start(binary)))
}
