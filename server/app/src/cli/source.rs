//! The file that `run` and `share` are given, as a request's `source`.

use super::read_bytes;
use anyhow::Context;
use lowerdeck_api::Language;
use lowerdeck_tensorflow::graph;
use std::path::Path;

/// A MetaGraph's `meta` is here so that the error can name it.
const GRAPH_EXTENSIONS: [&str; 8] =
    ["pb", "pbtxt", "pbtext", "prototxt", "textproto", "txtpb", "graphdef", "meta"];

/// The text, and its language: the one given, or else the one that the file's name tells.
pub fn read(path: &Path, given: Option<Language>) -> anyhow::Result<(String, Language)> {
    let extension = path.extension().unwrap_or_default();
    let is_graph = GRAPH_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    let language = given.unwrap_or(if is_graph { Language::Graphdef } else { Language::Mlir });
    let bytes = read_bytes(path)?;
    let text = match language {
        Language::Graphdef => graph::text_of(&bytes)
            .with_context(|| format!("cannot read {} as a graph", path.display()))?,
        _ => encoding_rs::UTF_8.decode(&bytes).0.into_owned(),
    };
    Ok((text, language))
}
