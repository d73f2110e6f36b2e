//! The schema in `graph.proto`, and a way to read its messages.

use prost_reflect::{
    DescriptorPool, DynamicMessage, FieldDescriptor, MessageDescriptor, ReflectMessage, Value,
};
use std::{borrow::Cow, sync::LazyLock};

/// How deep messages may nest, as in protobuf's own parsers.
pub const MAX_DEPTH: usize = 100;

/// The message that stands for all those which say nothing of what a graph computes.
pub const IGNORED: &str = "Ignored";

pub static SCHEMA: LazyLock<DescriptorPool> = LazyLock::new(|| {
    let file = protox_parse::parse("graph.proto", include_str!("graph.proto"));
    let mut pool = DescriptorPool::new();
    pool.add_file_descriptor_proto(file.expect("graph.proto parses")).expect("its names resolve");
    pool
});

pub fn graph_def() -> MessageDescriptor {
    SCHEMA.get_message_by_name("GraphDef").expect("graph.proto declares it")
}

/// A message, where one that is absent reads as one with no fields set.
#[derive(Clone, Copy)]
pub struct Message<'a>(pub Option<&'a DynamicMessage>);

impl<'a> Message<'a> {
    pub fn type_name(self) -> String {
        self.0.map(|message| message.descriptor().name().to_owned()).unwrap_or_default()
    }

    /// Those that are set.
    pub fn fields(self) -> impl Iterator<Item = (FieldDescriptor, &'a Value)> {
        self.0.into_iter().flat_map(DynamicMessage::fields)
    }

    fn get(self, field: &str) -> Option<&'a Value> {
        match self.0?.get_field_by_name(field).expect("graph.proto declares the field") {
            Cow::Borrowed(value) => Some(value),
            Cow::Owned(_default) => None,
        }
    }

    pub fn text(self, field: &str) -> &'a str {
        self.get(field).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn bytes(self, field: &str) -> &'a [u8] {
        self.get(field).and_then(Value::as_bytes).map_or(&[], |bytes| bytes)
    }

    /// An integer, an enum's number or a boolean.
    pub fn number(self, field: &str) -> i64 {
        self.get(field).map_or(0, |value| bits(value) as i64)
    }

    pub fn message(self, field: &str) -> Self {
        Self(self.get(field).and_then(Value::as_message))
    }

    pub fn list(self, field: &str) -> &'a [Value] {
        self.get(field).and_then(Value::as_list).unwrap_or_default()
    }

    pub fn texts(self, field: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.list(field).iter().filter_map(Value::as_str)
    }

    pub fn messages(self, field: &str) -> impl DoubleEndedIterator<Item = Self> + use<'a> {
        self.list(field).iter().map(|value| Self(value.as_message()))
    }
}

/// A scalar as it lies in memory, in the low bits.
pub fn bits(scalar: &Value) -> u64 {
    match *scalar {
        Value::Bool(value) => value.into(),
        Value::I32(value) | Value::EnumNumber(value) => value as u64,
        Value::I64(value) => value as u64,
        Value::U32(value) => value.into(),
        Value::U64(value) => value,
        Value::F32(value) => value.to_bits().into(),
        Value::F64(value) => value.to_bits(),
        _ => 0,
    }
}
