//! From memory to the tensors of a trace.

#![allow(unsafe_code)]

use crate::buffer::{Placement, decode};
use lowerdeck_api::{ElemType, Element, Summary, Tensor};

/// Elements somewhere in this process.
pub struct View {
    pub dtype: ElemType,
    pub base: usize,
    pub placement: Placement,
}

impl View {
    /// The program said where they are. If it lied, the job crashes, and that is its diagnostic.
    fn bytes(&self) -> impl Iterator<Item = &[u8]> {
        let size = self.dtype.bytes();
        self.placement.places().map(move |place| {
            let address =
                self.base.wrapping_add_signed((place as isize).wrapping_mul(size as isize));
            // SAFETY: this process is given over to the program, which can do worse itself.
            unsafe { std::slice::from_raw_parts(address as *const u8, size) }
        })
    }

    pub fn to_tensor(&self, whole: bool) -> Tensor {
        let elements = || self.bytes().map(|bytes| decode(bytes, self.dtype));
        let (dtype, shape) = (self.dtype, self.placement.shape.clone());
        if whole || self.placement.count() <= Tensor::MAX_DATA {
            return Tensor {
                dtype,
                shape,
                data: Some(elements().collect()),
                summary: None,
                first: None,
            };
        }
        let first = Some(elements().take(Tensor::FIRST).collect());
        Tensor { dtype, shape, data: None, summary: Some(summarize(elements())), first }
    }
}

fn summarize(elements: impl Iterator<Item = Element>) -> Summary {
    let nan = Element::Float(f64::NAN);
    let mut summary = Summary { count: 0, nans: 0, min: nan, max: nan, mean: nan };
    let mut sum = 0.0;
    let is_less = |x: Element, y: Element| match (x, y) {
        (Element::Float(x), Element::Float(y)) => x < y,
        _ => x.as_int() < y.as_int(),
    };
    for element in elements {
        let element = match element {
            Element::Complex(re, im) => Element::Float(re.hypot(im)),
            real => real,
        };
        let (value, first) = (element.as_complex().0, summary.count == summary.nans);
        summary.count += 1;
        if value.is_nan() {
            summary.nans += 1;
            continue;
        }
        sum += value;
        summary.min = if first || is_less(element, summary.min) { element } else { summary.min };
        summary.max = if first || is_less(summary.max, element) { element } else { summary.max };
    }
    Summary { mean: Element::Float(sum / (summary.count - summary.nans) as f64), ..summary }
}
