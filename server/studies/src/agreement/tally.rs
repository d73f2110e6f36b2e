//! Counts the pairs of values that are too far apart, and finds the first and the worst.

use super::bounds::Bounds;
use lowerdeck_api::{
    Element,
    agreement::{Spot, Tally},
};

/// The widest gap near zero may be this many times the widest among the pairs that agree.
const SPREAD: f64 = 4.0;
/// So many of the first that differ are named.
const NAMED: usize = 6;
const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;

pub struct Pair {
    /// `None` if they are the same.
    pub gap: Option<f64>,
    /// How wide the gap may be, before `atol`.
    pub room: f64,
    /// Of A's value. `None` for what is never rounded.
    pub size: Option<f64>,
}

/// `pairs` may be gone through twice. `spot` gives a pair's index and values from its place.
pub fn tally<I: Iterator<Item = Pair>>(
    pairs: impl Fn() -> I,
    bounds: Bounds,
    spot: impl Fn(usize) -> (Vec<u64>, [String; 2]),
) -> Tally {
    let atol = bounds.atol.unwrap_or_else(|| near_zero(pairs(), bounds));
    let (mut seen, mut unequal, mut differing) = (0, 0, 0);
    let (mut firsts, mut worst) = (Vec::new(), None);
    for (place, pair) in pairs().enumerate() {
        seen += 1;
        let Some(gap) = pair.gap else { continue };
        let room = pair.room + bounds.atol.or(pair.size.map(|_| atol)).unwrap_or(0.0);
        let differs = gap > room || gap.is_infinite();
        unequal += 1;
        if differs {
            differing += 1;
            firsts.extend((firsts.len() < NAMED).then_some((place, gap)));
        }
        let rank = (differs, if gap > 0.0 { gap / room.min(f64::MAX) } else { 0.0 }, gap);
        if worst.is_none_or(|(_, highest)| rank > highest) {
            worst = Some((place, rank));
        }
    }
    let spot = |(place, gap)| {
        let (index, values) = spot(place);
        Spot { index, values, gap: Element::Float(gap) }
    };
    let worst = worst.map(|(place, rank)| (place, rank.2)).map(spot);
    let mut firsts = firsts.into_iter().map(spot);
    let (first, next) = (firsts.next(), firsts.collect());
    Tally { count: seen, seen, unequal, differing, rtol: bounds.rtol, atol, first, next, worst }
}

/// A sum that cancels keeps the roundings of its terms, which are large beside it. Those show in
/// the other elements too. So a small element may be about as far off as the elements that agree
/// are, and where those are the same, it gets nothing for being small.
fn near_zero(pairs: impl Iterator<Item = Pair>, bounds: Bounds) -> f64 {
    let (mut noise, mut by_exponent) = (0.0f64, vec![0u64; 1 << 11]);
    for pair in pairs {
        let Some(size) = pair.size.filter(|&size| size > 0.0) else { continue };
        by_exponent[(size.to_bits() >> MANTISSA_BITS) as usize] += 1;
        noise = noise.max(pair.gap.filter(|&gap| gap <= pair.room).unwrap_or(0.0));
    }
    // The median, rounded down to a power of two: a few huge elements must not excuse the rest.
    let (all, mut below) = (by_exponent.iter().sum::<u64>(), 0);
    let median = by_exponent.iter().position(|count| {
        below += count;
        2 * below >= all
    });
    let typical = f64::from_bits((median.unwrap_or(0) as u64) << MANTISSA_BITS);
    (SPREAD * noise).min(bounds.near_zero * typical)
}
