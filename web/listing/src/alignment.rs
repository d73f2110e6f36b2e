//! Myers's diff, in pieces of a bounded size.
//!
//! Its time grows with the square of the change, to many seconds for two large steps. So a long
//! text is cut at lines that both sides have once, and a window slides over what is still long.

use imara_diff::{Algorithm, InternedInput};
use std::{collections::HashMap, hash::Hash, ops::Range};

/// Lines of each side that are compared in one go.
const WINDOW: usize = 2048;

/// Old lines that were replaced, and the new lines in their place. Both count from 0.
pub type Hunk = [Range<usize>; 2];

/// A place in both texts.
type Point = [usize; 2];

pub fn compare<T: Eq + Hash + Default>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    // Masked lines repeat a great deal, which is the histogram algorithm's worst case.
    let mut diff = imara_diff::Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let indices = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| [hunk.before, hunk.after].map(indices)).collect()
}

/// Equal lines have equal numbers. Awaits `pause` after each window.
pub async fn align(lines: &[Vec<usize>; 2], pause: &mut impl AsyncFnMut()) -> Vec<Hunk> {
    let is_long = |from: Point, to: Point| (0..2).any(|side| to[side] - from[side] > WINDOW);
    let end = [lines[0].len(), lines[1].len()];
    let mut cuts = anchors(lines).into_iter().chain([end]).peekable();
    let (mut hunks, mut at) = (Vec::new(), [0, 0]);
    while let Some(cut) = cuts.next() {
        if cuts.peek().is_some_and(|&next| !is_long(at, next)) {
            continue;
        }
        let mut stop = cut;
        while is_long(at, stop)
            && (0..2).all(|side| stop[side] > at[side])
            && lines[0][stop[0] - 1] == lines[1][stop[1] - 1]
        {
            stop = stop.map(|line| line - 1);
        }
        while at != stop {
            at = slide(lines, at, stop, &mut hunks);
            pause().await;
        }
        at = cut;
    }
    hunks
}

/// Compares one window, and gives the point up to which its answer is to be trusted.
fn slide(lines: &[Vec<usize>; 2], at: Point, stop: Point, hunks: &mut Vec<Hunk>) -> Point {
    let limit = [0, 1].map(|side| stop[side].min(at[side] + WINDOW));
    let [old, new] = [0, 1].map(|side| lines[side][at[side]..limit[side]].iter().copied());
    for local in compare(old, new) {
        let mut hunk = [0, 1].map(|side| at[side] + local[side].start..at[side] + local[side].end);
        let start = [hunk[0].start, hunk[1].start];
        let is_late = local.iter().any(|lines| lines.start > WINDOW / 2);
        let is_cut_off = (0..2).any(|side| hunk[side].end == limit[side]);
        if limit != stop && (is_late || is_cut_off) {
            if start != at {
                return start;
            }
            // Nothing matches. The side with more lines to go is the likelier to have gained some.
            let longer = usize::from(stop[1] - at[1] > stop[0] - at[0]);
            if !hunk[longer].is_empty() {
                hunk[1 - longer].end = at[1 - longer];
                hunk[longer].end = hunk[longer].end.min(at[longer] + WINDOW / 2);
            }
            hunks.push(hunk.clone());
            return hunk.map(|lines| lines.end);
        }
        hunks.push(hunk);
    }
    limit
}

/// The longest run, in the order of both sides, of lines that each side has once.
fn anchors(lines: &[Vec<usize>; 2]) -> Vec<Point> {
    let [old, new] = [0, 1].map(|side| {
        let mut only = HashMap::new();
        for (at, &line) in lines[side].iter().enumerate() {
            only.entry(line).and_modify(|place| *place = None).or_insert(Some(at));
        }
        only
    });
    let points: Vec<Point> =
        lines[0].iter().filter_map(|line| Some([old[line]?, (*new.get(line)?)?])).collect();
    let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::new());
    for (index, point) in points.iter().enumerate() {
        let length = ends.partition_point(|&end| points[end][1] < point[1]);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.splice(length..ends.len().min(length + 1), [index]);
    }
    let run = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut run: Vec<_> = run.map(|index| points[index]).collect();
    run.reverse();
    run
}
