//! Which sizes to try next: one size at a time, from the best so far, until none gains.

use itertools::Itertools;
use lowerdeck_api::{script::ScriptSize, tune::Tune};

pub const MAX_TRIES: usize = 64;
/// Up to here a size counts registers or rows, and one more or less matters.
const FEW: i64 = 16;

/// All that differ from the best in one size and have not been tried. Those of the size that changed
/// last come first, since a gain often goes on.
pub fn untried(tune: &Tune) -> Vec<Vec<i64>> {
    let best = &tune.tries[tune.best].values;
    let last = &tune.tries[tune.tries.len() - 1].values;
    let changed = |before: &Vec<i64>| last.iter().zip(before).position(|(x, y)| x != y);
    let before =
        if last == best { tune.tries.iter().rev().nth(1).map(|it| &it.values) } else { Some(best) };
    let first = before.and_then(changed).unwrap_or_default();
    let places = (first..best.len()).chain(0..first);
    let near = places.flat_map(|at| {
        let with = move |value| {
            best.iter()
                .enumerate()
                .map(|(it, &old)| if it == at { value } else { old })
                .collect_vec()
        };
        neighbours(&tune.sizes[at], best[at]).into_iter().map(with)
    });
    let new = near.filter(|values| tune.tries.iter().all(|it| it.values != *values));
    new.take(MAX_TRIES.saturating_sub(tune.tries.len())).collect()
}

fn neighbours(size: &ScriptSize, value: i64) -> Vec<i64> {
    if !size.options.is_empty() {
        return size.options.clone();
    }
    let close = [value + 1, value - 1].into_iter().filter(|_| value <= FEW);
    [value.saturating_mul(2), value / 2]
        .into_iter()
        .chain(close)
        .filter(|&it| it > 0)
        .unique()
        .collect()
}
