//! Two printed texts: their words exactly, and their numbers as numbers.

use super::{
    bounds::{Bounds, gap, size},
    tally::{Pair, tally},
    words::Topic,
};
use itertools::{EitherOrBoth, Itertools};
use lowerdeck_api::{
    ElemType, Element,
    agreement::{Finding, Tolerance},
};
use regex::{Match, Regex};
use std::sync::LazyLock;

/// How `printMemref` begins an address, which differs from run to run.
const ADDRESS: &str = "base@ = 0x";
/// `%g` prints this many digits, less the zeros at their end.
const FEWEST_DIGITS: i32 = 6;
/// Of a line, on each side of where two part.
const CONTEXT: usize = 40;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?";
    let pattern = format!("{ADDRESS}[0-9a-f]+|{number}|-?[A-Za-z_][A-Za-z0-9_]*|(?s:.)");
    Regex::new(&pattern).expect("the pattern is sound")
});

#[derive(Clone, Copy)]
struct Number<'a> {
    token: Match<'a>,
    value: Element,
}

impl<'a> Number<'a> {
    fn read(token: Match<'a>) -> Option<Self> {
        let text = token.as_str();
        let value = match text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) {
            true => text.parse().map(Element::Int).or(text.parse().map(Element::Uint)).ok()?,
            false => Element::Float(text.parse().ok()?),
        };
        Some(Self { token, value })
    }

    /// What a step of its last digit is worth. Nothing is known of a zero's.
    fn last_digit(self) -> Option<f64> {
        let size = Some(size(self.value)).filter(|&size| size > 0.0)?;
        let text = self.token.as_str();
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let printed = exponent.parse::<f64>().ok()? - decimals as f64;
        Some(10f64.powf(printed.min(size.log10().floor() - f64::from(FEWEST_DIGITS - 1))))
    }
}

/// Nothing if they are the same but for addresses.
pub fn compare(topic: Topic<'_>, texts: [&str; 2], tolerance: Tolerance) -> Option<Finding> {
    if texts[0] == texts[1] {
        return None;
    }
    let tokens = || TOKEN.find_iter(texts[0]).zip_longest(TOKEN.find_iter(texts[1]));
    if let Some((a, b)) = tokens().find(|pair| !are_alike(pair)).map(EitherOrBoth::left_and_right) {
        let starts = [0, 1].map(|side| [a, b][side].map_or(texts[side].len(), |it| it.start()));
        let line = place(texts[0], starts[0])[0];
        let lines = [0, 1].map(|side| excerpt(texts[side], starts[side]));
        return Some(topic.unlike(&format!("{topic}: line {line} is"), lines));
    }
    let numbers = || {
        let both = tokens().filter_map(EitherOrBoth::both);
        both.filter_map(|(a, b)| Some([Number::read(a)?, Number::read(b)?]))
    };
    let pairs = || numbers().map(|numbers| pair(numbers, tolerance));
    let spot = |at| {
        let spot = |[a, b]: [Number<'_>; 2]| {
            (place(texts[0], a.token.start()), [a, b].map(|it| it.token.as_str().to_owned()))
        };
        numbers().nth(at).map(spot).unwrap_or_default()
    };
    topic.tallied(tally(pairs, Bounds::new(ElemType::F32, ElemType::F32, tolerance), spot))
}

fn are_alike(pair: &EitherOrBoth<Match<'_>>) -> bool {
    let EitherOrBoth::Both(a, b) = *pair else { return false };
    a.as_str() == b.as_str()
        || [a, b].iter().all(|token| token.as_str().starts_with(ADDRESS))
        || [a, b].iter().all(|&token| Number::read(token).is_some())
}

/// A text does not say what type its numbers had. Two without a point are taken for integers, two
/// that an f32 would print for f32, and any others for f64.
fn pair([a, b]: [Number<'_>; 2], tolerance: Tolerance) -> Pair {
    let is_respelled = a.token.as_str() != b.token.as_str() && a.value.as_complex().0.is_finite();
    let (gap, size) = (gap(a.value, b.value).or(is_respelled.then_some(0.0)), size(a.value));
    if ![a, b].iter().any(|it| matches!(it.value, Element::Float(_))) {
        let room = Bounds::new(ElemType::I64, ElemType::I64, tolerance).room(size);
        return Pair { gap, room, size: None };
    }
    let digit = a.last_digit().into_iter().chain(b.last_digit()).reduce(f64::min).unwrap_or(0.0);
    let is_single = [a, b].iter().all(|number| {
        let value = number.value.as_complex().0;
        // Just over half a digit, since a tie may be read back a hair further off.
        (value - f64::from(value as f32)).abs() <= 0.501 * number.last_digit().unwrap_or(0.0)
    });
    let dtype = if is_single { ElemType::F32 } else { ElemType::F64 };
    // The least rounding may tip the last digit. Half a step more covers the error in `gap` itself.
    let tipped = if tolerance.rtol.is_none() { 1.5 * digit } else { 0.0 };
    Pair { gap, room: Bounds::new(dtype, dtype, tolerance).room(size) + tipped, size: Some(size) }
}

/// The line and the column, from 1.
fn place(text: &str, at: usize) -> Vec<u64> {
    let (lines, rest) = (text[..at].matches('\n').count(), text[..at].rsplit('\n').next());
    vec![lines as u64 + 1, rest.unwrap_or_default().chars().count() as u64 + 1]
}

/// The line that has this place, in quotes, or the part of it that is near.
fn excerpt(text: &str, at: usize) -> String {
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let end = text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1);
    if start == end {
        return "missing".into();
    }
    let from = text.floor_char_boundary(at.saturating_sub(CONTEXT)).max(start);
    let to = text.floor_char_boundary(at + CONTEXT).min(end);
    let cut = |is_cut| if is_cut { "..." } else { "" };
    format!("{}{:?}{}", cut(from > start), &text[from..to], cut(to < end))
}
