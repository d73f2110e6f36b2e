//! Each warp multiplies squares of 16-bit floats on the tensor cores, and sums in f32.

use super::tile::{Engine, Slot, Tile};
use crate::{
    counts::{self, Count, Counting},
    gpu::launch::{WARP, join, split, values},
};
use itertools::{Itertools, iproduct, izip};
use lowerdeck_mlir::{
    Builder, Type, TypeExt, TypeLike, Value, attr, context, float_attr, integer_attr,
    integers_attr, llvm_struct, ty,
};

/// One `ldmatrix` takes a square of this side, as four of half that.
pub const SQUARE: i64 = 16;
const HALF: i64 = SQUARE / 2;
/// A warp's lanes stand in so many rows and columns.
pub const LANES: [i64; 2] = [8, 4];

pub struct Cores {
    pub tile: Tile,
    pub element: Type,
    /// The terms of one `mma.sync`.
    pub terms: i64,
}

impl Cores {
    fn warp_side(&self, side: usize) -> i64 {
        self.tile.own[side] * LANES[side]
    }

    /// The first row and column of a thread's warp, and its lane.
    fn locate(&self, b: Builder, thread: Count) -> ([Count; 2], Count) {
        let [warp, lane] = split(b, thread, WARP);
        let place = split(b, warp, self.tile.sides[1] / self.warp_side(1));
        ([0, 1].map(|side| b.times(place[side], self.warp_side(side).into())), lane)
    }

    /// The four registers of a square: first along its side, and then along the terms.
    fn load(
        &self,
        b: Builder,
        factor: usize,
        at: [Value; 2],
        [side, depth]: [Count; 2],
        lane: Count,
    ) -> [Value; 4] {
        let [quarter, row] = split(b, lane, HALF);
        let [lower, right] = split(b, quarter, 2);
        let (side, depth) = (join(b, right, HALF, side), join(b, lower, HALF, depth));
        let transposes = !self.tile.is_along_depth[factor];
        let [outer, inner] = if transposes { [depth, side] } else { [side, depth] };
        let operands = [at, values(b, [b.plus(outer, row), inner])].concat();
        let of = ty("vector<4x2xf16>").with_element(self.element);
        let square = (b.op("nvgpu.ldmatrix", &operands, &[of]))
            .attr("numTiles", integer_attr(4, ty("i32")))
            .attr("transpose", integer_attr(transposes, ty("i1")))
            .value();
        [0, 1, 2, 3].map(|at| {
            let pair = b.op("vector.extract", &[square], &[self.element.vector_of(2)]);
            let pair = pair.attr("static_position", integers_attr(&[Some(at)])).value();
            if self.element.is_f16() { pair } else { b.convert("llvm.bitcast", pair, ty("i32")) }
        })
    }

    /// `nvgpu.mma.sync` has no lowering for bf16.
    fn mma(&self, b: Builder, left: &[Value], right: &[Value], sums: &[Value]) -> Vec<Value> {
        let kind = if self.element.is_f16() { "f16" } else { "bf16" };
        let kind = attr(&format!("#nvvm.mma_type<{kind}>"));
        let made =
            (b.op("nvvm.mma.sync", &[left, right, sums].concat(), &[llvm_struct(&[ty("f32"); 4])]))
                .segments(&[left.len(), right.len(), sums.len()])
                .attr("shape", attr(&format!("#nvvm.shape<m = 16, n = 8, k = {}>", self.terms)))
                .attr("layoutA", attr("#nvvm.mma_layout<row>"))
                .attr("layoutB", attr("#nvvm.mma_layout<col>"))
                .attr("multiplicandAPtxType", kind)
                .attr("multiplicandBPtxType", kind)
                .value();
        let field = |at| {
            b.op("llvm.extractvalue", &[made], &[ty("f32")])
                .attr("position", integers_attr(&[Some(at)]))
        };
        (0..4).map(|at| field(at).value()).collect()
    }
}

impl Engine for Cores {
    fn element(&self) -> Type {
        self.element
    }

    /// A row has an odd number of 16-byte pieces, so eight rows begin in different banks.
    fn shape(&self, factor: usize) -> [i64; 2] {
        let (side, depth) = (self.tile.sides[factor], self.tile.depth);
        if self.tile.is_along_depth[factor] { [side, depth + HALF] } else { [depth, side + HALF] }
    }

    fn slot(&self, b: Builder, factor: usize, number: Count) -> Slot {
        let (length, run) = (self.shape(factor)[1] - HALF, self.tile.runs[factor]);
        let [mut outer, inner] = split(b, b.times(number, run.into()), length);
        // Eight lanes store at a time. If they cover several rows, those are spread over the banks.
        let together = HALF * run / length;
        if together > 1 {
            let [eight, row] = split(b, outer, HALF);
            let [turn, nth] = split(b, row, together);
            outer = join(b, eight, HALF, join(b, nth, HALF / together, turn));
        }
        let [side, depth] =
            if self.tile.is_along_depth[factor] { [outer, inner] } else { [inner, outer] };
        Slot { side, depth, spot: [outer, inner] }
    }

    fn zeros(&self, b: Builder) -> Vec<Value> {
        vec![
            b.constant(float_attr(-0.0, ty("f32")));
            (self.tile.own[0] * self.tile.own[1]) as usize
        ]
    }

    fn multiply(
        &self,
        b: Builder,
        thread: Count,
        boards: [Value; 2],
        stage: Value,
        sums: &[Value],
    ) -> Vec<Value> {
        ["nvgpu", "nvvm"].into_iter().for_each(|it| _ = context().get_or_load_dialect(it));
        let (corner, lane) = self.locate(b, thread);
        let range = [0, self.tile.depth, SQUARE].map(Count::from);
        counts::carry(b, range, sums, &mut |b, depth, sums| {
            let [rows, columns] = [0, 1].map(|factor| {
                let squares = (0..self.warp_side(factor)).step_by(SQUARE as usize);
                let at = |side: i64| [b.plus(corner[factor], side.into()), depth];
                squares
                    .map(|it| self.load(b, factor, [boards[factor], stage], at(it), lane))
                    .collect_vec()
            });
            let products = izip!(iproduct!(&rows, &columns, 0..2), sums.chunks(4));
            let next = |x: &[Value], y: &[Value], half: usize, sums| match self.terms {
                SQUARE => self.mma(b, x, &[y[half], y[half + 2]], sums),
                _ => self.mma(b, &x[2..], &[y[half + 2]], &self.mma(b, &x[..2], &[y[half]], sums)),
            };
            products.flat_map(|((x, y, half), sums)| next(x, y, half, sums)).collect()
        })
    }

    fn elements(&self, b: Builder, thread: Count, sums: &[Value]) -> Vec<([Count; 2], Value)> {
        let (corner, lane) = self.locate(b, thread);
        let [group, member] = split(b, lane, LANES[1]);
        let first = [b.plus(corner[0], group), join(b, member, 2, corner[1])];
        let offsets = iproduct!(0..self.tile.own[0] / 2, 0..self.tile.own[1] / 2, 0..2, 0..2);
        let place = |(row, column, lower, right): (i64, i64, i64, i64)| {
            let offsets = [SQUARE * row + HALF * lower, HALF * column + right];
            [0, 1].map(|side| b.plus(first[side], offsets[side].into()))
        };
        izip!(offsets.map(place), sums.iter().copied()).collect()
    }
}
