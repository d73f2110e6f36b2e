//! Reductions whose terms may be taken in any order, and the contractions among them.

use crate::linear::Linear;
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Loop, Op, Type, TypeExt, TypeLike, Value, attr, float_attr};
use std::collections::HashSet;

/// Marks a `vector.fma` that stands for a product and a sum, and so may round the product.
pub const MAY_ROUND: &str = "kernel.may_round";

#[derive(Clone, Copy)]
enum Identity {
    Float(f64),
    Integer(i128),
    Lowest,
    Highest,
}

/// A product of floats is not here: regrouping one can make it overflow.
const COMBINERS: [(&str, Identity); 14] = [
    ("arith.addf", Identity::Float(-0.0)),
    ("arith.maximumf", Identity::Float(f64::NEG_INFINITY)),
    ("arith.minimumf", Identity::Float(f64::INFINITY)),
    ("arith.maxnumf", Identity::Float(f64::NAN)),
    ("arith.minnumf", Identity::Float(f64::NAN)),
    ("arith.addi", Identity::Integer(0)),
    ("arith.muli", Identity::Integer(1)),
    ("arith.andi", Identity::Integer(-1)),
    ("arith.ori", Identity::Integer(0)),
    ("arith.xori", Identity::Integer(0)),
    ("arith.maxui", Identity::Integer(0)),
    ("arith.minui", Identity::Integer(-1)),
    ("arith.maxsi", Identity::Lowest),
    ("arith.minsi", Identity::Highest),
];

/// An output that becomes `combiner(itself, term)`, where nothing else looks at it.
#[derive(Clone, Copy)]
pub struct Fold {
    pub combiner: Op,
    pub term: Value,
    identity: Identity,
}

impl Fold {
    /// One for each output, if each has one.
    pub fn all(linear: &Linear) -> Option<Vec<Self>> {
        let fold = |(so_far, next): (Value, Value)| {
            let combiner = next.producer().filter(|&op| so_far.users() == [op])?;
            let &(_, identity) = COMBINERS.iter().find(|it| it.0 == combiner.name())?;
            let term = combiner.operands().into_iter().find(|&it| it != so_far)?;
            (next.users().len() == 1).then_some(Self { combiner, term, identity })
        };
        let pairs = izip!(linear.elements().1, linear.op.body().contents().1);
        linear.reduces().then(|| pairs.map(fold).collect())?
    }

    pub fn is_float_sum(&self) -> bool {
        self.combiner.name() == "arith.addf"
    }

    /// In each lane, if `of` is a vector.
    pub fn identity(&self, b: Builder, of: Type) -> Value {
        let half = 1u128 << (of.bits().unwrap_or(64).min(128) - 1);
        match self.identity {
            Identity::Float(number) => b.splat(float_attr(number, of.element()), of),
            Identity::Integer(number) => b.number(number, of),
            Identity::Lowest => b.number(half as i128, of),
            Identity::Highest => b.number((half - 1) as i128, of),
        }
    }

    /// Without the op's promises, such as `nsw`, which need not hold in another order.
    pub fn combine(&self, b: Builder, x: Value, y: Value) -> Value {
        b.located(self.combiner.location()).apply(self.combiner.name(), &[x, y])
    }

    /// The op that makes the terms of a sum of products.
    pub fn multiplier(&self) -> Option<Op> {
        self.term.producer().filter(|op| {
            let names = [self.combiner.name(), op.name()];
            matches!(names, ["arith.addf", "arith.mulf"] | ["arith.addi", "arith.muli"])
                && op.block() == self.combiner.block()
                && self.term.users().len() == 1
        })
    }
}

/// `sum + x * y`, on vectors.
pub fn add_product(b: Builder, [x, y]: [Value; 2], sum: Value) -> Value {
    if !sum.r#type().element().is_float() {
        return b.addi(sum, b.muli(x, y));
    }
    b.op("vector.fma", &[x, y, sum], &[sum.r#type()]).attr(MAY_ROUND, attr("unit")).value()
}

pub fn combine_all(folds: &[Fold], b: Builder, xs: &[Value], ys: &[Value]) -> Vec<Value> {
    izip!(folds, xs, ys).map(|(fold, &x, &y)| fold.combine(b, x, y)).collect()
}

/// The ops of a body that these values need, in their order, and all the values that those use.
pub fn needed_for(op: Op, values: &[Value]) -> (Vec<Op>, HashSet<Value>) {
    let mut used: HashSet<_> = values.iter().copied().collect();
    let mut ops = op.body().contents().0;
    ops.reverse();
    ops.retain(|op| {
        let is_needed = op.results().iter().any(|it| used.contains(it));
        used.extend(op.walk().into_iter().filter(|_| is_needed).flat_map(Op::operands));
        is_needed
    });
    ops.reverse();
    (ops, used)
}

/// What a loop is to a contraction.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Both factors move with it, or neither.
    Batch,
    /// Only the left factor does.
    Rows,
    /// Only the right one does.
    Columns,
    Depth,
}

/// A sum of products in which each factor serves several elements of the output.
pub struct Contraction {
    pub fold: Fold,
    /// The left and the right. The right one moves along the output's last axis.
    pub factors: [Value; 2],
    pub roles: Vec<Role>,
}

impl Contraction {
    pub fn of(linear: &Linear) -> Option<Self> {
        let (fold, space) = (Fold::all(linear)?.into_iter().exactly_one().ok()?, &linear.space);
        let mut factors: [Value; 2] = fold.multiplier()?.operands().try_into().ok()?;
        let (inputs, counters) = (linear.elements().0, linear.counters());
        let loops_of = |factor: Value| {
            let used = needed_for(linear.op, &[factor]).1;
            let moves = |at| {
                izip!(&inputs, &space.inputs).any(|(it, of)| used.contains(it) && of.moves_with(at))
                    || counters.iter().any(|(op, of)| *of == at && used.contains(&op.result()))
            };
            (0..space.loops.len()).map(moves).collect_vec()
        };
        let mut moves = factors.map(loops_of);
        let mut axes = space.outputs[0].indices.iter().filter_map(|index| index.alone());
        let last = axes.rfind(|&at| space.guess(at) > 1)?;
        if moves[0][last] {
            factors.reverse();
            moves.reverse();
        }
        let role = |(kind, &left, &right): (&Loop, &bool, &bool)| match (kind, left, right) {
            (Loop::Reduction, ..) => Role::Depth,
            (_, true, false) => Role::Rows,
            (_, false, true) => Role::Columns,
            _ => Role::Batch,
        };
        let roles = izip!(&space.loops, &moves[0], &moves[1]).map(role).collect();
        let found = Self { fold, factors, roles };
        let is_wide = |role| space.turns(found.loops(role)) > 1;
        (found.roles[last] == Role::Columns && is_wide(Role::Rows) && is_wide(Role::Depth))
            .then_some(found)
    }

    pub fn loops(&self, role: Role) -> Vec<usize> {
        self.roles.iter().positions(|&it| it == role).collect()
    }
}
