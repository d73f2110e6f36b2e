//! Whole memrefs that leave the twin's own code: to be printed, copied or returned.

use super::{
    access::{self, Way},
    blocks::{self, BlockRef},
    origins::{self, UNWRITTEN},
    sites::Site,
};
use crate::{
    descriptor::{read_descriptor, word},
    outputs::View,
    placement::Placement,
};
use itertools::Itertools;

/// Elements of `size` bytes each.
struct Elements {
    base: usize,
    size: usize,
    placement: Placement,
}

impl Elements {
    fn described(rank: usize, descriptor: usize, size: usize) -> Self {
        let (base, stored) = read_descriptor(descriptor, rank);
        Self { base, size, placement: stored.into() }
    }

    /// The address of each stretch of neighbours, in order, and its length in bytes. No stretch has
    /// more than `most` elements, which must be the length of the last few axes.
    fn runs(&self, most: u64) -> impl Iterator<Item = (usize, usize)> {
        let (starts, whole) = self.placement.runs();
        let length = whole.min(most).max(1);
        let starts = starts.flat_map(move |start| {
            (0..whole).step_by(length as usize).map(move |step| start.wrapping_add(step as i64))
        });
        let bytes = (length as usize).saturating_mul(self.size);
        starts.map(move |at| (self.base.wrapping_add((at as usize).wrapping_mul(self.size)), bytes))
    }

    fn block(&self) -> BlockRef {
        blocks::find(None, self.base)
    }
}

fn index_of(mut position: u64, shape: &[u64]) -> Vec<u64> {
    let mut index = vec![0; shape.len()];
    for (index, size) in index.iter_mut().zip(shape).rev() {
        (*index, position) = (position % size, position / size);
    }
    index
}

/// Ends the run unless each element is there and is good. `what` names the whole.
fn inspect(view: &Elements, what: &str, site: Site) {
    let (block, site) = (view.block(), site.with_detail(view.size));
    if let Some(end) = block.ended.get().filter(|_| view.placement.count() > 0) {
        end.stop(format!("{} frees {}, and {what} is still in it.", end.op(), block.name()));
    }
    for (run, (at, bytes)) in view.runs(u64::MAX).enumerate() {
        let shadow = access::reach(block, at, bytes, Way::Reads, site).unwrap_or_default();
        // This form is vectorized.
        if shadow.iter().fold(0, |all, tag| all | tag) == 0 {
            continue;
        }
        let Some((first, &tag)) = shadow.iter().find_position(|tag| **tag != 0) else { continue };
        let index = index_of(((run * bytes + first) / view.size) as u64, &view.placement.shape);
        let element = format!("element {index:?} of {what}");
        if tag == UNWRITTEN {
            block.made.stop(format!("Nothing ever wrote {element}, in {}.", block.name()));
        }
        origins::blame(tag, &element, site);
    }
}

pub fn inspect_result(View { dtype, base, placement, .. }: &View, what: &str) {
    let elements = Elements { base: *base, size: dtype.bytes(), placement: placement.clone() };
    inspect(&elements, what, Site::NOWHERE);
}

/// Comes before a call that prints a memref. The site's detail is the size of an element.
pub extern "C" fn print(rank: usize, descriptor: usize, site: Site) {
    let elements = Elements::described(rank, descriptor, site.detail());
    inspect(&elements, &format!("the memref that {} prints", site.cite()), site);
}

/// Comes before a call of `memrefCopy`, which takes the addresses of two unranked memrefs.
pub extern "C" fn copy(size: usize, from: usize, to: usize, site: Site) {
    let [from, to] = [from, to].map(|at| Elements::described(word(at, 0), word(at, 1), size));
    let (source, target) = (from.block(), to.block());
    let most = from.placement.runs().1.min(to.placement.runs().1);
    for ((from, bytes), (to, _)) in from.runs(most).zip(to.runs(most)) {
        access::copy(target, to, source, from, bytes, site.with_detail(size));
    }
}
