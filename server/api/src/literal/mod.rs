//! Inputs as people type or paste them, on the page and on the command line. A text that could
//! mean two things is refused.

mod dense;
mod lists;
mod prints;
mod shape;

use crate::{ElemType, Element, Fill, Input, strings::unquote};
use lists::Lists;
use std::str::FromStr;

impl FromStr for Input {
    type Err = String;

    /// Reads `2.5`, `[[1, 2], [3, 4]]`, `["ab", b"\x00"]`, what Python's libraries print, MLIR's
    /// `dense<...>`, or a fill with an optional shape and bounds: `random:1024x1024 in 1..4`.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let (name, rest) =
            text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
        let input = match &*name.to_ascii_lowercase() {
            "random" => fill(Fill::Random, rest),
            "iota" => fill(Fill::Iota, rest),
            "ones" => fill(Fill::Ones, rest),
            "zeros" => fill(Fill::Zeros, rest),
            "dense" => dense::read(rest),
            _ => values(text),
        }?;
        input.check().map(|()| input)
    }
}

impl Input {
    /// Reads `2x3`, `2, 3` or `[2, 3]`. No sizes at all is the shape of a scalar.
    pub fn parse_shape(text: &str) -> Result<Vec<u64>, String> {
        shape::sizes(text)
    }
}

/// `rest` is what follows the fill's name.
fn fill(fill: Fill, rest: &str) -> Result<Input, String> {
    let rest = rest.to_ascii_lowercase();
    let (sizes, bounds) = rest.split_once("in").map_or((&*rest, None), |it| (it.0, Some(it.1)));
    let sizes = sizes.trim_start().trim_start_matches(':').trim();
    shape::refuse_thousands(sizes)?;
    let shape = (!sizes.is_empty()).then(|| shape::sizes(sizes)).transpose()?;
    let input = Input { fill: Some(fill), shape, ..Input::default() };
    let Some(bounds) = bounds else { return Ok(input) };
    let bounds =
        bounds.split_once("..").filter(|_| fill == Fill::Random && !bounds.contains("..."));
    let (low, high) = bounds.ok_or("bounds are for a random fill: random:1024 in 1..4")?;
    Ok(Input { low: Some(low.parse()?), high: Some(high.parse()?), ..input })
}

fn values(text: &str) -> Result<Input, String> {
    let Lists { shape, words, dtype } = Lists::read(text)?;
    let input = Input { dtype, shape: Some(shape), ..Input::default() };
    let is_quoted = words.first().is_some_and(|first| first.ends_with(['"', '\'']));
    // JSON has `"nan"`, so quotes alone do not make a string.
    match words.iter().map(|word| word.parse::<Element>()).collect() {
        Ok(data) if dtype != Some(ElemType::String) => Ok(Input { data: Some(data), ..input }),
        Err(cause) if !is_quoted => Err(cause),
        _ => {
            let strings = Some(words.iter().map(|word| string(word)).collect::<Result<_, _>>()?);
            Ok(Input { dtype: dtype.or(Some(ElemType::String)), strings, ..input })
        }
    }
}

/// In either kind of quotes.
fn string(word: &str) -> Result<Vec<u8>, String> {
    let single = word.strip_prefix('b').unwrap_or(word).strip_prefix('\'');
    let Some(inside) = single.and_then(|rest| rest.strip_suffix('\'')) else {
        return unquote(word);
    };
    // In Python's text, unlike its bytes, `\xe9` is a character.
    let bytes = Some(unquote(&format!("\"{inside}\""))?);
    let bytes = bytes.filter(|bytes| word.starts_with('b') || str::from_utf8(bytes).is_ok());
    bytes.ok_or_else(|| format!("{word} escapes a character. For bytes, write b{word}"))
}
