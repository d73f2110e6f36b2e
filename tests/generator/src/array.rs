//! What a value holds at run time. A scalar, a vector, a tensor and a memref are all strided views
//! of cells, and only a memref's cells change.

use crate::number::Number;
use itertools::izip;
use std::{cell::Cell, rc::Rc};

#[derive(Clone)]
pub struct Array {
    pub cells: Rc<[Cell<Number>]>,
    pub offset: usize,
    pub shape: Vec<usize>,
    pub strides: Vec<usize>,
}

/// Every index of a shape, in row-major order.
pub fn indices(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> + use<> {
    let shape = shape.to_vec();
    (0..shape.iter().product()).map(move |mut rest: usize| {
        let mut index = vec![0; shape.len()];
        for (place, size) in index.iter_mut().zip(&shape).rev() {
            (*place, rest) = (rest % size, rest / size);
        }
        index
    })
}

/// The items at these places, in that order.
pub fn picked<T: Clone>(items: &[T], places: &[usize]) -> Vec<T> {
    places.iter().map(|&place| items[place].clone()).collect()
}

impl Array {
    pub fn new(shape: &[usize], items: Vec<Number>) -> Self {
        assert_eq!(items.len(), shape.iter().product::<usize>());
        Self {
            cells: items.into_iter().map(Cell::new).collect(),
            offset: 0,
            shape: shape.to_vec(),
            strides: (1..=shape.len()).map(|axis| shape[axis..].iter().product()).collect(),
        }
    }

    pub fn scalar(number: Number) -> Self {
        Self::new(&[], vec![number])
    }

    pub fn index(n: usize) -> Self {
        Self::scalar(Number::Int(n as u64))
    }

    pub fn splat(shape: &[usize], number: Number) -> Self {
        Self::new(shape, vec![number; shape.iter().product()])
    }

    pub fn build(
        shape: &[usize],
        mut item: impl FnMut(&[usize]) -> Option<Number>,
    ) -> Option<Self> {
        Some(Self::new(shape, indices(shape).map(|index| item(&index)).collect::<Option<_>>()?))
    }

    /// `None` out of bounds.
    pub fn cell(&self, index: &[usize]) -> Option<&Cell<Number>> {
        let mut place = self.offset;
        for (i, size, stride) in izip!(index, &self.shape, &self.strides) {
            place += (i < size).then(|| i * stride)?;
        }
        self.cells.get(place)
    }

    pub fn at(&self, index: &[usize]) -> Option<Number> {
        self.cell(index).map(Cell::get)
    }

    pub fn first(&self) -> Number {
        self.cells[self.offset].get()
    }

    pub fn items(&self) -> Vec<Number> {
        indices(&self.shape).map(|index| self.at(&index).expect("a view is in bounds")).collect()
    }

    /// The same items, in cells of their own.
    pub fn copy(&self) -> Self {
        Self::new(&self.shape, self.items())
    }

    pub fn shares_cells_with(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.cells, &other.cells)
    }

    /// Writes the items of another array into this view's cells.
    pub fn assign(&self, source: &Self) -> Option<()> {
        (self.count() == source.count()).then_some(())?;
        for (index, item) in indices(&self.shape).zip(source.items()) {
            self.cell(&index)?.set(item);
        }
        Some(())
    }

    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn slice(&self, offsets: &[usize], sizes: &[usize], steps: &[usize]) -> Option<Self> {
        let mut view = Self { shape: sizes.to_vec(), ..self.clone() };
        for (axis, (&offset, &size, &step)) in izip!(offsets, sizes, steps).enumerate() {
            let end = offset.checked_add(size.checked_sub(1).map_or(0, |last| last * step + 1))?;
            (end <= self.shape[axis]).then_some(())?;
            view.offset += offset * self.strides[axis];
            view.strides[axis] *= step;
        }
        Some(view)
    }

    /// A view with these axes, in this order. One that is left out stays at its first index.
    pub fn axes(&self, axes: &[usize]) -> Self {
        let (shape, strides) = (picked(&self.shape, axes), picked(&self.strides, axes));
        Self { shape, strides, ..self.clone() }
    }

    /// The same cells in the same order under another shape, if strides can say that.
    pub fn reshaped(&self, shape: &[usize]) -> Option<Self> {
        let places = |view: &Self| -> Vec<usize> {
            let place = |index: Vec<usize>| izip!(index, &view.strides).map(|(i, s)| i * s).sum();
            indices(&view.shape).map(place).collect()
        };
        let before = places(self);
        let stride = |axis: usize| before.get(shape[axis..].iter().product::<usize>()).copied();
        let strides = (1..=shape.len()).map(|axis| stride(axis).unwrap_or(1)).collect();
        let view = Self { shape: shape.to_vec(), strides, ..self.clone() };
        (places(&view) == before).then_some(view)
    }
}
