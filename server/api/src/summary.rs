//! What is told of a tensor that is too large to spell out.

use crate::Element;
use serde::{Deserialize, Serialize};

/// Statistics over the elements that are not NaN; over their magnitudes, if they are complex, and
/// over their lengths, if they are strings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Summary {
    pub count: u64,
    pub nans: u64,
    pub min: Element,
    pub max: Element,
    pub mean: Element,
}

impl Summary {
    pub fn of(elements: impl IntoIterator<Item = Element>) -> Self {
        let nan = Element::Float(f64::NAN);
        let (mut count, mut nans, mut min, mut max, mut sum) = (0, 0, nan, nan, 0.0);
        let is_less = |x: Element, y: Element| match (x, y) {
            (Element::Float(x), Element::Float(y)) => x < y,
            _ => x.as_int() < y.as_int(),
        };
        for element in elements {
            let element = match element {
                Element::Complex(re, im) => Element::Float(re.hypot(im)),
                real => real,
            };
            let (value, first) = (element.as_complex().0, count == nans);
            count += 1;
            if value.is_nan() {
                nans += 1;
                continue;
            }
            sum += value;
            min = if first || is_less(element, min) { element } else { min };
            max = if first || is_less(max, element) { element } else { max };
        }
        Self { count, nans, min, max, mean: Element::Float(sum / (count - nans) as f64) }
    }

    pub fn of_strings(strings: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        Self::of(strings.into_iter().map(|bytes| Element::unsigned(bytes.as_ref().len() as u64)))
    }
}
