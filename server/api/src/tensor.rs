//! The tensors that go into a run and come out of it.

use crate::{
    ElemType, Element, Numbers, Strings, Summary,
    listed::{self, Listed},
    packed::Packed,
    strings::quote,
};
use bytes::Bytes;
use serde::{Deserialize, Serialize, Serializer};

/// The number of elements in a shape, unless it overflows.
pub fn element_count(shape: &[u64]) -> Option<u64> {
    if shape.contains(&0) {
        return Some(0);
    }
    shape.iter().try_fold(1u64, |count, &size| count.checked_mul(size))
}

/// An argument of the entry: `data`, flat and row-major, or a `fill`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(!try_from))]
#[serde(default, deny_unknown_fields, try_from = "WrittenInput")]
pub struct Input {
    /// Defaults to the parameter's element type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dtype: Option<ElemType>,
    /// Defaults to the parameter's shape where that is static, else to the length of `data`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Element>>"))]
    pub data: Option<Numbers>,
    /// In place of `data`, if `dtype` is a string or a variant.
    #[serde(rename = "data", skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub strings: Option<Strings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<Fill>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low: Option<Element>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high: Option<Element>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Fill {
    Random,
    Iota,
    Ones,
    Zeros,
}

impl Input {
    /// The shape as given, or as the length of `data` implies it.
    pub fn given_shape(&self) -> Option<Vec<u64>> {
        self.shape.clone().or_else(|| Some(vec![self.count()?]))
    }

    /// How many values it spells out, unless it is a fill.
    pub fn count(&self) -> Option<u64> {
        let numbers = self.data.as_ref().map(Numbers::len);
        numbers.or(self.strings.as_ref().map(Strings::len)).map(|count| count as u64)
    }

    /// The bytes that its values take.
    pub fn size(&self) -> usize {
        size(&self.data, &self.strings)
    }

    /// Those bytes, to send beside a message and put back after it.
    pub fn payload(&mut self) -> Option<&mut Bytes> {
        payload(&mut self.data, &mut self.strings)
    }

    /// Says how the input contradicts itself, whatever program it is for.
    pub fn check(&self) -> Result<(), String> {
        let count = match (self.count(), self.fill) {
            (Some(count), None) => count,
            (None, Some(_)) => return self.check_bounds(),
            _ => return Err("give either `data` or `fill`".into()),
        };
        if let Some(shape) = &self.shape
            && element_count(shape) != Some(count)
        {
            return Err(format!("{count} values do not fill the shape {shape:?}"));
        }
        self.dtype.map_or(Ok(()), |dtype| self.check_values(dtype))
    }

    /// Says why a tensor of `dtype` cannot hold the values.
    pub fn check_values(&self, dtype: ElemType) -> Result<(), String> {
        if self.strings.is_some() && !dtype.is_bytes() {
            return Err(format!("it has strings, and {dtype} takes numbers"));
        }
        if dtype.is_bytes() && self.fill.is_some_and(|fill| fill != Fill::Zeros) {
            return Err(format!("the only fill for a {dtype} is `zeros`, which leaves it empty"));
        }
        let in_doubt = |data: &&Numbers| data.typed().is_none_or(|(typed, _)| typed != dtype);
        let data = self.data.iter().filter(in_doubt).flatten();
        let mut numbers = data.chain(self.low).chain(self.high);
        numbers.try_for_each(|number| number.check(dtype))
    }

    fn check_bounds(&self) -> Result<(), String> {
        let [low, high] = [self.low, self.high].map(|bound| bound.map(|b| b.as_complex().0));
        match (low, high) {
            _ if low.into_iter().chain(high).any(|bound| !bound.is_finite()) => {
                Err("`low` and `high` must be finite".into())
            }
            (Some(low), Some(high)) if low > high => {
                Err(format!("`low` ({low}) is above `high` ({high})"))
            }
            _ => Ok(()),
        }
    }
}

/// A result of the entry. A scalar has the shape `[]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(!try_from))]
#[serde(try_from = "WrittenTensor")]
pub struct Tensor {
    pub dtype: ElemType,
    pub shape: Vec<u64>,
    /// Every element, flat and row-major, for up to [`Tensor::MAX_DATA`] of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Element>>"))]
    pub data: Option<Numbers>,
    /// In place of `data`, for strings and variants.
    #[serde(rename = "data", skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub strings: Option<Strings>,
    /// In place of `data`, for a larger tensor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<Summary>,
    /// The first [`Tensor::FIRST`] elements of a larger tensor.
    // The server may keep them all here, to compare them. JSON gets no more for that.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "few_in_json")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Element>>"))]
    pub first: Option<Numbers>,
    /// In place of `first`, for strings and variants.
    #[serde(rename = "first", skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub first_strings: Option<Strings>,
}

impl Tensor {
    pub const MAX_DATA: u64 = 65_536;
    pub const FIRST: usize = 1024;
    /// How many bytes of its summarised tensors a run keeps whole, beside their summaries.
    pub const MAX_KEPT: u64 = 16 << 20;

    /// With every element.
    pub fn of_numbers(dtype: ElemType, shape: Vec<u64>, numbers: Numbers) -> Self {
        Self { data: Some(numbers), ..Self::blank(dtype, shape) }
    }

    /// With none of its elements yet.
    pub fn blank(dtype: ElemType, shape: Vec<u64>) -> Self {
        let (data, strings, summary, first, first_strings) = Default::default();
        Self { dtype, shape, data, strings, summary, first, first_strings }
    }

    /// As a run gives it without `whole_outputs`.
    pub fn abridged(&self) -> Self {
        let blank = Self::blank(self.dtype, self.shape.clone());
        let is_large = |count: usize| count as u64 > Self::MAX_DATA;
        match (&self.data, &self.strings) {
            (Some(data), _) if is_large(data.len()) => Self {
                summary: Some(Summary::of(data)),
                first: Some(data.first(Self::FIRST)),
                ..blank
            },
            (_, Some(strings)) if is_large(strings.len()) => Self {
                summary: Some(Summary::of_strings(strings.iter())),
                first_strings: Some(strings.iter().take(Self::FIRST).collect()),
                ..blank
            },
            _ => self.clone(),
        }
    }

    /// Whether its elements lie as its type does in memory, and are as many as its shape says or
    /// are cut short under a summary. That is how a job must give it.
    pub fn is_sound(&self) -> bool {
        let numbers = self.data.iter().chain(&self.first).map(|numbers| {
            let (dtype, bytes) = numbers.typed()?;
            let is_whole = numbers.len().checked_mul(dtype.bytes()) == Some(bytes.len());
            (dtype == self.dtype && !dtype.is_bytes() && is_whole).then_some(numbers.len())
        });
        let strings = self.strings.iter().chain(&self.first_strings).map(|strings| {
            let is_whole = strings.iter().count() == strings.len();
            (self.dtype.is_bytes() && is_whole).then_some(strings.len())
        });
        let [Some(given)] = numbers.chain(strings).collect::<Vec<_>>()[..] else { return false };
        match (self.data.is_some() || self.strings.is_some(), element_count(&self.shape)) {
            (true, Some(count)) => given as u64 == count,
            (false, Some(_)) if self.first.is_some() && self.is_complete() => {
                self.summary.is_some()
            }
            (false, Some(_)) => self.summary.is_some() && given <= Self::FIRST,
            (_, None) => false,
        }
    }

    /// Whether every element came along, under a summary or not.
    pub fn is_complete(&self) -> bool {
        let given = self.elements().len().max(self.byte_strings().len());
        element_count(&self.shape) == Some(given as u64)
    }

    pub fn digest(&self) -> Option<&str> {
        self.summary.as_ref()?.digest.as_deref()
    }

    /// The strings or variants that came along: all, or the first ones.
    pub fn byte_strings(&self) -> &Strings {
        static NONE: Strings = Strings::new();
        self.strings.as_ref().or(self.first_strings.as_ref()).unwrap_or(&NONE)
    }

    /// The numbers that came along: all, or the first ones.
    pub fn elements(&self) -> &Numbers {
        static NONE: Numbers = Numbers::new();
        self.data.as_ref().or(self.first.as_ref()).unwrap_or(&NONE)
    }

    /// The elements that came along, of any type, as a person would type them.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        let numbers = self.elements().iter().map(|number| number.display(self.dtype));
        numbers.chain(self.byte_strings().iter().map(quote))
    }

    /// The bytes that its elements take.
    pub fn size(&self) -> usize {
        size(&self.data, &self.strings) + size(&self.first, &self.first_strings)
    }

    /// Those bytes, to send beside a message and put back after it.
    pub fn payload(&mut self) -> Option<&mut Bytes> {
        let first = payload(&mut self.first, &mut self.first_strings);
        payload(&mut self.data, &mut self.strings).or(first)
    }
}

fn few_in_json<S: Serializer>(first: &Option<Numbers>, to: S) -> Result<S::Ok, S::Error> {
    match first {
        Some(numbers) if to.is_human_readable() => numbers.first(Tensor::FIRST).serialize(to),
        _ => first.serialize(to),
    }
}

fn size(numbers: &Option<Numbers>, strings: &Option<Strings>) -> usize {
    let lists = numbers.iter().map(|it| &it.0).chain(strings.iter().map(|it| &it.0));
    lists.map(|Packed { bytes, .. }| bytes.len()).sum()
}

fn payload<'a>(
    numbers: &'a mut Option<Numbers>,
    strings: &'a mut Option<Strings>,
) -> Option<&'a mut Bytes> {
    numbers.as_mut().map(|it| &mut it.0.bytes).or(strings.as_mut().map(|it| &mut it.0.bytes))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a tensor: {dtype, shape, data}")]
struct WrittenInput {
    dtype: Option<ElemType>,
    shape: Option<Vec<u64>>,
    data: Option<Listed>,
    fill: Option<Fill>,
    seed: Option<u64>,
    low: Option<Element>,
    high: Option<Element>,
}

impl TryFrom<WrittenInput> for Input {
    type Error = String;

    fn try_from(written: WrittenInput) -> Result<Self, String> {
        let WrittenInput { dtype, shape, data, fill, seed, low, high } = written;
        let (data, strings) = listed::read(data, dtype)?;
        Ok(Self { dtype, shape, data, strings, fill, seed, low, high })
    }
}

#[derive(Deserialize)]
struct WrittenTensor {
    dtype: ElemType,
    shape: Vec<u64>,
    data: Option<Listed>,
    summary: Option<Summary>,
    first: Option<Listed>,
}

impl TryFrom<WrittenTensor> for Tensor {
    type Error = String;

    fn try_from(written: WrittenTensor) -> Result<Self, String> {
        let WrittenTensor { dtype, shape, data, summary, first } = written;
        let (data, strings) = listed::read(data, Some(dtype))?;
        let (first, first_strings) = listed::read(first, Some(dtype))?;
        Ok(Self { dtype, shape, data, strings, summary, first, first_strings })
    }
}
