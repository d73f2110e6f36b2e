//! Where each element of a tensor is in memory.

use crate::layout::{Layout, LayoutMap};
use itertools::{Either, Itertools, izip};

/// In elements from some base.
#[derive(Clone)]
pub struct Placement {
    /// As the source has it.
    pub shape: Vec<u64>,
    /// From an index of `shape` to one of `stored`, unless they are the same.
    pub map: Option<LayoutMap>,
    pub stored: Strided,
}

/// The numbers of a memref's descriptor.
#[derive(Clone)]
pub struct Strided {
    pub offset: i64,
    pub sizes: Vec<u64>,
    pub strides: Vec<i64>,
}

impl Strided {
    /// Keeps the strides that are `fixed`, and chooses the others so that no two elements meet:
    /// row-major if that will do, and else around the fixed ones.
    pub fn new(sizes: &[u64], fixed: &[Option<i64>]) -> Self {
        let fixed = |axis: usize| fixed.get(axis).copied().flatten();
        let span = |axis: usize, stride: i64| {
            stride.saturating_abs().saturating_mul(sizes[axis].max(1) as i64)
        };
        let from = |mut next: i64| {
            let mut strides = vec![0; sizes.len()];
            for axis in (0..sizes.len()).rev() {
                strides[axis] = fixed(axis).unwrap_or(next);
                next = next.max(span(axis, strides[axis]));
            }
            Self { offset: 0, sizes: sizes.to_vec(), strides }
        };
        let spans = (0..sizes.len()).filter_map(|axis| Some(span(axis, fixed(axis)?)));
        Some(from(1))
            .filter(Self::is_nested)
            .unwrap_or_else(|| from(spans.fold(1, i64::saturating_add)))
    }

    /// As a memref's type says. Where that would put elements before the base, as a negative stride
    /// may, the offset is greater than the type's, by a multiple of `alignment`.
    pub fn of(sizes: &[u64], layout: &Layout, alignment: i64) -> Self {
        let mut stored = Self::new(sizes, &layout.strides);
        stored.offset = layout.offset.unwrap_or(0);
        let lowest = stored.bounds().map_or(0, |(low, _)| low.min(0));
        let shift = lowest.div_euclid(alignment).saturating_mul(alignment);
        Self { offset: stored.offset.saturating_sub(shift), ..stored }
    }

    /// Whether each stride steps over all that the smaller ones reach, so that no elements meet.
    pub fn is_nested(&self) -> bool {
        let axes = izip!(&self.strides, &self.sizes).filter(|&(_, &size)| size > 1);
        let mut axes = axes.map(|(stride, size)| (stride.unsigned_abs(), size - 1)).sorted();
        let step = |reach: u64, (stride, steps): (u64, u64)| {
            (stride > reach).then(|| reach.saturating_add(stride.saturating_mul(steps)))
        };
        axes.try_fold(0, step).is_some()
    }

    /// The places of the lowest and the highest element, unless they overflow.
    fn bounds(&self) -> Option<(i64, i64)> {
        let (mut low, mut high) = (self.offset, self.offset);
        for (&size, &stride) in izip!(&self.sizes, &self.strides) {
            let reach = stride.checked_mul(i64::try_from(size.saturating_sub(1)).ok()?)?;
            (low, high) = (low.checked_add(reach.min(0))?, high.checked_add(reach.max(0))?);
        }
        Some((low, high))
    }

    /// How many elements a buffer needs, unless one would fall before its start or too far after.
    pub fn extent(&self) -> Option<usize> {
        if self.sizes.contains(&0) {
            return Some(0);
        }
        let (low, high) = self.bounds()?;
        usize::try_from(low).ok().and(usize::try_from(high).ok()?.checked_add(1))
    }

    fn place(&self, index: impl IntoIterator<Item = i64>) -> i64 {
        let step =
            |place: i64, (at, &stride): (i64, &i64)| place.wrapping_add(at.wrapping_mul(stride));
        izip!(index, &self.strides).fold(self.offset, step)
    }
}

impl From<Strided> for Placement {
    fn from(stored: Strided) -> Self {
        Self { shape: stored.sizes.clone(), map: None, stored }
    }
}

impl Placement {
    pub fn row_major(shape: &[u64]) -> Self {
        Strided::new(shape, &[]).into()
    }

    /// Row-major in the map's own shape, whose dynamic sizes are the least that hold every element.
    /// `None` if the map leads one outside that shape.
    pub fn mapped(shape: &[u64], map: &LayoutMap) -> Option<Self> {
        let mut sizes = map.sizes.iter().map(|size| size.unwrap_or(0)).collect_vec();
        for index in each_index(shape.to_vec(), |index| map.apply(index)) {
            for (at, size, fixed) in izip!(index?, &mut sizes, &map.sizes) {
                let at = u64::try_from(at).ok().filter(|&at| fixed.is_none_or(|size| at < size))?;
                *size = (at + 1).max(*size);
            }
        }
        let stored = Strided::new(&sizes, &[]);
        Some(Self { shape: shape.to_vec(), map: Some(map.clone()), stored })
    }

    pub fn count(&self) -> u64 {
        count(&self.shape)
    }

    /// The elements in row-major order, as stretches of neighbours: where each starts, and the
    /// length of all of them.
    pub fn runs(&self) -> (impl Iterator<Item = i64> + use<>, u64) {
        let (mut outer, mut length) = (self.stored.clone(), 1u64);
        if let Some(map) = self.map.clone() {
            let place = move |index: &[u64]| outer.place(map.apply(index).unwrap_or_default());
            return (Either::Left(each_index(self.shape.clone(), place)), length);
        }
        while let Some((&size, &stride)) = outer.sizes.last().zip(outer.strides.last())
            && let Some(longer @ 1..) = length.checked_mul(size)
            && (size == 1 || u64::try_from(stride) == Ok(length))
        {
            (_, _, length) = (outer.sizes.pop(), outer.strides.pop(), longer);
        }
        let sizes = outer.sizes.clone();
        let place = move |index: &[u64]| outer.place(index.iter().map(|&at| at as i64));
        (Either::Right(each_index(sizes, place)), length)
    }
}

fn count(shape: &[u64]) -> u64 {
    lowerdeck_api::element_count(shape).unwrap_or(u64::MAX)
}

/// What `visit` makes of each index of a shape, in row-major order.
fn each_index<T>(shape: Vec<u64>, visit: impl Fn(&[u64]) -> T) -> impl Iterator<Item = T> {
    let mut index = vec![0; shape.len()];
    (0..count(&shape)).map(move |_| {
        let made = visit(&index);
        for (at, &size) in izip!(&mut index, &shape).rev() {
            *at += 1;
            if *at < size {
                break;
            }
            *at = 0;
        }
        made
    })
}
