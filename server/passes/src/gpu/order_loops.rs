//! Readies a linalg op to become one kernel. A reduction outside a parallel loop would launch a
//! kernel in each turn, and an op with no parallel loop would stay on the host.
//!
//! An op whose turns may meet in memory has the result that their order gives it, whatever its
//! loops are called, so one thread takes them in that order.

use super::placement;
use crate::{sharing::Sharing, space};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{
    Access, AffineExpr, AffineMap, Builder, Effect, Failure, Loop, Mapping, Op, Options, Pass,
    Structured, TypeExt, Value, context, i64_attr, indexing_maps, iterator_types, results_of,
};

pub const PASS: Pass = Pass {
    name: "gpu-order-loops",
    summary: "Put the parallel loops of each linalg op outermost; an op with none gets one thread",
    options: &[],
    run,
};

/// How many ops back two views are compared.
const MAX_DEPTH: usize = 4;

/// Whether a `linalg.generic` on buffers has no parallel loop, or one inside a reduction.
pub fn is_out_of_order(op: Op) -> bool {
    let generic = Some(op).filter(|op| op.name() == "linalg.generic" && op.results().is_empty());
    let loops = generic.and_then(Structured::of).map(|structured| structured.loops);
    loops.is_some_and(|loops| !loops.contains(&Loop::Parallel) || !loops.is_sorted())
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let sharing = Sharing::without_c_callers(module);
    let on_buffers = module.walk().into_iter().filter(|op| op.results().is_empty());
    let ops = on_buffers.filter_map(|op| Some((op, Structured::of(op)?)));
    let judged = ops.map(|(op, loops)| (op, turns_are_apart(op, &loops, &sharing), loops));
    for (op, are_apart, structured) in judged.collect_vec().into_iter().rev() {
        let (is_generic, loops) = (op.name() == "linalg.generic", &structured.loops);
        if !are_apart || (is_generic && !loops.contains(&Loop::Parallel)) {
            if is_generic {
                op.set_attribute(
                    "iterator_types",
                    iterator_types(&vec![Loop::Reduction; loops.len()]),
                );
            }
            let b = Builder::before(op);
            space::parallel(b, &[b.index(1)], |b, _| _ = b.copy(op, &mut Mapping::default()));
            op.erase();
        } else if is_generic && !loops.is_sorted() {
            interchange(op, &structured);
        }
    }
    Ok(())
}

/// Whether no turn of the parallel loops touches an element that another writes.
fn turns_are_apart(op: Op, structured: &Structured, sharing: &Sharing) -> bool {
    let Structured { inputs, outputs, maps, loops } = structured;
    let operands = izip!(inputs.iter().chain(outputs).copied(), maps.iter().copied());
    let operands = operands.filter(|(value, _)| value.r#type().is_buffer()).collect_vec();
    let is_own = |(&output, &map): (&Value, &AffineMap)| {
        let mut parallel = loops.iter().positions(|&it| it == Loop::Parallel);
        let is_apart = |&(other, its_map): &(Value, AffineMap)| {
            (its_map == map && is_same(output, other, MAX_DEPTH))
                || !sharing.may_share(output, other)
        };
        parallel.all(|at| results_of(map).contains(&AffineExpr::dim(context(), at)))
            && operands.iter().all(is_apart)
    };
    let is_harmless = |effect: &Effect| match (effect.access, effect.value) {
        (Access::Allocate, _) => true,
        (_, None) => false,
        (_, Some(value)) if placement::is_allocated_in(value, op) => true,
        (access, Some(value)) => {
            access == Access::Read && outputs.iter().all(|&it| !sharing.may_share(it, value))
        }
    };
    let mut body = op.body().ops().into_iter().map(placement::memory_effects);
    izip!(outputs, &maps[inputs.len()..]).all(is_own)
        && body.all(|effects| effects.is_some_and(|effects| effects.iter().all(is_harmless)))
}

/// Whether two values are computed alike, as two subviews of the same part are.
fn is_same(x: Value, y: Value, depth: usize) -> bool {
    let uncast = |value: Value| {
        let cast = value.producer().filter(|op| op.name() == "memref.cast");
        cast.and_then(|_| value.view_source()).unwrap_or(value)
    };
    let (x, y) = (uncast(x), uncast(y));
    let is_simple =
        |op: Op| op.results().len() == 1 && op.blocks().is_empty() && op.is_effect_free();
    let alike = |(p, q): (Op, Op)| {
        (p.name(), p.attributes(), x.r#type()) == (q.name(), q.attributes(), y.r#type())
            && is_simple(p)
            && p.operands().len() == q.operands().len()
            && izip!(p.operands(), q.operands()).all(|(x, y)| is_same(x, y, depth - 1))
    };
    x == y || (depth > 0 && x.producer().zip(y.producer()).is_some_and(alike))
}

fn interchange(op: Op, Structured { maps, loops, .. }: &Structured) {
    let order = (0..loops.len()).sorted_by_key(|&at| loops[at]).collect_vec();
    let new_place = |was: usize| order.iter().position(|&it| it == was).expect("a loop of the op");
    let old_indices = (0..loops.len()).map(|was| AffineExpr::dim(context(), new_place(was)));
    let old_indices = AffineMap::new(context(), loops.len(), 0, &old_indices.collect_vec());
    let maps = maps.iter().map(|&map| {
        let results = results_of(map).iter().map(|it| it.compose(old_indices)).collect_vec();
        AffineMap::new(context(), loops.len(), 0, &results)
    });
    op.set_attribute("indexing_maps", indexing_maps(&maps.collect_vec()));
    let loops = order.iter().map(|&was| loops[was]).collect_vec();
    op.set_attribute("iterator_types", iterator_types(&loops));
    for index in op.body().ops().into_iter().filter(|op| op.name() == "linalg.index") {
        let was = index.integer("dim").expect("a verified op has its attributes");
        index.set_attribute("dim", i64_attr(new_place(was as usize) as i64));
    }
}
