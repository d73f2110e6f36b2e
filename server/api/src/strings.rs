//! The elements of string and variant tensors: base64 in JSON, and `b"..."` to people.

use crate::packed::{Packed, Packing, put_varint, take_varint};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Serialize, Serializer};
use std::fmt;

/// Flat and row-major, as bytes that clones share.
#[derive(Clone)]
pub struct Strings(pub(crate) Packed);

impl Strings {
    pub const fn new() -> Self {
        Self(Packed::empty(Packing::Strings))
    }

    pub fn len(&self) -> usize {
        self.0.count
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.0.bytes[..];
        std::iter::from_fn(move || {
            let length = usize::try_from(take_varint(&mut rest)?).ok()?;
            rest.split_off(..length)
        })
    }
}

impl Default for Strings {
    fn default() -> Self {
        Self::new()
    }
}

#[derive(Default)]
pub(crate) struct StringsBuilder {
    count: usize,
    bytes: Vec<u8>,
}

impl StringsBuilder {
    pub fn push(&mut self, string: &[u8]) {
        put_varint(string.len() as u64, &mut self.bytes);
        self.bytes.extend_from_slice(string);
        self.count += 1;
    }

    pub fn finish(self) -> Strings {
        let bytes = self.bytes.into_boxed_slice().into();
        Strings(Packed { packing: Packing::Strings, count: self.count, bytes })
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Strings {
    fn from_iter<I: IntoIterator<Item = T>>(strings: I) -> Self {
        let mut builder = StringsBuilder::default();
        strings.into_iter().for_each(|string| builder.push(string.as_ref()));
        builder.finish()
    }
}

impl PartialEq for Strings {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Strings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(quote)).finish()
    }
}

impl Serialize for Strings {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match to.is_human_readable() {
            true => to.collect_seq(self.iter().map(|bytes| STANDARD.encode(bytes))),
            false => self.0.serialize(to),
        }
    }
}

/// A string as a person would type it.
pub fn quote(bytes: &[u8]) -> String {
    format!("b\"{}\"", bytes.escape_ascii())
}

/// Reads `"text"` or `b"text"`, with the escapes that [`quote`] writes.
pub(crate) fn unquote(word: &str) -> Result<Vec<u8>, String> {
    let inside = word.strip_prefix('b').unwrap_or(word).strip_prefix('"');
    let inside = inside.and_then(|rest| rest.strip_suffix('"'));
    let mut rest = inside.ok_or_else(|| format!("`{word}` is not a string in quotes"))?.bytes();
    let mut bytes = Vec::new();
    while let Some(byte) = rest.next() {
        let byte = if byte == b'\\' { unescape(&mut rest) } else { Some(byte) };
        bytes.push(byte.ok_or(r#"the escapes are \n, \r, \t, \\, \", \' and the like of \x7f"#)?);
    }
    Ok(bytes)
}

fn unescape(rest: &mut impl Iterator<Item = u8>) -> Option<u8> {
    match rest.next()? {
        b'n' => Some(b'\n'),
        b'r' => Some(b'\r'),
        b't' => Some(b'\t'),
        b'x' => {
            let mut digit = || char::from(rest.next()?).to_digit(16);
            u8::try_from(16 * digit()? + digit()?).ok()
        }
        plain => b"\\\"'".contains(&plain).then_some(plain),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Element, Input, Tensor};

    #[test]
    fn every_byte_reads_back() {
        let bytes: Vec<u8> = (0..=255).collect();
        let typed: Input = format!("[{}]", quote(&bytes)).parse().unwrap();
        assert_eq!(typed.strings, Some([bytes].into_iter().collect()));
    }

    #[test]
    fn the_type_decides_what_data_means() {
        let json = r#"{"data":["1234",""],"shape":[2],"dtype":"string"}"#;
        let tensor: Tensor = serde_json::from_str(json).unwrap();
        assert_eq!(tensor.texts().collect::<Vec<_>>(), [r#"b"\xd7m\xf8""#, r#"b"""#]);
        let json = r#"{"dtype":"string","shape":[2],"data":["1234",""]}"#;
        assert_eq!(serde_json::to_string(&tensor).unwrap(), json);

        let input = |json| serde_json::from_str::<Input>(json).map_err(|error| error.to_string());
        let numbers = input(r#"{"data":["1234"]}"#).unwrap().data.unwrap();
        assert_eq!(numbers.to_vec(), [Element::Int(1234)]);
        assert!(input(r#"{"data":["YQ=="]}"#).unwrap_err().contains("set `dtype`"));
        assert!(input(r#"{"dtype":"string","data":["a b"]}"#).unwrap_err().contains("base64"));
    }
}
