//! From a request's inputs to the entry's arguments.

use crate::{
    Slot, abi,
    buffer::{Buffer, encode},
    packing,
    placement::Placement,
};
use lowerdeck_api::{
    ElemType, Element, Fill, Input, Numbers, Strings, TypeClass, ValueType, element_count,
};

/// An input in memory.
pub struct Argument {
    pub dtype: ElemType,
    pub placement: Placement,
    pub buffer: Buffer,
}

impl Argument {
    /// `number` counts from 1, and seeds a random fill that has no seed.
    pub fn new(input: &Input, slot: &Slot, value: &ValueType, number: u64) -> Result<Self, String> {
        let (dtype, text) = (value.dtype, &slot.text);
        // MLIR's integers have no sign, so a person may mean either.
        let same_bits = |given: ElemType| {
            given.class() == TypeClass::Unsigned
                && dtype.class() == TypeClass::Signed
                && given.bytes() == dtype.bytes()
        };
        let given = input.dtype.unwrap_or(dtype);
        // A variant is typed as the string of its bytes.
        let is_typed_variant = (given, dtype) == (ElemType::String, ElemType::Variant);
        // NumPy has no bf16 and no 8-bit floats, so a file of them is one of f32.
        let is_widened =
            given == ElemType::F32 && dtype.is_widened_in_files() && input.data.is_some();
        if is_widened {
            check_exact(input, dtype).map_err(|number| {
                let number = number.display(given);
                format!("it is {given}, and the entry takes `{text}`, which cannot hold {number}")
            })?;
        }
        let given = if is_widened { dtype } else { given };
        if given != dtype && !same_bits(given) && !is_typed_variant {
            return Err(format!("it is {given}, and the entry takes `{text}`"));
        }
        let shape = input_shape(input, value);
        let shape =
            shape.ok_or_else(|| format!("it needs a shape, since the entry takes `{text}`"))?;
        if !value.admits(&shape) {
            return Err(format!("it has the shape {shape:?}, and the entry takes `{text}`"));
        }
        input.check_values(given)?;

        if let Some(bits) = slot.bits {
            check_width(input, given, bits)?;
        }

        if shape.iter().any(|&size| i64::try_from(size).is_err()) {
            return Err(too_large(&shape, dtype));
        }
        // Elements that may meet in memory are first laid out apart, to see that they agree.
        let strided = abi::strided(slot, value, &shape);
        let is_direct = slot.map.is_none() && strided.is_nested();
        let first = if is_direct { strided.clone().into() } else { Placement::row_major(&shape) };
        let mut argument = Self::blank(dtype, first)?;
        write(input, given, number, &argument.placement, &mut argument.buffer);
        if let Some(bits) = slot.bits {
            argument.clear_above(bits);
        }
        let placement = match &slot.map {
            _ if is_direct => return Ok(argument),
            Some(map) => Placement::mapped(&shape, map).ok_or_else(|| {
                format!("the layout of `{text}` puts elements outside the memref that it became")
            })?,
            None => strided.into(),
        };
        Self::blank(dtype, placement)?.filled_from(&argument.buffer).ok_or_else(|| {
            format!("the layout of `{text}` puts two elements in one place, and they differ")
        })
    }

    fn blank(dtype: ElemType, placement: Placement) -> Result<Self, String> {
        let bytes = placement.stored.extent().and_then(|count| count.checked_mul(dtype.bytes()));
        let buffer =
            bytes.and_then(Buffer::new).ok_or_else(|| too_large(&placement.shape, dtype))?;
        Ok(Self { dtype, placement, buffer })
    }

    /// LLVM's loads of a narrow integer count on zeros in the rest of its bytes.
    fn clear_above(&mut self, bits: u32) {
        let mask = (u64::MAX >> (64 - bits)).to_le_bytes();
        let masks = mask[..self.dtype.bytes()].iter().cycle();
        self.buffer.iter_mut().zip(masks).for_each(|(byte, mask)| *byte &= mask);
    }

    /// From elements in row-major order. `None` if one of them is lost under another.
    fn filled_from(mut self, elements: &[u8]) -> Option<Self> {
        let size = self.dtype.bytes();
        let pieces = || {
            let (starts, length) = self.placement.runs();
            starts.map(|start| start as usize * size).zip(elements.chunks(length as usize * size))
        };
        pieces().for_each(|(at, piece)| self.buffer[at..][..piece.len()].copy_from_slice(piece));
        let is_whole = pieces().all(|(at, piece)| self.buffer[at..].starts_with(piece));
        is_whole.then_some(self)
    }
}

fn too_large(shape: &[u64], dtype: ElemType) -> String {
    let bytes = shape.iter().fold(dtype.bytes() as f64, |bytes, &size| bytes * size as f64);
    format!(
        "the shape {shape:?} of {dtype} takes {:.0} MiB, which is over the memory limit (`--max-memory`)",
        bytes / f64::from(1 << 20)
    )
}

/// Gives the first number that `dtype` would round.
fn check_exact(input: &Input, dtype: ElemType) -> Result<(), Element> {
    let is_rounded = |&number: &Element| {
        let (given, held) = (number.as_complex().0, held_as(number, dtype).as_complex().0);
        given != held && !given.is_nan()
    };
    input.data.iter().flatten().find(is_rounded).map_or(Ok(()), Err)
}

fn held_as(number: Element, dtype: ElemType) -> Element {
    let bytes = &mut [0; 16][..dtype.bytes()];
    encode(number, dtype, bytes);
    Element::from_bytes(bytes, dtype)
}

/// The numbers that were given must fit. Those of a fill wrap, as they do in any other width.
fn check_width(input: &Input, given: ElemType, bits: u32) -> Result<(), String> {
    let low = if given.class() == TypeClass::Signed { -(1i128 << (bits - 1)) } else { 0 };
    let high = low + (1 << bits) - 1;
    let numbers = input.data.iter().flatten().chain(input.low).chain(input.high);
    match numbers.filter_map(Element::as_int).find(|number| !(low..=high).contains(number)) {
        Some(number) => Err(format!("{number} is not a number of {bits} bits: {low} to {high}")),
        None => Ok(()),
    }
}

/// The shape with which an input goes in for this parameter.
pub fn input_shape(input: &Input, value: &ValueType) -> Option<Vec<u64>> {
    let fills = |shape: &Vec<u64>| input.count().is_none_or(|it| element_count(shape) == Some(it));
    input.shape.clone().or(value.static_shape().filter(fills)).or(input.given_shape())
}

/// The numbers that the entry finds in it, without the memory that they would take.
pub fn input_numbers<'a>(
    input: &'a Input,
    value: &ValueType,
    number: u64,
) -> impl Iterator<Item = Element> + use<'a> {
    let dtype = value.dtype;
    let count = input_shape(input, value).and_then(|shape| element_count(&shape));
    let count = count.filter(|_| !dtype.is_bytes() && input.strings.is_none()).unwrap_or(0);
    let given = values(input, input.dtype.unwrap_or(dtype), number);
    let given = given.chain(std::iter::repeat(Element::Int(0))).take(count as usize);
    given.map(move |number| held_as(number, dtype))
}

/// `buffer` is zeroed, and has room for `placement`.
fn write(input: &Input, dtype: ElemType, number: u64, placement: &Placement, buffer: &mut [u8]) {
    let ((starts, length), size) = (placement.runs(), dtype.bytes());
    let runs = starts.map(|start| start as usize * size..(start as usize + length as usize) * size);
    if let Some((_, bytes)) =
        input.data.as_ref().and_then(Numbers::typed).filter(|it| it.0 == dtype)
    {
        let pieces = bytes.chunks(length as usize * size);
        runs.zip(pieces).for_each(|(run, piece)| buffer[run].copy_from_slice(piece));
    } else if input.fill != Some(Fill::Zeros) {
        let mut values = values(input, dtype, number);
        for run in runs {
            let slots = buffer[run].chunks_exact_mut(size);
            slots.zip(&mut values).for_each(|(slot, value)| encode(value, dtype, slot));
        }
    }
}

/// As many as are taken, in row-major order.
fn values(input: &Input, dtype: ElemType, number: u64) -> Box<dyn Iterator<Item = Element> + '_> {
    match input.fill {
        None => {
            let handles = input.strings.iter().flat_map(Strings::iter);
            let handles = handles.map(|bytes| packing::hold(bytes.to_vec()));
            Box::new(input.data.iter().flatten().chain(handles.map(Element::unsigned)))
        }
        Some(Fill::Zeros) => Box::new(std::iter::empty()),
        Some(Fill::Ones) => Box::new(std::iter::repeat(Element::Int(1))),
        Some(Fill::Iota) => Box::new((0..).map(Element::Int)),
        Some(Fill::Random) => {
            let mut random = fastrand::Rng::with_seed(input.seed.unwrap_or(number));
            if let Some((_, most)) = dtype.int_range() {
                let bound = |given: Option<Element>| given.and_then(Element::as_int);
                // No zero by default, so that a division has something to show.
                let default_low = i128::from(dtype != ElemType::I1);
                let low =
                    bound(input.low).unwrap_or(default_low.min(bound(input.high).unwrap_or(1)));
                let high = bound(input.high).unwrap_or(most.min(low + 99));
                return Box::new(std::iter::repeat_with(move || {
                    Element::Int(random.i128(low..=high) as i64)
                }));
            }
            let [low, high] = [input.low, input.high].map(|bound| bound.map(|b| b.as_complex().0));
            let low = low.unwrap_or(high.map_or(-1.0, |high| (high - 2.0).min(-1.0)));
            let high = high.unwrap_or((low + 2.0).max(1.0));
            let mut draw = move || {
                let fraction = random.f64();
                (low * (1.0 - fraction) + high * fraction).clamp(low, high)
            };
            let is_complex = dtype.class() == TypeClass::Complex;
            Box::new(std::iter::repeat_with(move || {
                Element::Complex(draw(), if is_complex { draw() } else { 0.0 })
            }))
        }
    }
}
