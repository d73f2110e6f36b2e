//! A structured op on buffers, with its axes and maps boiled down to one stride for each operand and
//! loop. A transposed, a strided and a convolved operand then all look alike.

use crate::{
    counts::{self, Count, Counting},
    linear::{Linear, Operand, guess_size},
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{
    Builder, Loop, Strided, Type, TypeExt, TypeLike, Value, integer_type, layout_of, ty,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// With one axis. Its elements are whole bytes with no sign, and stand for the given type.
    Buffer(Value, Type),
    Scalar(Value),
    /// The place itself, as `linalg.index` gives it.
    Index,
}

/// An operand's way through its buffer, in elements.
#[derive(Clone)]
pub struct Track {
    pub source: Source,
    pub offset: Count,
    pub strides: Vec<Count>,
}

impl Track {
    pub fn of(b: Builder, Operand { value, indices }: &Operand, loops: usize) -> Self {
        let (of, none) = (value.r#type(), vec![0.into(); loops]);
        let Some((layout, shape)) = layout_of(of).zip(of.shape()) else {
            return Self { source: Source::Scalar(*value), offset: 0.into(), strides: none };
        };
        let (base, parts) = b.strided_parts(*value);
        let count =
            |known: Option<i64>, value, guess| known.map_or(Count::of(value, guess), Count::from);
        let mut offset = count(layout.offset, parts.offset, 0);
        let (mut strides, mut end, mut guess) = (none, b.plus(offset, 1.into()), 1);
        for (axis, index) in indices.iter().enumerate().rev() {
            let size = shape[axis].map(|it| it as i64);
            let size = count(size, parts.sizes[axis], guess_size(shape.len(), axis));
            let stride = count(layout.strides[axis], parts.strides[axis], guess);
            guess = stride.guess.saturating_mul(size.guess);
            end = b.plus(end, b.most(b.times(b.minus(size, 1.into()), stride), 0.into()));
            offset = b.plus(offset, b.times(stride, index.start.into()));
            for (sum, &step) in izip!(&mut strides, &index.steps) {
                *sum = b.plus(*sum, b.times(stride, step.into()));
            }
        }
        let flat =
            Strided { offset: b.index(0), sizes: vec![end.value(b)], strides: vec![b.index(1)] };
        let flat = b.reinterpret(base, of.element().memref_of(&[None]), &flat);
        let flat =
            b.relabel(flat.expect("it has strides"), stored(of.element()).memref_of(&[None]));
        Self { source: Source::Buffer(flat, of.element()), offset, strides }
    }

    /// A new buffer, to be given to [`Self::free`].
    pub fn scratch(b: Builder, element: Type, length: Count, strides: Vec<Count>) -> Self {
        let buffer = b.alloc_aligned(stored(element).memref_of(&[None]), &[length.value(b)]);
        Self { source: Source::Buffer(buffer, element), offset: 0.into(), strides }
    }

    pub fn free(&self, b: Builder) {
        if let Source::Buffer(buffer, _) = self.source {
            b.dealloc(buffer);
        }
    }

    pub fn element(&self) -> Type {
        match self.source {
            Source::Buffer(_, element) => element,
            Source::Scalar(value) => value.r#type(),
            Source::Index => ty("index"),
        }
    }

    pub fn is_buffer(&self) -> bool {
        matches!(self.source, Source::Buffer(..))
    }

    pub fn shifted(&self, b: Builder, by: Count) -> Self {
        Self { offset: b.plus(self.offset, by), ..self.clone() }
    }
}

/// A buffer gives a boolean a byte, where a vector would pack them into bits.
fn stored(element: Type) -> Type {
    match element.bits().filter(|_| element.is_integer()) {
        Some(bits) => integer_type(bits.max(8)),
        None => element,
    }
}

/// The loops are in the order in which they are nested, outermost first.
#[derive(Clone)]
pub struct Nest {
    pub sizes: Vec<Count>,
    pub loops: Vec<Loop>,
    pub inputs: Vec<Track>,
    pub outputs: Vec<Track>,
}

/// What is done at a point of some loops: from the nest there and the values so far, the next.
pub type Step<'a> = dyn Fn(Builder, &Nest, &[Value]) -> Vec<Value> + 'a;

impl Nest {
    /// With the inputs that the body uses, and then its indices. Also gives what the body calls
    /// each of those.
    pub fn of(b: Builder, linear: &Linear) -> (Self, Vec<Value>) {
        let (space, count) = (&linear.space, linear.space.loops.len());
        let used = izip!(linear.elements().0, &space.inputs).filter(|it| !it.0.users().is_empty());
        let inputs = used.map(|(element, operand)| (element, Track::of(b, operand, count)));
        let counters = linear.counters().into_iter().map(|(op, at)| {
            let strides = (0..count).map(|it| i64::from(it == at).into()).collect();
            (op.result(), Track { source: Source::Index, offset: 0.into(), strides })
        });
        let (elements, inputs) = inputs.chain(counters).unzip();
        let outputs = space.outputs.iter().map(|it| Track::of(b, it, count)).collect();
        let sizes = (0..count).map(|at| space.size(b, at)).collect();
        (Self { sizes, loops: space.loops.clone(), inputs, outputs }, elements)
    }

    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.inputs.iter().chain(&self.outputs)
    }

    fn tracks_mut(&mut self) -> impl Iterator<Item = &mut Track> {
        self.inputs.iter_mut().chain(&mut self.outputs)
    }

    pub fn loops_of(&self, kind: Loop) -> Vec<usize> {
        self.loops.iter().positions(|&it| it == kind).collect()
    }

    pub fn turns(&self, b: Builder, loops: &[usize]) -> Count {
        b.product(loops.iter().map(|&at| self.sizes[at]))
    }

    pub fn guess(&self, loops: &[usize]) -> i64 {
        loops.iter().map(|&at| self.sizes[at].guess).fold(1, i64::saturating_mul)
    }

    /// Only these loops, in this order.
    pub fn select(&self, loops: &[usize]) -> Self {
        let mut nest = self.clone();
        nest.sizes = loops.iter().map(|&at| self.sizes[at]).collect();
        nest.loops = loops.iter().map(|&at| self.loops[at]).collect();
        for track in nest.tracks_mut() {
            track.strides = loops.iter().map(|&at| track.strides[at]).collect();
        }
        nest
    }

    /// The parallel loops go outermost, in the order in which they walk `lead`. Loops of one turn
    /// are dropped, and two that walk every operand as one would are made one.
    pub fn tidied(&self, b: Builder, lead: &Track) -> Self {
        let place = |&at: &usize| match self.loops[at] {
            Loop::Parallel => -lead.strides[at].guess.saturating_abs(),
            Loop::Reduction => 1,
        };
        let order = (0..self.loops.len()).filter(|&at| !self.sizes[at].is(1)).sorted_by_key(place);
        let mut nest = self.select(&order.collect_vec());
        for inner in (1..nest.loops.len()).rev() {
            let (outer, size) = (inner - 1, nest.sizes[inner].known());
            let goes_on = |track: &Track| {
                let reach = track.strides[inner].known().and_then(|it| match it {
                    0 => Some(0),
                    _ => it.checked_mul(size?),
                });
                reach.is_some() && reach == track.strides[outer].known()
            };
            if nest.loops[outer] == nest.loops[inner] && nest.tracks().all(goes_on) {
                nest.sizes[inner] = b.times(nest.sizes[outer], nest.sizes[inner]);
                nest = nest.select(&(0..nest.loops.len()).filter(|&at| at != outer).collect_vec());
            }
        }
        nest
    }

    /// A new outermost loop, with which no operand moves yet.
    pub fn inside(&self, kind: Loop, size: Count) -> Self {
        let mut nest = self.clone();
        nest.sizes.insert(0, size);
        nest.loops.insert(0, kind);
        nest.tracks_mut().for_each(|track| track.strides.insert(0, 0.into()));
        nest
    }

    pub fn with_a_parallel_loop(&self) -> Self {
        if self.loops.contains(&Loop::Parallel) {
            return self.clone();
        }
        let mut nest = self.inside(Loop::Parallel, 1.into());
        nest.outputs.iter_mut().for_each(|track| track.strides[0] = 1.into());
        nest
    }

    /// Some of one loop's turns.
    pub fn part(&self, b: Builder, at: usize, start: Count, length: Count) -> Self {
        let mut nest = self.clone();
        nest.sizes[at] = length;
        for track in nest.tracks_mut() {
            track.offset = b.plus(track.offset, b.times(start, track.strides[at]));
        }
        nest
    }

    pub fn turn(&self, b: Builder, at: usize, index: Count) -> Self {
        self.part(b, at, index, 1.into())
    }

    /// The turns of some loops, in their order.
    pub fn fold(
        &self,
        b: Builder,
        loops: &[usize],
        so_far: &[Value],
        step: &Step<'_>,
    ) -> Vec<Value> {
        let Some((&at, inner)) = loops.split_first() else { return step(b, self, so_far) };
        counts::carry(b, [0.into(), self.sizes[at], 1.into()], so_far, &mut |b, index, so_far| {
            self.turn(b, at, index).fold(b, inner, so_far, step)
        })
    }

    pub fn each(&self, b: Builder, loops: &[usize], body: impl Fn(Builder, &Self)) {
        self.fold(b, loops, &[], &|b, nest, _| {
            body(b, nest);
            Vec::new()
        });
    }

    /// For each of some loops, the length of its blocks, so that a block of them all has about
    /// `room` turns. The innermost stay whole if they can, and the last's is a multiple of `unit`.
    pub fn blocks(&self, b: Builder, loops: &[usize], room: i64, unit: i64) -> Vec<(usize, Count)> {
        let (mut room, mut unit) = (Count::from(room), unit);
        let block = |&at: &usize| {
            let size = b.most(self.sizes[at], 1.into());
            let even = b.quotient_up(size, b.quotient_up(size, room));
            let length = b.least(b.round_up(even, std::mem::replace(&mut unit, 1)), size);
            room = b.most(b.quotient(room, size), 1.into());
            (at, length)
        };
        let mut blocks = loops.iter().rev().map(block).collect_vec();
        blocks.reverse();
        blocks
    }

    /// `body` gets each block, and a number that is zero for the first alone.
    pub fn cut(&self, b: Builder, blocks: &[(usize, Count)], body: &dyn Fn(Builder, &Self, Count)) {
        let Some((&(at, block), inner)) = blocks.split_first() else {
            return body(b, self, 0.into());
        };
        let size = self.sizes[at];
        counts::each(b, [0.into(), size, block], |b, start| {
            let is_even =
                block.is(1) || size.known().zip(block.known()).is_some_and(|(x, y)| x % y == 0);
            let length = if is_even { block } else { b.least(block, b.minus(size, start)) };
            self.part(b, at, start, length)
                .cut(b, inner, &|b, nest, rest| body(b, nest, b.plus(start, rest)));
        });
    }

    /// Strides that lay the turns of these blocks side by side, `last` apart, and the room for that.
    pub fn dense(&self, b: Builder, blocks: &[(usize, Count)], last: Count) -> (Vec<Count>, Count) {
        let (mut strides, mut stride) = (vec![0.into(); self.loops.len()], last);
        for &(at, length) in blocks.iter().rev() {
            strides[at] = stride;
            stride = b.times(stride, length);
        }
        (strides, stride)
    }
}
