//! A binary GraphDef as the text proto that TensorFlow would write for it.
//!
//! This runs in the server's own process, so it writes fields out as it meets them. A decoded
//! message could take fifty times the memory of its bytes.

use super::proto::{IGNORED, MAX_DEPTH, graph_def};
use encoding_rs::{Encoding, UTF_8};
use prost_reflect::{
    FieldDescriptor, Kind, MessageDescriptor, Value,
    prost::encoding::{WireType, decode_key, decode_varint},
};
use std::iter;

/// A graph's text can be a hundred times as long as its bytes.
const MAX_TEXT_MIB: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum BinaryError {
    #[error("{0}")]
    NoGraph(&'static str),
    #[error("The graph's text would be over the size limit of {MAX_TEXT_MIB} MiB.")]
    TooLarge,
}

const DAMAGED: BinaryError = BinaryError::NoGraph(
    "This is not a whole binary GraphDef: it is another kind of file, or is damaged or cut short.",
);

/// Every node has the tag of its `op`, 0x12, which no text has.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| matches!(byte, 0..=8 | 0x0e..=0x19))
}

/// The text proto of a file in either form, whatever its name says.
pub fn text_of(bytes: &[u8]) -> Result<String, BinaryError> {
    if Encoding::for_bom(bytes).is_some() || !is_binary(bytes) {
        return Ok(UTF_8.decode(bytes).0.into_owned());
    }
    let holds_graph = |wrapper| {
        let node = field(wrapper, 2).and_then(|graph| field(graph, 1));
        node.is_some_and(|node| field(node, 1).and(field(node, 2)).is_some())
    };
    if holds_graph(bytes) {
        return Err(BinaryError::NoGraph(META_GRAPH));
    }
    if field(bytes, 2).is_some_and(holds_graph) {
        return Err(BinaryError::NoGraph(SAVED_MODEL));
    }
    let (schema, mut writer) = (graph_def(), Writer { text: String::new() });
    if !fields(bytes).map_while(|field| field).any(|field| schema.get_field(field.0).is_some()) {
        return Err(DAMAGED);
    }
    writer.message(&schema, bytes, 0)?;
    Ok(writer.text)
}

/// Takes one value's bytes off the front.
fn take<'a>(bytes: &mut &'a [u8], wire: WireType) -> Option<&'a [u8]> {
    let length = match wire {
        WireType::Varint => bytes.iter().position(|byte| byte & 0x80 == 0)? + 1,
        WireType::ThirtyTwoBit => 4,
        WireType::SixtyFourBit => 8,
        WireType::LengthDelimited => decode_varint(bytes).ok()?.try_into().ok()?,
        WireType::StartGroup | WireType::EndGroup => return None,
    };
    bytes.split_off(..length)
}

/// Each field's number, wire type and bytes, or `None` for one that is damaged.
fn fields(mut bytes: &[u8]) -> impl Iterator<Item = Option<(u32, WireType, &[u8])>> {
    iter::from_fn(move || {
        (!bytes.is_empty()).then(|| {
            let (number, wire) = decode_key(&mut bytes).ok()?;
            Some((number, wire, take(&mut bytes, wire)?))
        })
    })
}

/// The first message or string of this number.
fn field(message: &[u8], number: u32) -> Option<&[u8]> {
    let mut sound = fields(message).map_while(|field| field);
    sound.find(|it| (it.0, it.1) == (number, WireType::LengthDelimited)).map(|it| it.2)
}

fn scalar(kind: &Kind, mut bytes: &[u8]) -> Option<String> {
    let mut varint = || decode_varint(&mut bytes).ok();
    Some(match kind {
        Kind::Bool => (varint()? != 0).to_string(),
        Kind::Int32 => (varint()? as i32).to_string(),
        Kind::Int64 => (varint()? as i64).to_string(),
        Kind::Uint32 | Kind::Uint64 => varint()?.to_string(),
        Kind::Enum(names) => {
            let number = varint()? as i32;
            names.get_value(number).map_or(number.to_string(), |value| value.name().into())
        }
        Kind::Float => format!("{:?}", f32::from_le_bytes(bytes.try_into().ok()?)).to_lowercase(),
        Kind::Double => format!("{:?}", f64::from_le_bytes(bytes.try_into().ok()?)).to_lowercase(),
        _ => Value::Bytes(bytes.to_vec().into()).to_string(),
    })
}

struct Writer {
    text: String,
}

impl Writer {
    /// Fields that the schema lacks go by their numbers, since the bytes do not tell their names.
    fn message(
        &mut self,
        of: &MessageDescriptor,
        bytes: &[u8],
        depth: usize,
    ) -> Result<(), BinaryError> {
        fields(bytes).try_for_each(|field| {
            let (number, wire, bytes) = field.filter(|_| depth < MAX_DEPTH).ok_or(DAMAGED)?;
            match of.get_field(number) {
                Some(field) => self.field(&field, wire, bytes, depth),
                None if of.name() == IGNORED => Ok(()),
                None => {
                    let kind = if wire == WireType::Varint { Kind::Uint64 } else { Kind::Bytes };
                    self.line(depth, &format!("{number}: {}", scalar(&kind, bytes).ok_or(DAMAGED)?))
                }
            }
        })
    }

    fn field(
        &mut self,
        field: &FieldDescriptor,
        wire: WireType,
        mut bytes: &[u8],
        depth: usize,
    ) -> Result<(), BinaryError> {
        let (name, kind) = (field.name(), field.kind());
        if wire != kind.wire_type() {
            (field.is_list() && wire == WireType::LengthDelimited).then_some(()).ok_or(DAMAGED)?;
            while !bytes.is_empty() {
                let packed = take(&mut bytes, kind.wire_type()).ok_or(DAMAGED)?;
                self.field(field, kind.wire_type(), packed, depth)?;
            }
            Ok(())
        } else if let Kind::Message(inner) = &kind {
            self.line(depth, &format!("{name} {{"))?;
            self.message(inner, bytes, depth + 1)?;
            self.line(depth, "}")
        } else {
            self.line(depth, &format!("{name}: {}", scalar(&kind, bytes).ok_or(DAMAGED)?))
        }
    }

    fn line(&mut self, depth: usize, line: &str) -> Result<(), BinaryError> {
        self.text.extend(iter::repeat_n("  ", depth).chain([line, "\n"]));
        if self.text.len() > MAX_TEXT_MIB << 20 { Err(BinaryError::TooLarge) } else { Ok(()) }
    }
}

pub const META_GRAPH: &str = "This is a MetaGraph, not a GraphDef. Its graph is the field \
    `graph_def`: save that with `tf.io.write_graph`.";

pub const SAVED_MODEL: &str = "This is a SavedModel, not a GraphDef. Load it with \
    `tf.saved_model.load`, and save the `graph` of one of its signatures with `tf.io.write_graph`.";
