//! A block's tile of a contraction, and what multiplies it.

use crate::counts::Count;
use lowerdeck_mlir::{Builder, Type, Value};

/// Each pair has the rows' number and then the columns'.
#[derive(Clone, Copy)]
pub struct Tile {
    pub sides: [i64; 2],
    pub depth: i64,
    /// Of one thread's sums.
    pub own: [i64; 2],
    /// Whether a factor's neighbours in memory are neighbouring terms.
    pub is_along_depth: [bool; 2],
    /// How many neighbours of a factor a thread can load at once.
    pub runs: [i64; 2],
}

impl Tile {
    pub fn threads(&self) -> i64 {
        self.sides[0] / self.own[0] * (self.sides[1] / self.own[1])
    }
}

/// Where a run of a factor is in the tile, and where it goes in shared memory.
pub struct Slot {
    pub side: Count,
    pub depth: Count,
    pub spot: [Count; 2],
}

/// The FMA units or the tensor cores.
pub trait Engine {
    /// Of the factors in shared memory.
    fn element(&self) -> Type;
    /// Of one factor's tile there, with the padding that keeps its accesses in different banks.
    fn shape(&self, factor: usize) -> [i64; 2];
    /// The block's threads take the runs in the order of their numbers.
    fn slot(&self, b: Builder, factor: usize, number: Count) -> Slot;
    fn zeros(&self, b: Builder) -> Vec<Value>;
    /// Adds the products of the tiles at `stage` of the boards.
    fn multiply(
        &self,
        b: Builder,
        thread: Count,
        boards: [Value; 2],
        stage: Value,
        sums: &[Value],
    ) -> Vec<Value>;
    /// Each of a thread's sums, with its row and its column in the tile.
    fn elements(&self, b: Builder, thread: Count, sums: &[Value]) -> Vec<([Count; 2], Value)>;
}
