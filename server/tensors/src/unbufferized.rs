//! The ops of `tensor` for which upstream has neither a bufferization nor a lowering.

use crate::{Count, dynamic, each, element, nest, rank, read, sizes, tabulate, write};
use lowerdeck_mlir::{
    Builder, Failure, Op, Options, Pass, Type, TypeExt, TypeLike, Value, context, integer_type,
};

pub const PASS: Pass = Pass {
    name: "lower-tensor-ops",
    summary: "Spell out tensor.gather, tensor.scatter and tensor.bitcast in linalg and scf",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for dialect in ["arith", "linalg", "scf"] {
        context().get_or_load_dialect(dialect);
    }
    for op in module.walk() {
        let lower = match op.name() {
            "tensor.gather" => gather,
            "tensor.scatter" => scatter,
            "tensor.bitcast" if op.operand(0).r#type().shape().is_some() => bitcast,
            _ => continue,
        };
        let b = Builder::before(op);
        op.replace(&[b.cast_tensor(lower(b, op), op.result().r#type())]);
    }
    Ok(())
}

/// The slices of `whole` that `indices` picks, which make up a tensor of their own.
struct Slices {
    whole: Value,
    indices: Value,
    picked: Vec<usize>,
    /// Whether each picked axis stays in that tensor, with a size of one.
    keeps_rank: bool,
}

impl Slices {
    fn of(op: Op, axes: &str, [whole, indices, slices]: [Value; 3]) -> Self {
        let picked = op.integers(axes).into_iter().flatten().map(|it| it as usize).collect();
        let keeps_rank = rank(slices) + 1 == rank(indices) + rank(whole);
        Self { whole, indices, picked, keeps_rank }
    }

    fn axes(&self) -> impl Iterator<Item = usize> {
        (0..rank(self.whole)).filter(|it| self.keeps_rank || !self.picked.contains(it))
    }

    fn sizes(&self, b: Builder) -> Vec<Count> {
        let (mut all, own) = (sizes(b, self.indices), sizes(b, self.whole));
        all.pop();
        all.extend(
            self.axes().map(|it| if self.picked.contains(&it) { 1.into() } else { own[it] }),
        );
        all
    }

    /// Where an element of the slices is in the whole.
    fn place(&self, b: Builder, at: &[Count]) -> Vec<Count> {
        let (slice, within) = at.split_at(rank(self.indices) - 1);
        let mut place = vec![0.into(); rank(self.whole)];
        self.axes().zip(within).for_each(|(axis, &at)| place[axis] = at);
        for (nth, &axis) in (0..).zip(&self.picked) {
            let index = read(b, self.indices, &[slice, &[nth.into()]].concat());
            place[axis] =
                dynamic(if index.r#type().is_index() { index } else { b.as_index(index) });
        }
        place
    }
}

fn gather(b: Builder, op: Op) -> Value {
    let it = Slices::of(op, "gather_dims", [op.operand(0), op.operand(1), op.result()]);
    tabulate(b, &it.sizes(b), element(it.whole), |b, at| read(b, it.whole, &it.place(b, at)))
}

fn scatter(b: Builder, op: Op) -> Value {
    let slices = op.operand(0);
    let it = Slices::of(op, "scatter_dims", [op.operand(1), op.operand(2), slices]);
    nest(b, &sizes(b, slices), &[it.whole], &|b, at, whole| {
        vec![write(b, read(b, slices, at), whole[0], &it.place(b, at))]
    })[0]
}

/// `arith` takes only integers without signs, which LLVM's are too.
fn bitcast(b: Builder, op: Op) -> Value {
    let (x, to) = (op.operand(0), op.result().r#type().element());
    let signless = |of: Type| of.bits().filter(|_| of.is_integer()).map_or(of, integer_type);
    let (from, bits) = (signless(element(x)), signless(to));
    each(b, &[x], to, |b, x| {
        let x = b.relabel(x[0], from);
        b.relabel(if from == bits { x } else { b.convert("arith.bitcast", x, bits) }, to)
    })
}
