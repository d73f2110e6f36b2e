//! The host's memory that kernels may reach. A program may register views that overlap, or one
//! twice, which the driver refuses. So the device is given the hull of those that overlap.

use super::{Gpu, fault};
use itertools::Itertools;
use lowerdeck_api::Diagnostic;
use std::ops::Range;

#[derive(Default)]
pub struct Pins {
    /// As the program gave them.
    ranges: Vec<Range<usize>>,
    /// As the device has them.
    hulls: Vec<Range<usize>>,
}

impl Pins {
    pub fn register(&mut self, gpu: &mut dyn Gpu, range: Range<usize>) -> Result<(), Diagnostic> {
        self.ranges.push(range);
        self.settle(gpu)
    }

    pub fn unregister(&mut self, gpu: &mut dyn Gpu, address: usize) -> Result<(), Diagnostic> {
        let at = self.ranges.iter().rposition(|it| it.start == address);
        let stray = || fault("The program unregisters memory that it did not register.");
        self.ranges.remove(at.ok_or_else(stray)?);
        self.settle(gpu)
    }

    /// Few programs unregister, and the next call may find other pages at the same addresses.
    pub fn clear(&mut self, gpu: &mut dyn Gpu) -> Result<(), Diagnostic> {
        self.ranges.clear();
        self.settle(gpu)
    }

    fn settle(&mut self, gpu: &mut dyn Gpu) -> Result<(), Diagnostic> {
        let sorted = self.ranges.iter().cloned().sorted_by_key(|it| it.start);
        let join = |x: Range<usize>, y: Range<usize>| match y.start < x.end {
            true => Ok(x.start..x.end.max(y.end)),
            false => Err((x, y)),
        };
        let old = std::mem::replace(&mut self.hulls, sorted.coalesce(join).collect());
        let lacks = |all: &[Range<usize>], it: &Range<usize>| {
            all.binary_search_by_key(&(it.start, it.end), |it| (it.start, it.end)).is_err()
        };
        old.iter()
            .filter(|it| lacks(&self.hulls, it))
            .try_for_each(|it| gpu.unregister(it.start))?;
        let mut new = self.hulls.iter().filter(|it| lacks(&old, it));
        new.try_for_each(|it| gpu.register(it.start, it.len()))
    }
}
