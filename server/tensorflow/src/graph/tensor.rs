//! A TensorProto, in any of its encodings, as the text of a `dense` attribute.

use super::proto::{Message, SCHEMA, bits};
use crate::tfg::{UNKNOWN, quoted};
use itertools::Itertools;
use lowerdeck_api::{ElemType, TypeClass, element_count};
use prost_reflect::{Value, prost::encoding::decode_varint};
use std::iter;

/// A few values may stand for a tensor of any size, all of which is then spelled out.
const MAX_PADDING: usize = 1 << 22;

/// `None` for a type that has no such attribute, as a variant has none.
pub fn dense(tensor: Message<'_>) -> Result<Option<String>, String> {
    let shape = tensor.message("tensor_shape");
    let sizes: Option<Vec<u64>> =
        shape.messages("dim").map(|dim| dim.number("size").try_into().ok()).collect();
    let sizes = sizes.filter(|_| shape.number("unknown_rank") == 0);
    let sizes = sizes.ok_or("is a tensor whose shape is not known")?;
    let count = element_count(&sizes).filter(|&count| i64::try_from(count).is_ok());
    let count = count.ok_or("is a tensor of too many elements")? as usize;

    let of = data_type(tensor.number("dtype"));
    let literal = match ElemType::all().find(|elem| elem.mlir() == of) {
        _ if count == 0 => String::new(),
        Some(ElemType::I1) => {
            let bytes = numbers(tensor, ElemType::I1, count)?;
            nested(&bytes.iter().map(|&byte| (byte != 0).to_string()).collect_vec(), &sizes)
        }
        Some(elem) => format!("\"0x{}\"", hex::encode(numbers(tensor, elem, count)?)),
        None if of == "!tf_type.string" => nested(&strings(tensor, count)?, &sizes),
        None => return Ok(None),
    };
    let sizes = sizes.iter().map(|size| format!("{size}x")).join("");
    Ok(Some(format!("dense<{literal}> : tensor<{sizes}{of}>")))
}

/// The bytes of every element, or of one if it stands for all.
fn numbers(tensor: Message<'_>, elem: ElemType, count: usize) -> Result<Vec<u8>, String> {
    let (content, width) = (tensor.bytes("tensor_content"), elem.bytes());
    if !content.is_empty() {
        let (has, needs) = (content.len() as u128, count as u128 * width as u128);
        let wrong =
            || format!("has {has} bytes of `tensor_content`, where its shape takes {needs}");
        return (has == needs).then(|| content.to_vec()).ok_or_else(wrong);
    }
    let field = match elem {
        ElemType::I1 => "bool_val",
        ElemType::I64 => "int64_val",
        ElemType::Ui32 => "uint32_val",
        ElemType::Ui64 => "uint64_val",
        ElemType::F16 | ElemType::Bf16 => "half_val",
        ElemType::F32 => "float_val",
        ElemType::F64 => "double_val",
        ElemType::C64 => "scomplex_val",
        ElemType::C128 => "dcomplex_val",
        _ => "int_val",
    };
    let values = tensor.list(field);
    if let Some((other, _)) = tensor
        .fields()
        .find(|(it, value)| values.is_empty() && value.as_list().is_some() && it.name() != field)
    {
        return Err(format!("has `{}`, but a tensor of {elem} takes `{field}`", other.name()));
    }
    if elem.class() == TypeClass::Complex && !values.len().is_multiple_of(2) {
        return Err(format!("has half a complex number in `{field}`"));
    }
    let part = |value| bits(value).to_le_bytes().into_iter().take(elem.real().bytes());
    padded(values.iter().flat_map(part).collect(), width, count)
}

/// As [`numbers`], each in quotes.
fn strings(tensor: Message<'_>, count: usize) -> Result<Vec<String>, String> {
    let mut content = tensor.bytes("tensor_content");
    if content.is_empty() {
        let values = tensor.list("string_val").iter().filter_map(Value::as_bytes);
        let strings = padded(values.map(|bytes| &bytes[..]).collect(), 1, count)?;
        return Ok(strings.into_iter().map(quoted).collect());
    }
    // All the lengths come first.
    let lengths: Option<Vec<_>> = (0..count).map(|_| decode_varint(&mut content).ok()).collect();
    let strings = lengths.and_then(|lengths| {
        lengths.into_iter().map(|length| content.split_off(..length as usize).map(quoted)).collect()
    });
    strings.ok_or_else(|| "has a `tensor_content` that is cut short".into())
}

/// TensorFlow repeats the last element to fill the shape, and takes none to mean zeros. An element
/// is `width` items.
fn padded<T: Clone + Default>(
    mut items: Vec<T>,
    width: usize,
    count: usize,
) -> Result<Vec<T>, String> {
    let given = items.len() / width;
    if given <= 1 || given >= count {
        items.resize(width * given.clamp(1, count), T::default());
    } else if count - given <= MAX_PADDING {
        let last = items[items.len() - width..].to_vec();
        items.extend(iter::repeat_n(&last, count - given).flatten().cloned());
    } else {
        return Err(format!("repeats its last value more than the limit of {MAX_PADDING} times"));
    }
    Ok(items)
}

/// `[[a, b], [c, d]]`, or the one element that stands for all.
fn nested(elements: &[String], sizes: &[u64]) -> String {
    let rows = |items: Vec<String>, &size: &u64| {
        items.chunks(size as usize).map(|row| format!("[{}]", row.join(", "))).collect()
    };
    match elements {
        [only] => only.clone(),
        _ => sizes.iter().rev().fold(elements.to_vec(), rows).concat(),
    }
}

/// The types that MLIR has, by TensorFlow's names. Any other is a `!tf_type` of its name.
#[rustfmt::skip]
const BUILTIN: [(&str, &str); 16] = [
    ("invalid", UNKNOWN), ("bool", "i1"),
    ("int8", "i8"), ("int16", "i16"), ("int32", "i32"), ("int64", "i64"),
    ("uint8", "ui8"), ("uint16", "ui16"), ("uint32", "ui32"), ("uint64", "ui64"),
    ("half", "f16"), ("bfloat16", "bf16"), ("float", "f32"), ("double", "f64"),
    ("complex64", "complex<f32>"), ("complex128", "complex<f64>"),
];

pub fn data_type(number: i64) -> String {
    let value = SCHEMA.get_enum_by_name("DataType").and_then(|all| all.get_value(number as i32));
    let name = value.map_or(format!("number_{}", number as u32), |value| {
        value.name().trim_start_matches("DT_").to_lowercase()
    });
    let builtin = BUILTIN.iter().find(|(known, _)| *known == name);
    builtin.map_or_else(|| format!("!tf_type.{name}"), |(_, mlir)| (*mlir).to_owned())
}
