//! Makes a loop over independent elements do many in each turn. The loop as it was stays behind it,
//! for the elements that do not fill a vector; both do the same arithmetic, so they agree exactly.

use super::{tile::INDEPENDENT, widen::Widener};
use itertools::Itertools;
use lowerdeck_api::Request;
use lowerdeck_mlir::{Builder, Failure, Op, Options, Pass, TypeExt, TypeLike, keep_rolled};

pub const PASS: Pass = Pass {
    name: "kernel-vectorize",
    summary: "Do a vector of elements in each turn of a loop, and the last few one by one",
    options: &[
        ("vector-bits", "256", "The width of a vector register"),
        ("unroll", "2", "The vector registers that one turn of a loop fills"),
    ],
    run,
};

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let bits = options.number("vector-bits", 64..=2048, module)?;
    let unroll = options.number("unroll", 1..=Request::MAX_UNROLL, module)?;
    let loops =
        module.find_all("scf.for").into_iter().filter(|op| op.attribute(INDEPENDENT).is_some());
    for scalar_loop in loops.collect_vec() {
        scalar_loop.remove_attribute(INDEPENDENT);
        let results = scalar_loop.body().ops().into_iter().flat_map(Op::results);
        let widest = results.filter_map(|value| value.r#type().bits()).max().unwrap_or(0);
        vectorize(scalar_loop, (bits / u64::from(widest.max(8))).max(1) * unroll);
    }
    Ok(())
}

/// Leaves the loop as it is if its body has something with no vector form, such as a complex
/// number.
fn vectorize(scalar_loop: Op, lanes: u64) {
    let &[begin, end, by] = &scalar_loop.operands()[..] else { return };
    let is_plain = by.constant_integer() == Some(1)
        && by.r#type().is_index()
        && scalar_loop.attribute("unsignedCmp").is_none();
    if !is_plain {
        return;
    }
    let b = Builder::before(scalar_loop);
    let (step, end) = (b.index(lanes), b.apply("arith.maxsi", &[begin, end]));
    let whole_end = b.subi(end, b.apply("arith.remui", &[b.subi(end, begin), step]));
    let mut possible = true;
    let vector_loop = b.repeat([begin, whole_end, step], &[], |b, first, _| {
        let mut widener = Widener::new(lanes, None);
        widener.count(scalar_loop.body().arguments()[0], first);
        possible = widener.block(b, scalar_loop.body()).is_some();
        Vec::new()
    });
    if possible {
        scalar_loop.set_operand(0, whole_end);
        [vector_loop, scalar_loop].into_iter().for_each(keep_rolled);
    } else {
        vector_loop.erase();
    }
}
