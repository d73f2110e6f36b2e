//! What is told of a tensor that is too large to spell out.

use crate::Element;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// How many bytes are gathered for each call on the hash.
const BATCH: usize = 4096;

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
    /// A hash of every element. Two tensors of one type are the same if, and only if, these are.
    /// A link of format 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

impl Summary {
    pub fn of(elements: impl IntoIterator<Item = Element>) -> Self {
        let nan = Element::Float(f64::NAN);
        let (mut count, mut nans, mut min, mut max, mut sum) = (0, 0, nan, nan, 0.0);
        let is_less = |x: Element, y: Element| match (x, y) {
            (Element::Float(x), Element::Float(y)) => x < y,
            _ => x.as_int() < y.as_int(),
        };
        let (mut hash, mut batch) = (Sha256::new(), Vec::with_capacity(BATCH));
        for element in elements {
            spell(element, &mut batch);
            if batch.len() >= BATCH {
                hash.update(&batch);
                batch.clear();
            }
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
        let (mean, digest) =
            (Element::Float(sum / (count - nans) as f64), hash.chain_update(batch));
        Self { count, nans, min, max, mean, digest: Some(in_hex(digest)) }
    }

    pub fn of_strings(strings: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hash = Sha256::new();
        let lengths = Self::of(strings.into_iter().map(|bytes| {
            let length = bytes.as_ref().len() as u64;
            hash.update(length.to_le_bytes());
            hash.update(bytes);
            Element::unsigned(length)
        }));
        Self { digest: Some(in_hex(hash)), ..lengths }
    }
}

/// By its value, so that it hashes alike from memory and from JSON, where all NaNs are one. Links
/// store digests, so this must never change.
fn spell(element: Element, to: &mut Vec<u8>) {
    let float = |value: f64| if value.is_nan() { [0xff; 8] } else { value.to_le_bytes() };
    match element {
        Element::Bool(value) => to.push(value.into()),
        Element::Int(value) => to.extend_from_slice(&value.to_le_bytes()),
        Element::Uint(value) => to.extend_from_slice(&value.to_le_bytes()),
        Element::Float(value) => to.extend_from_slice(&float(value)),
        Element::Complex(re, im) => to.extend_from_slice([float(re), float(im)].as_flattened()),
    }
}

fn in_hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat()
}
