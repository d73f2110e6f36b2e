//! Reads a tensor's `data`.
//!
//! `"1234"` is both a number and base64, and `dtype` may come after `data`. So a list is read both
//! ways, each until an item rules it out.

use crate::{
    ElemType,
    element::Written,
    numbers::{Numbers, NumbersBuilder},
    packed::{Packed, Packing},
    strings::{Strings, StringsBuilder},
};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Deserializer, de};
use std::fmt;

const BASE64: &str = "a string or a variant is written in base64, with its padding";

pub(crate) enum Listed {
    Json(Result<NumbersBuilder, String>, Result<StringsBuilder, String>),
    Packed(Packed),
}

/// Numbers or strings, as `dtype` says.
pub(crate) fn read(
    listed: Option<Listed>,
    dtype: Option<ElemType>,
) -> Result<(Option<Numbers>, Option<Strings>), String> {
    let hint = if dtype.is_none() { ". For strings, set `dtype` to `string`" } else { "" };
    Ok(match listed {
        None => (None, None),
        Some(Listed::Packed(packed)) => match packed.packing {
            Packing::Strings => (None, Some(Strings(packed))),
            Packing::Typed(_) | Packing::Tagged => (Some(Numbers(packed)), None),
        },
        Some(Listed::Json(numbers, strings)) => match dtype.is_some_and(ElemType::is_bytes) {
            true => (None, Some(strings?.finish())),
            false => (Some(numbers.map_err(|cause| cause + hint)?.finish()), None),
        },
    })
}

fn from_base64(written: &Written) -> Result<Vec<u8>, String> {
    match written {
        Written::Text(text) => STANDARD.decode(text).map_err(|cause| format!("{BASE64}: {cause}")),
        Written::Number(number) => Err(format!("{number} is a number, and {BASE64}")),
    }
}

impl<'de> Deserialize<'de> for Listed {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match from.is_human_readable() {
            true => from.deserialize_seq(ListVisitor),
            false => Packed::deserialize(from).map(Self::Packed),
        }
    }
}

struct ListVisitor;

impl<'de> de::Visitor<'de> for ListVisitor {
    type Value = Listed;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Listed, A::Error> {
        let mut numbers = Ok(NumbersBuilder::default());
        let mut strings = Ok(StringsBuilder::default());
        while let Some(item) = items.next_element::<Written>()? {
            if let Ok(list) = &mut strings
                && let Err(cause) = from_base64(&item).map(|bytes| list.push(&bytes))
            {
                strings = Err(cause);
            }
            if let Ok(list) = &mut numbers
                && let Err(cause) = item.number().map(|number| list.push(number))
            {
                numbers = Err(cause);
            }
        }
        Ok(Listed::Json(numbers, strings))
    }
}
