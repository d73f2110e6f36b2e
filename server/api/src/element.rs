//! One value of a tensor, kept exact: integers never pass through a double.

use crate::{ElemType, SmallFloat, TypeClass};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    Bool(bool),
    Int(i64),
    /// An integer above `i64::MAX`.
    Uint(u64),
    Float(f64),
    Complex(f64, f64),
}

impl Element {
    pub fn unsigned(value: u64) -> Self {
        i64::try_from(value).map_or(Self::Uint(value), Self::Int)
    }

    /// The value, if it is a whole number.
    pub fn as_int(self) -> Option<i128> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value.into()),
            Self::Uint(value) => Some(value.into()),
            // Past 2^53 a double may already be a rounded form of what was typed.
            Self::Float(value) if value.fract() == 0.0 && value.abs() <= 2f64.powi(53) => {
                Some(value as i128)
            }
            Self::Float(_) | Self::Complex(..) => None,
        }
    }

    /// The real and the imaginary part.
    #[inline]
    pub fn as_complex(self) -> (f64, f64) {
        match self {
            Self::Bool(value) => (u8::from(value).into(), 0.0),
            Self::Int(value) => (value as f64, 0.0),
            Self::Uint(value) => (value as f64, 0.0),
            Self::Float(value) => (value, 0.0),
            Self::Complex(re, im) => (re, im),
        }
    }

    /// Says why `dtype` cannot hold this value. Floats are rounded, but not to infinity.
    pub fn check(self, dtype: ElemType) -> Result<(), String> {
        match (dtype.int_range(), self) {
            _ if dtype.is_bytes() => {
                Err(format!(r#"{self} is a number, not a {dtype}. One is typed as b"{self}""#))
            }
            (Some((low, high)), _) if !self.as_int().is_some_and(|n| low <= n && n <= high) => {
                Err(format!("{self} is not an {dtype}: a whole number from {low} to {high}"))
            }
            (None, Self::Complex(..)) if dtype.class() != TypeClass::Complex => {
                Err(format!("{self} is complex, and {dtype} is real"))
            }
            _ if SmallFloat::of(dtype).is_some_and(|it| !it.holds(self.as_complex().0)) => {
                Err(format!("{self} is outside the range of {dtype}"))
            }
            _ if self.overflows(dtype) => Err(format!(
                "{self} is too large for {dtype}, and would become infinite. For that, write inf"
            )),
            _ => Ok(()),
        }
    }

    fn overflows(self, dtype: ElemType) -> bool {
        // Halfway from the greatest value to the next power of two.
        let limit = match dtype.real() {
            ElemType::F16 => 65_520.0,
            ElemType::Bf16 => 2f64.powi(128) - 2f64.powi(119),
            ElemType::F32 => 2f64.powi(128) - 2f64.powi(103),
            _ => return false,
        };
        <[f64; 2]>::from(self.as_complex())
            .iter()
            .any(|part| part.is_finite() && part.abs() >= limit)
    }

    /// The shortest text that reads back as this value of `dtype`: `0.1`, not `0.10000000149`.
    pub fn display(self, dtype: ElemType) -> String {
        let real = |value: f64| match dtype.real() {
            _ if value.is_nan() => "nan".to_owned(),
            ElemType::F16 | ElemType::Bf16 | ElemType::F32 => format!("{:?}", value as f32),
            _ => format!("{value:?}"),
        };
        match self {
            Self::Bool(value) => value.to_string(),
            Self::Int(value) => value.to_string(),
            Self::Uint(value) => value.to_string(),
            Self::Float(value) => real(value),
            Self::Complex(re, im) => {
                let im = real(im);
                format!("{}{}{im}i", real(re), if im.starts_with('-') { "" } else { "+" })
            }
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.display(ElemType::F64))
    }
}

impl FromStr for Element {
    type Err = String;

    /// Reads `true`, `-3`, `2.5e3`, `nan`, `-inf` or `1-2i`, in any letter case.
    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim().trim_matches('"').to_ascii_lowercase().replace('\u{2212}', "-");
        let integer = || word.parse().map(Self::Int).or(word.parse().map(Self::Uint)).ok();
        let number = (word.parse().map(Self::Bool).ok())
            .or_else(|| integer().filter(|_| word != "-0"))
            .or_else(|| word.parse().map(Self::Float).ok())
            .or_else(|| parse_complex(&word))
            .ok_or_else(|| format!("`{text}` is not a number"))?;
        let parts = <[f64; 2]>::from(number.as_complex());
        match parts.iter().filter(|part| part.is_infinite()).count() > word.matches("inf").count() {
            true => Err(format!("`{text}` is too large for any type. For an infinity, write inf")),
            false => Ok(number),
        }
    }
}

fn parse_complex(word: &str) -> Option<Element> {
    let parts = word.strip_suffix(['i', 'j'])?;
    let sign = parts.rmatch_indices(['+', '-']).find(|&(at, _)| !parts[..at].ends_with('e'));
    let (re, im) = parts.split_at(sign.map_or(0, |(at, _)| at));
    let re = if re.is_empty() { 0.0 } else { re.parse().ok()? };
    Some(Element::Complex(re, im.parse().ok()?))
}

impl Element {
    /// Reads one element of `dtype` as it lies in memory.
    #[inline]
    pub fn from_bytes(bytes: &[u8], dtype: ElemType) -> Self {
        fn at<const N: usize>(bytes: &[u8], place: usize) -> [u8; N] {
            bytes.as_chunks().0[place]
        }
        let single = |place| f32::from_le_bytes(at(bytes, place)).into();
        let double = |place| f64::from_le_bytes(at(bytes, place));
        let half = || u16::from_le_bytes(at(bytes, 0));
        match dtype {
            ElemType::I1 => Self::Bool(bytes[0] & 1 == 1),
            ElemType::I8 => Self::Int(bytes[0].cast_signed().into()),
            ElemType::I16 => Self::Int(half().cast_signed().into()),
            ElemType::I32 => Self::Int(i32::from_le_bytes(at(bytes, 0)).into()),
            ElemType::I64 => Self::Int(i64::from_le_bytes(at(bytes, 0))),
            ElemType::Ui8 => Self::Int(bytes[0].into()),
            ElemType::Ui16 => Self::Int(half().into()),
            ElemType::Ui32 => Self::Int(u32::from_le_bytes(at(bytes, 0)).into()),
            ElemType::Ui64 | ElemType::String | ElemType::Variant => {
                Self::unsigned(u64::from_le_bytes(at(bytes, 0)))
            }
            ElemType::F16 => Self::Float(widen_f16(half()).into()),
            ElemType::Bf16 => Self::Float(f32::from_bits(u32::from(half()) << 16).into()),
            ElemType::F32 => Self::Float(single(0)),
            ElemType::F64 => Self::Float(double(0)),
            ElemType::C64 => Self::Complex(single(0), single(1)),
            ElemType::C128 => Self::Complex(double(0), double(1)),
            _ => Self::Float(SmallFloat::of(dtype).map_or(f64::NAN, |it| it.decode(bytes[0]))),
        }
    }
}

#[inline]
fn widen_f16(bits: u16) -> f32 {
    // The exponent and the fraction move to an f32's places, whose bias is 112 more.
    let (sign, moved) = (u32::from(bits & 0x8000) << 16, u32::from(bits & 0x7fff) << 13);
    match bits & 0x7c00 {
        0x7c00 => f32::from_bits(sign | 0x7f80_0000 | moved),
        _ => f32::from_bits(sign | moved) * f32::from_bits((127 + 112) << 23),
    }
}

impl Serialize for Element {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Bool(value) => value.serialize(serializer),
            Self::Int(value) => value.serialize(serializer),
            Self::Uint(value) => value.serialize(serializer),
            Self::Float(value) if value.is_finite() => value.serialize(serializer),
            Self::Float(_) => self.to_string().serialize(serializer),
            Self::Complex(re, im) => [Self::Float(re), Self::Float(im)].serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Element {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Written::deserialize(deserializer)?.number().map_err(de::Error::custom)
    }
}

/// An item of `data`. Its text may be a number or base64.
pub(crate) enum Written {
    Number(Element),
    Text(String),
}

impl Written {
    pub fn number(self) -> Result<Element, String> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Text(text) => text.parse(),
        }
    }
}

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ElementVisitor)
    }
}

struct ElementVisitor;

impl<'de> de::Visitor<'de> for ElementVisitor {
    type Value = Written;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a number, a boolean, "nan", "inf", "-inf" or [re, im] (data is flat)"#)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Written, E> {
        Ok(Written::Number(Element::Bool(value)))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Written, E> {
        Ok(Written::Number(Element::Int(value)))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Written, E> {
        Ok(Written::Number(Element::unsigned(value)))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Written, E> {
        Ok(Written::Number(Element::Float(value)))
    }

    fn visit_str<E>(self, value: &str) -> Result<Written, E> {
        Ok(Written::Text(value.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut seq: A) -> Result<Written, A::Error> {
        // A third part is enough to refuse a row of any length.
        let parts = std::iter::from_fn(|| seq.next_element().transpose()).take(3);
        let parts: Vec<Element> = parts.collect::<Result<_, _>>()?;
        match parts[..] {
            [re, im] if !parts.iter().any(|part| matches!(part, Element::Complex(..))) => {
                Ok(Written::Number(Element::Complex(re.as_complex().0, im.as_complex().0)))
            }
            _ => Err(de::Error::invalid_type(de::Unexpected::Seq, &self)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_every_bit() {
        let json = r#"[true,-9007199254740993,18446744073709551615,-0.0,"nan",["-inf",0.1]]"#;
        let elements: Vec<Element> = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::to_string(&elements).unwrap(), json);
    }

    #[test]
    fn every_16_bit_float_is_read_from_its_bytes() {
        for bits in 0..=u16::MAX {
            let read = |dtype| Element::from_bytes(&bits.to_le_bytes(), dtype).as_complex().0;
            let wanted = [half::f16::from_bits(bits).into(), half::bf16::from_bits(bits).into()];
            for (got, wanted) in [ElemType::F16, ElemType::Bf16].map(read).into_iter().zip(wanted) {
                assert!(got.to_bits() == f64::to_bits(wanted) || got.is_nan() && wanted.is_nan());
            }
        }
    }

    #[test]
    fn typed_numbers() {
        for (text, shown) in [("-0", "-0.0"), ("NaN", "nan"), ("1e-3-2e+1j", "0.001-20.0i")] {
            assert_eq!(text.parse::<Element>().unwrap().to_string(), shown);
        }
    }

    #[test]
    fn integers_must_fit() {
        assert!(Element::Float(255.0).check(ElemType::Ui8).is_ok());
        assert!(Element::Int(256).check(ElemType::Ui8).unwrap_err().contains("0 to 255"));
        assert!(Element::Float(1.5).check(ElemType::I32).is_err());
    }
}
