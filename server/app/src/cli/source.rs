//! The file that a command is given, as a request's `source`.

use anyhow::Context;
use lowerdeck_api::Language;
use lowerdeck_tensorflow::graph;
use lowerdeck_text::frameworks::is_bytecode;
use std::{fs, io::Read, path::Path};
use url::Url;

/// A MetaGraph's `meta` is here so that the error can name it.
const GRAPH_EXTENSIONS: [&str; 8] =
    ["pb", "pbtxt", "pbtext", "prototxt", "textproto", "txtpb", "graphdef", "meta"];

/// The text, and its language: the one given, or else the one that the file's name tells.
pub fn read(
    path: &Path,
    given: Option<Language>,
    disassemble: impl FnOnce(&[u8]) -> anyhow::Result<String>,
) -> anyhow::Result<(String, Language)> {
    let extension = path.extension().unwrap_or_default();
    let is_graph = GRAPH_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    let language = given.unwrap_or(if is_graph { Language::Graphdef } else { Language::Mlir });
    let bytes = read_bytes(path)?;
    let text = match language {
        Language::Mlir if is_bytecode(&bytes) => disassemble(&bytes)?,
        Language::Graphdef => graph::text_of(&bytes)
            .with_context(|| format!("cannot read {} as a graph", path.display()))?,
        _ => encoding_rs::UTF_8.decode(&bytes).0.into_owned(),
    };
    Ok((text, language))
}

/// What diagnostics call the source.
pub fn name_of(file: Option<&Path>, kernel: Option<&str>) -> String {
    match file {
        Some(file) if file == Path::new("-") => "<stdin>".into(),
        Some(file) => match file.to_str().and_then(|text| Url::parse(text).ok()) {
            // A link's URL may hold a password.
            Some(url) if url.has_host() => url.origin().ascii_serialization() + url.path(),
            _ => file.display().to_string(),
        },
        None => format!("{}.mlir.tmpl", kernel.unwrap_or_default()),
    }
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path)?).0.into_owned())
}

/// `-` is standard input.
fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = match path == Path::new("-") {
        true => std::io::stdin().read_to_end(&mut bytes),
        false => fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
    };
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}
