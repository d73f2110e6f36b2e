//! MLIR's `dense<[1, 2]> : tensor<2xi32>`, in each form that its printer has.

use super::lists::Lists;
use crate::{ElemType, Element, Fill, Input, Tensor, TypeClass, element_count};

const FORM: &str = "write the values and their type: dense<[1, 2]> : tensor<2xi32>";

/// `rest` is what follows the word `dense`.
pub fn read(rest: &str) -> Result<Input, String> {
    if rest.starts_with("_resource") {
        return Err("a `dense_resource` only names its values, and does not hold them".into());
    }
    let (body, of) = rest.rsplit_once(':').ok_or(FORM)?;
    let (body, (shape, elem)) = (in_angles(body).ok_or(FORM)?, shaped_type(of)?);
    let count = element_count(&shape).ok_or("the shape has too many elements")?;
    let (values, is_splat) = if body.is_empty() {
        (Vec::new(), false)
    } else if let Some(hex) = body.strip_prefix("\"0x").and_then(|rest| rest.strip_suffix('"')) {
        let values = from_hex(hex, elem.dtype, count)?;
        let is_splat = values.len() == 1;
        (values, is_splat)
    } else {
        let Lists { shape: written, words, .. } = Lists::read(body)?;
        if !written.is_empty() && written != shape {
            return Err(format!("the values have the shape {written:?}, and the type {shape:?}"));
        }
        (words.iter().map(|word| elem.read(word)).collect::<Result<_, _>>()?, written.is_empty())
    };
    let input = Input { dtype: Some(elem.dtype), shape: Some(shape), ..Input::default() };
    match values[..] {
        [value] if is_splat => splat(value, count, input),
        _ => Ok(Input { data: Some(values.into_iter().collect()), ..input }),
    }
}

fn in_angles(text: &str) -> Option<&str> {
    Some(text.trim().strip_prefix('<')?.strip_suffix('>')?.trim())
}

/// A large one becomes a fill between equal bounds, so that a few bytes of text stay few.
fn splat(value: Element, count: u64, input: Input) -> Result<Input, String> {
    if count <= Tensor::MAX_DATA {
        return Ok(Input { data: Some((0..count).map(|_| value).collect()), ..input });
    }
    let (bound, most) = (Some(value), Tensor::MAX_DATA);
    match value {
        Element::Complex(..) => Err(format!("a complex splat may have up to {most} elements")),
        Element::Float(float) if !float.is_finite() => {
            Err(format!("a splat of {value} may have up to {most} elements"))
        }
        _ => Ok(Input { fill: Some(Fill::Random), low: bound, high: bound, ..input }),
    }
}

#[derive(Clone, Copy)]
struct Elem {
    dtype: ElemType,
    /// Such an integer may be written as signed or as unsigned.
    is_signless: bool,
}

fn shaped_type(text: &str) -> Result<(Vec<u64>, Elem), String> {
    let kinds = ["tensor", "vector", "memref"];
    let inside = kinds.iter().find_map(|kind| in_angles(text.trim().strip_prefix(kind)?));
    let (mut rest, mut shape) = (inside.ok_or(FORM)?, Vec::new());
    while let Some((size, after)) =
        rest.split_once('x').filter(|_| !rest.starts_with(char::is_alphabetic))
    {
        shape.push(size.trim().parse().map_err(|_| format!("`{size}` is not a size: {FORM}"))?);
        rest = after.trim_start();
    }
    let name = if rest == "index" { "i64" } else { rest.strip_prefix('s').unwrap_or(rest) };
    let dtype = name.parse().ok().filter(|dtype: &ElemType| !dtype.is_bytes());
    let dtype = dtype.ok_or_else(|| format!("an input in `dense<...>` cannot be of `{rest}`"))?;
    Ok((shape, Elem { dtype, is_signless: rest.starts_with('i') }))
}

impl Elem {
    fn read(self, word: &str) -> Result<Element, String> {
        let parts = word.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')?.split_once(','));
        let Some((re, im)) = parts else { return self.real(word) };
        let [re, im] = [re, im].map(|part| self.real(part.trim()).map(|part| part.as_complex().0));
        Ok(Element::Complex(re?, im?))
    }

    /// A float in hexadecimal is its bits.
    fn real(self, word: &str) -> Result<Element, String> {
        let dtype = self.dtype.real();
        let width = if dtype == ElemType::I1 { 1 } else { 8 * dtype.bytes() };
        let hex = word.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
        let number = hex.map_or_else(|| word.parse(), |bits| Ok(Element::unsigned(bits)))?;
        let is_bits = self.is_signless || (hex.is_some() && dtype.class() == TypeClass::Float);
        match number.as_int().filter(|_| is_bits) {
            Some(bits) if (-1 << (width - 1)..1 << width).contains(&bits) => {
                Ok(Element::from_bytes(&bits.to_le_bytes(), dtype))
            }
            Some(_) => Err(format!("{word} does not fit the {width} bits of an {dtype}")),
            None => Ok(number),
        }
    }
}

/// All the elements as they lie in memory, or one that stands for all.
fn from_hex(hex: &str, dtype: ElemType, count: u64) -> Result<Vec<Element>, String> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let byte = |pair: &[u8]| u8::try_from(16 * digit(pair[0])? + digit(*pair.get(1)?)?).ok();
    let bytes: Option<Vec<_>> = hex.as_bytes().chunks(2).map(byte).collect();
    let bytes =
        bytes.ok_or("after \"0x, each byte is two hexadecimal digits, and none is left out")?;
    let (length, width) = (bytes.len() as u64, dtype.bytes());
    let is_whole = length == width as u64 || Some(length) == count.checked_mul(width as u64);
    match (dtype, &bytes[..]) {
        (ElemType::I1, [all @ (0 | 0xff)]) => Ok(vec![Element::Bool(*all != 0)]),
        (ElemType::I1, _) if length == count.div_ceil(8) => {
            let bit = |at: usize| Element::Bool(bytes[at / 8] >> (at % 8) & 1 == 1);
            Ok((0..count as usize).map(bit).collect())
        }
        _ if is_whole && dtype != ElemType::I1 => {
            Ok(bytes.chunks(width).map(|bytes| Element::from_bytes(bytes, dtype)).collect())
        }
        _ => Err(format!("{length} bytes are not {count} elements of {dtype}")),
    }
}
