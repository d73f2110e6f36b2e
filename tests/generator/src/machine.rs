//! The state of a program as it is evaluated.

use crate::{
    array::Array,
    number::{Elem, Number},
};
use std::{cell::Cell, collections::HashMap, fmt, ops::Index, rc::Rc};

/// An SSA value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub usize);

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "%v{}", self.0)
    }
}

struct Access {
    /// Keeps the address from being used again.
    _cells: Rc<[Cell<Number>]>,
    address: *const Cell<Number>,
    writes: bool,
}

#[derive(Default)]
pub struct Machine {
    values: Vec<Option<Array>>,
    accesses: Vec<Access>,
    work: usize,
}

impl Machine {
    /// Keeps nested loops from making a program slow to evaluate.
    const MAX_WORK: usize = 100_000;

    pub fn set(&mut self, value: Value, array: Array) -> Option<()> {
        self.work += 1 + array.count() / 4;
        if self.values.len() <= value.0 {
            self.values.resize(value.0 + 1, None);
        }
        self.values[value.0] = Some(array);
        (self.work < Self::MAX_WORK).then_some(())
    }

    /// What it held last, if its op was ever reached.
    pub fn get(&self, value: Value) -> Option<&Array> {
        self.values.get(value.0)?.as_ref()
    }

    pub fn all(&self, values: &[Value]) -> Vec<Array> {
        values.iter().map(|&value| self[value].clone()).collect()
    }

    pub fn index(&self, value: Value) -> Option<usize> {
        self[value].first().signed(Elem::Index)?.try_into().ok()
    }

    pub fn indices(&self, values: &[Value]) -> Option<Vec<usize>> {
        values.iter().map(|&value| self.index(value)).collect()
    }

    fn access<'a>(
        &mut self,
        array: &'a Array,
        index: &[usize],
        writes: bool,
    ) -> Option<&'a Cell<Number>> {
        let cell = array.cell(index)?;
        self.accesses.push(Access { _cells: array.cells.clone(), address: cell, writes });
        Some(cell)
    }

    pub fn load(&mut self, array: &Array, index: &[usize]) -> Option<Number> {
        self.access(array, index, false).map(Cell::get)
    }

    pub fn store(&mut self, array: &Array, index: &[usize], number: Number) -> Option<()> {
        self.access(array, index, true).map(|cell| cell.set(number))
    }

    /// Runs the iterations of a parallel loop. `None` if one writes a cell that another touches.
    pub fn in_any_order(
        &mut self,
        iterations: impl Iterator<Item = Vec<usize>>,
        mut run: impl FnMut(&mut Self, &[usize]) -> Option<()>,
    ) -> Option<()> {
        let mut earlier = HashMap::new();
        for iteration in iterations {
            let start = self.accesses.len();
            run(self, &iteration)?;
            let accesses = &self.accesses[start..];
            let races = |new: &Access| earlier.get(&new.address).is_some_and(|&w| w || new.writes);
            if accesses.iter().any(races) {
                return None;
            }
            for access in accesses {
                *earlier.entry(access.address).or_insert(false) |= access.writes;
            }
        }
        Some(())
    }
}

impl Index<Value> for Machine {
    type Output = Array;

    fn index(&self, value: Value) -> &Array {
        self.get(value).expect("a value is set before it is used")
    }
}
