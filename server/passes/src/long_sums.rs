//! A float that grows term by term rounds each new term by more than the last, and in the end drops
//! it. So a long sum is taken in blocks, and one of 16-bit floats in f32.

use crate::{
    counts::{Count, sum_in_blocks},
    folds::{Fold, combine_all},
    linear::{Index, Linear, Operand, Space},
    overlap::{Doubts, IN_ORDER},
    sharing::Sharing,
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{
    Builder, Failure, Loop, Mapping, Op, Options, Pass, Type, TypeExt, TypeLike, Value, ty,
};

pub const PASS: Pass = Pass {
    name: "block-long-sums",
    summary: "Reorder each long sum of floats into blocks, so that it loses fewer digits",
    options: &[("look", "true", "Compare addresses where buffers are not proved to be apart")],
    run,
};

/// The most terms that are added in their order: of 16-bit floats, and of wider ones.
const SHORT: [i64; 2] = [8, 128];

pub fn applies(op: Op) -> bool {
    op.results().is_empty() && op.attribute(IN_ORDER).is_none() && long_sum(op).is_some()
}

fn long_sum(op: Op) -> Option<(Linear, Vec<Fold>)> {
    let linear = Linear::of(op)?;
    let (folds, space) = (Fold::all(&linear)?, &linear.space);
    let sizes = space.loops_of(Loop::Reduction).into_iter().map(|at| space.known_size(at));
    let terms = sizes.map(|size| size.unwrap_or(i64::MAX)).fold(1, i64::saturating_mul);
    let is_long = |fold: &Fold| {
        let bits = fold.term.r#type().bits();
        fold.is_float_sum() && bits >= Some(16) && terms > SHORT[usize::from(bits > Some(16))]
    };
    // A checked twin's guards are the only effects that may come in another order.
    let only_computes =
        |op: &Op| op.effects_but(|it| it.name() == "cf.assert").is_some_and(|it| it.is_empty());
    (folds.iter().any(is_long) && op.body().contents().0.iter().all(only_computes))
        .then_some((linear, folds))
}

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let looks = options.flag("look", module)?;
    let sharing = if looks { Sharing::of(module) } else { Sharing::without_c_callers(module) };
    let doubted = |op| Some((op, Doubts::of(&Linear::of(op)?, &sharing)?));
    let sums = module.walk().into_iter().filter(|&op| applies(op)).filter_map(doubted);
    for (op, doubts) in sums.filter(|(_, doubts)| looks || doubts.are_none()).collect_vec() {
        if let Some((linear, folds)) = long_sum(doubts.settle(op)) {
            block(&linear, &folds);
        }
    }
    Ok(())
}

/// An op with the parallel loops alone, whose body has the others.
fn block(linear: &Linear, folds: &[Fold]) {
    let (b, space) = (Builder::before(linear.op), &linear.space);
    let parallel = space.loops_of(Loop::Parallel);
    let narrowed = |Operand { value, indices }: &Operand| {
        let narrow = |index: &Index| Index {
            steps: parallel.iter().map(|&at| index.steps[at]).collect(),
            start: 0,
        };
        Operand { value: *value, indices: indices.iter().map(narrow).collect() }
    };
    let outputs = space.outputs.iter().map(narrowed).collect();
    let outer = Space { inputs: Vec::new(), outputs, loops: vec![Loop::Parallel; parallel.len()] };
    let sizes = space.loops_of(Loop::Reduction).into_iter().map(|at| (at, space.size(b, at)));
    let sizes = sizes.collect_vec();
    outer.build(b, |b, starts| {
        let mut at = vec![Count::from(0); space.loops.len()];
        for (new, &old) in parallel.iter().enumerate() {
            at[old] = Count::of(b.loop_index(new), 0);
        }
        let wide = izip!(folds, starts).map(|(fold, &it)| widen(b, fold, it)).collect_vec();
        let zeros = izip!(folds, &wide).map(|(fold, it)| fold.identity(b, it.r#type()));
        let sums = Sums { linear, folds, zeros: zeros.collect() };
        let totals = combine_all(folds, b, &wide, &sums.over(b, &sizes, at, &sums.zeros));
        izip!(totals, starts).map(|(total, start)| narrow(b, total, start.r#type())).collect()
    });
    linear.op.erase();
}

struct Sums<'a> {
    linear: &'a Linear,
    folds: &'a [Fold],
    zeros: Vec<Value>,
}

impl Sums<'_> {
    /// `so_far`, and the terms of these loops.
    fn over(
        &self,
        b: Builder,
        loops: &[(usize, Count)],
        at: Vec<Count>,
        so_far: &[Value],
    ) -> Vec<Value> {
        let add = |b, xs: &[Value], ys: &[Value]| combine_all(self.folds, b, xs, ys);
        let Some((&(next, size), inner)) = loops.split_first() else {
            return add(b, so_far, &self.terms(b, &at));
        };
        let range = [0.into(), size, 1.into()];
        let sums = sum_in_blocks(b, range, &self.zeros, &add, &mut |b, index, so_far| {
            let mut at = at.clone();
            at[next] = index;
            self.over(b, inner, at, so_far)
        });
        if so_far == self.zeros { sums } else { add(b, so_far, &sums) }
    }

    fn terms(&self, b: Builder, at: &[Count]) -> Vec<Value> {
        let (linear, mut mapping) = (self.linear, Mapping::default());
        let is_combiner = |op: &Op| self.folds.iter().any(|fold| fold.combiner == *op);
        for (element, Operand { value, indices }) in
            izip!(linear.elements().0, &linear.space.inputs)
        {
            if !element.users().is_empty() {
                let indices = indices.iter().map(|it| it.at(b, at).value(b)).collect_vec();
                let is_shaped = value.r#type().is_shaped();
                mapping.insert(element, if is_shaped { b.load(*value, &indices) } else { *value });
            }
        }
        for op in linear.op.body().contents().0.into_iter().filter(|op| !is_combiner(op)) {
            match op.integer("dim").filter(|_| op.name() == "linalg.index") {
                Some(of) => mapping.insert(op.result(), at[of as usize].value(b)),
                None => _ = b.copy(op, &mut mapping),
            }
        }
        self.folds.iter().map(|fold| widen(b, fold, mapping.get(fold.term))).collect()
    }
}

fn widen(b: Builder, fold: &Fold, value: Value) -> Value {
    let is_narrow = fold.is_float_sum() && value.r#type().bits() == Some(16);
    if is_narrow { b.convert("arith.extf", value, ty("f32")) } else { value }
}

fn narrow(b: Builder, value: Value, to: Type) -> Value {
    if value.r#type() == to { value } else { b.convert("arith.truncf", value, to) }
}
