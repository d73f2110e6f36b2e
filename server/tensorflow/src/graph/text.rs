//! From a text proto to a message.

use super::{
    fault::Fault,
    outline::{Outline, Unknown},
    proto::{IGNORED, MAX_DEPTH, graph_def},
};
use itertools::Itertools;
use lowerdeck_text::words;
use miette::Diagnostic;
use prost_reflect::DynamicMessage;

/// The messages that hold the values which a graph computes with.
const VALUES: [&str; 6] =
    ["AttrEntry", "AttrValue", "ListValue", "TensorProto", "TensorShapeProto", "Dim"];

/// Most fields that the schema lacks are passed over, since TensorFlow adds some with each release.
pub fn parse(text: &str, outline: &Outline) -> Result<DynamicMessage, Fault> {
    if let Some(offset) = outline.too_deep {
        return Err(Fault::at(offset, format!("Messages nest more than {MAX_DEPTH} deep here.")));
    }
    let mut known = text.as_bytes().to_vec();
    outline.unknown.iter().for_each(|field| known[field.bytes.clone()].fill(b' '));
    let parsed = DynamicMessage::parse_text_format(graph_def(), &String::from_utf8_lossy(&known));
    let graph = parsed.map_err(|error| {
        let label = error.labels().and_then(|mut labels| labels.next());
        let offset = label.map_or(text.trim_end().len(), |label| label.offset());
        Fault::at(offset, format!("This is not a valid text proto: {error}."))
    })?;
    let unclear = |offset| Fault::at(offset, "Two fields run together here: put a space between.");
    let fault = outline.stuck.map(unclear).or_else(|| unknown(outline).find_map(refusal));
    fault.map_or(Ok(graph), Err)
}

fn unknown(outline: &Outline) -> impl Iterator<Item = &Unknown> {
    outline.unknown.iter().filter(|field| field.within.name() != IGNORED)
}

/// It came from a binary graph, and nothing tells what it is for.
fn is_numbered(field: &Unknown) -> bool {
    field.name.bytes().all(|byte| byte.is_ascii_digit())
}

fn may_matter(field: &Unknown) -> bool {
    is_numbered(field) || VALUES.contains(&field.within.name())
}

fn refusal(field: &Unknown) -> Option<Fault> {
    let (name, within) = (&field.name, field.within.name());
    let message = match may_matter(field).then(|| is_numbered(field))? {
        true => format!(
            "This {within} has a field number {name}, which Lowerdeck does not know and which may \
             change what the graph computes. If it does not, take this line out of the graph's \
             text, which `--print-after source` prints."
        ),
        false => format!(
            "`{name}` is no field of a {within}, and the value might be another without it.{}",
            near(field)
        ),
    };
    Some(Fault::at(field.bytes.start, message))
}

fn near(Unknown { name, within, .. }: &Unknown) -> String {
    let names = within.fields().map(|field| field.name().to_owned()).collect_vec();
    words::did_you_mean(name, names.iter().map(String::as_str))
}

/// A warning for the first of each kind of field that was passed over: it may be misspelt.
pub fn passed_over(outline: &Outline) -> impl Iterator<Item = Fault> {
    let harmless = unknown(outline).filter(|field| !may_matter(field));
    harmless.unique_by(|field| (&field.name, field.within.name())).take(20).map(|field| {
        let (name, within, near) = (&field.name, field.within.name(), near(field));
        let message = format!("`{name}` is left out: it is no field of a {within}.{near}");
        Fault::at(field.bytes.start, message)
    })
}
