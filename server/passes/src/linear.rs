//! The structured ops that can be scheduled: each index is a sum of loops' multiples, and each turn
//! of the parallel loops has an element of each output to itself.

use crate::counts::{Count, Counting};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{
    AffineExpr, AffineMap, Builder, Loop, Mapping, Op, Structured, Type, TypeExt, TypeLike, Value,
    context, indexing_maps, iterator_types, results_of, types_of,
};

/// The index along one axis of an operand.
#[derive(Clone, PartialEq)]
pub struct Index {
    /// How far it moves with each loop. None is negative.
    pub steps: Vec<i64>,
    pub start: i64,
}

impl Index {
    pub fn zero(loops: usize) -> Self {
        Self { steps: vec![0; loops], start: 0 }
    }

    pub fn of_loop(at: usize, loops: usize) -> Self {
        Self { steps: (0..loops).map(|it| (it == at).into()).collect(), start: 0 }
    }

    fn read(expr: AffineExpr<'_>, loops: usize) -> Option<Self> {
        let zero = Self::zero(loops);
        let number = |it: AffineExpr<'_>| {
            it.is_constant().then(|| it.constant_value()).filter(|it| (0..1 << 31).contains(it))
        };
        match () {
            () if expr.is_dim() => Some(Self::of_loop(expr.dim_position(), loops)),
            () if expr.is_add() => {
                Some(Self::read(expr.lhs(), loops)?.plus(&Self::read(expr.rhs(), loops)?, 1))
            }
            () if expr.is_mul() => {
                Some(zero.plus(&Self::read(expr.lhs(), loops)?, number(expr.rhs())?))
            }
            () => Some(Self { start: number(expr)?, ..zero }),
        }
    }

    pub fn plus(self, other: &Self, times: i64) -> Self {
        let add = |x: i64, y: i64| x.saturating_add(y.saturating_mul(times));
        let steps = izip!(self.steps, &other.steps).map(|(x, &y)| add(x, y)).collect();
        Self { steps, start: add(self.start, other.start) }
    }

    /// The loop whose own index this is.
    pub fn alone(&self) -> Option<usize> {
        let at = self.steps.iter().positions(|&step| step != 0).exactly_one().ok()?;
        (self.steps[at] == 1 && self.start == 0).then_some(at)
    }

    pub fn at(&self, b: Builder, loops: &[Count]) -> Count {
        let terms = izip!(&self.steps, loops);
        terms.fold(self.start.into(), |sum, (&by, &at)| b.plus(sum, b.times(at, by.into())))
    }

    fn expr(&self) -> AffineExpr<'static> {
        let number = |it| AffineExpr::constant(context(), it);
        let terms = self.steps.iter().enumerate();
        let terms = terms.map(|(at, &by)| AffineExpr::dim(context(), at) * number(by));
        terms.fold(number(0), |sum, term| sum + term) + number(self.start)
    }
}

#[derive(Clone, PartialEq)]
pub struct Operand {
    pub value: Value,
    pub indices: Vec<Index>,
}

impl Operand {
    /// Read or written at the loops' own indices.
    pub fn whole(value: Value) -> Self {
        let rank = value.r#type().shape().map_or(0, |shape| shape.len());
        Self { value, indices: (0..rank).map(|at| Index::of_loop(at, rank)).collect() }
    }

    pub fn moves_with(&self, at: usize) -> bool {
        self.indices.iter().any(|index| index.steps[at] != 0)
    }

    pub fn axis_of(&self, at: usize) -> Option<usize> {
        self.indices.iter().position(|index| index.alone() == Some(at))
    }
}

/// What a dynamic size is planned as.
pub fn guess_size(rank: usize, axis: usize) -> i64 {
    match rank - axis {
        1 if rank == 1 => 1 << 18,
        1 | 2 => 512,
        _ => 4,
    }
}

/// The operands and the loops of a structured op, or of one that is yet to be made.
#[derive(Clone)]
pub struct Space {
    pub inputs: Vec<Operand>,
    pub outputs: Vec<Operand>,
    pub loops: Vec<Loop>,
}

impl Space {
    pub fn operands(&self) -> impl Iterator<Item = &Operand> + Clone {
        self.inputs.iter().chain(&self.outputs)
    }

    pub fn loops_of(&self, kind: Loop) -> Vec<usize> {
        self.loops.iter().positions(|&it| it == kind).collect()
    }

    /// Each operand and axis that has a loop's size.
    pub fn sources(&self, at: usize) -> impl Iterator<Item = (Value, usize)> {
        self.operands().filter_map(move |it| Some((it.value, it.axis_of(at)?)))
    }

    pub fn has_sizes(&self) -> bool {
        (0..self.loops.len()).all(|at| self.sources(at).next().is_some())
    }

    pub fn known_size(&self, at: usize) -> Option<i64> {
        self.sources(at).find_map(|(value, axis)| Some(value.r#type().shape()?[axis]? as i64))
    }

    pub fn guess(&self, at: usize) -> i64 {
        let rank = |value: Value| value.r#type().shape().map_or(0, |shape| shape.len());
        let guesses = self.sources(at).map(|(value, axis)| guess_size(rank(value), axis));
        self.known_size(at).or(guesses.min()).unwrap_or(1)
    }

    /// About how many turns these loops have together.
    pub fn turns(&self, loops: impl IntoIterator<Item = usize>) -> i64 {
        loops.into_iter().map(|at| self.guess(at)).fold(1, i64::saturating_mul)
    }

    pub fn work(&self) -> i64 {
        self.turns(0..self.loops.len())
    }

    pub fn size(&self, b: Builder, at: usize) -> Count {
        self.known_size(at).map(Count::from).unwrap_or_else(|| {
            let (value, axis) = self.sources(at).next().expect("each loop has a size");
            Count::of(b.dim(value, b.index(axis as u64)), self.guess(at))
        })
    }

    /// A `linalg.generic`. `body` gets an element of each input and of each output.
    pub fn build(&self, b: Builder, body: impl FnOnce(Builder, &[Value]) -> Vec<Value>) -> Op {
        let operands = self.operands().map(|it| it.value).collect_vec();
        let elements = operands.iter().map(|it| it.r#type().element()).collect_vec();
        let map = |operand: &Operand| {
            let results = operand.indices.iter().map(Index::expr).collect_vec();
            AffineMap::new(context(), self.loops.len(), 0, &results)
        };
        let mut results = types_of(&operands[self.inputs.len()..]);
        results.retain(Type::is_tensor);
        b.op("linalg.generic", &operands, &results)
            .segments(&[self.inputs.len(), self.outputs.len()])
            .attr("indexing_maps", indexing_maps(&self.operands().map(map).collect_vec()))
            .attr("iterator_types", iterator_types(&self.loops))
            .region(b.yielding("linalg.yield", &elements, body).0)
            .build()
    }
}

pub struct Linear {
    pub op: Op,
    pub space: Space,
}

impl Linear {
    /// Its body only computes: it has no effect and cannot fail.
    pub fn pure(op: Op) -> Option<Self> {
        let is_pure = |op: &Op| op.name() == "linalg.index" || op.is_pure();
        Self::of(op).filter(|_| op.body().contents().0.iter().all(is_pure))
    }

    pub fn of(op: Op) -> Option<Self> {
        let structured = (op.dialect() == "linalg").then(|| Structured::of(op))??;
        let Structured { inputs, outputs, maps, loops } = structured;
        let operand = |(value, map): (Value, AffineMap)| {
            let indices = results_of(map).into_iter().map(|it| Index::read(it, loops.len()));
            let of = value.r#type();
            let is_dense = !of.is_vector() && !of.has_encoding() && of.element().is_number();
            Some(Operand { value, indices: indices.collect::<Option<_>>().filter(|_| is_dense)? })
        };
        let count = inputs.len();
        let operands = izip!(inputs.into_iter().chain(outputs), maps).map(operand);
        let mut inputs: Vec<_> = operands.collect::<Option<_>>()?;
        let space = Space { outputs: inputs.split_off(count), inputs, loops };

        let parallel = space.loops_of(Loop::Parallel).into_iter().map(Some).collect_vec();
        let is_own = |output: &Operand| {
            output.indices.iter().map(Index::alone).sorted().eq(parallel.iter().copied())
        };
        let shaped = op.operands().into_iter().map(Value::r#type).filter(Type::is_shaped);
        let is_nested = |inner: Op| inner.parent() != Some(op);
        let fits = !space.outputs.is_empty()
            && space.outputs.iter().all(is_own)
            && space.has_sizes()
            && shaped.map(|of| of.is_tensor()).all_equal()
            && op.blocks().len() == 1
            && op.body().arguments().len() == op.operands().len()
            && !op.find_all("linalg.index").into_iter().any(is_nested);
        fits.then_some(Self { op, space })
    }

    pub fn is_on_tensors(&self) -> bool {
        !self.op.results().is_empty()
    }

    pub fn reduces(&self) -> bool {
        self.space.loops.contains(&Loop::Reduction)
    }

    /// What the body calls the element of each input, and that of each output.
    pub fn elements(&self) -> (Vec<Value>, Vec<Value>) {
        let mut inputs = self.op.body().arguments();
        let outputs = inputs.split_off(self.space.inputs.len());
        (inputs, outputs)
    }

    pub fn reads_outputs(&self) -> bool {
        self.elements().1.iter().any(|element| !element.users().is_empty())
    }

    /// The body's `linalg.index` ops, each with its loop.
    pub fn counters(&self) -> Vec<(Op, usize)> {
        let counters = self.op.find_all("linalg.index").into_iter();
        counters.filter_map(|op| Some((op, op.integer("dim")? as usize))).collect()
    }

    /// Copies the body, and gives what it yields. `index` gives a loop's index.
    pub fn inline(
        &self,
        b: Builder,
        elements: &[Value],
        mapping: &mut Mapping,
        index: impl Fn(Builder, usize) -> Value,
    ) -> Vec<Value> {
        mapping.extend(&self.op.body().arguments(), elements);
        let (ops, yielded) = self.op.body().contents();
        for op in ops {
            match op.integer("dim").filter(|_| op.name() == "linalg.index") {
                Some(at) => mapping.insert(op.result(), index(b, at as usize)),
                None => _ = b.copy(op, mapping),
            }
        }
        mapping.all(&yielded)
    }

    /// The one number that it writes everywhere, if that is all that it does.
    pub fn filling(&self) -> Option<Value> {
        let (ops, yielded) = self.op.body().contents();
        let &[value] = &yielded[..] else { return None };
        let given = self.op.body().arguments().iter().position(|&it| it == value);
        let value = given.map_or(value, |at| self.op.operand(at));
        (ops.is_empty() && !self.reduces() && !value.r#type().is_shaped()).then_some(value)
    }
}
