//! Upstream's `affine-parallelize`, kept from the loops that it would misjudge. It takes any two
//! memrefs for two buffers, a view made in the loop for the same in each turn, and the access of a
//! vector for that of its first element.

use super::placement;
use crate::sharing::Sharing;
use itertools::{Itertools, iproduct};
use lowerdeck_mlir::{
    Access, Builder, Effect, Failure, NativePass, Op, Options, Pass, TypeExt, TypeLike, Value, attr,
};

pub const PASS: Pass = Pass {
    name: "gpu-parallelize",
    summary: "Make each affine loop parallel whose turns are proved not to depend on one another",
    options: &[],
    run,
};

const FENCE: &str = "lowerdeck.fence";

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let (sharing, mut loops) = (Sharing::of(module), module.find_all("affine.for"));
    loops.retain(|&op| !indices_tell_all(op, &sharing));
    // The pass leaves a loop alone that holds an op with effects of its own.
    for op in loops {
        let fence = Builder::before(op.body().ops()[0]).op("vector.print", &[], &[]);
        fence.attr(FENCE, attr("unit")).build();
    }
    let passes = NativePass::build(&["func.func".into()], "affine-parallelize", "");
    let ran = passes.is_some_and(|passes| passes.iter().all(|pass| pass.run(module)));
    module.walk().into_iter().filter(|op| op.attribute(FENCE).is_some()).for_each(Op::erase);
    ran.then_some(()).ok_or_else(|| Failure::at(module, "`affine-parallelize` failed."))
}

/// Whether two of a loop's accesses can only meet at equal indices of one memref.
fn indices_tell_all(of: Op, sharing: &Sharing) -> bool {
    let Some(effects) = of.effects() else { return false };
    let touched = |effects: &mut dyn Iterator<Item = &Effect>| {
        let buffers = effects.filter_map(|effect| effect.value).unique();
        buffers.filter(|&it| !placement::is_allocated_in(it, of)).collect_vec()
    };
    let written = touched(&mut effects.iter().filter(|effect| effect.access == Access::Write));
    let wide = touched(&mut effects.iter().filter(|effect| is_wide(effect)));
    let is_steady =
        |buffer: &Value| !placement::is_defined_in(*buffer, of) && !wide.contains(buffer);
    written.iter().all(is_steady)
        && iproduct!(&written, touched(&mut effects.iter()))
            .all(|(&x, y)| x == y || !sharing.may_share(x, y))
}

/// Whether an access takes more than one element.
fn is_wide(&Effect { op, value, .. }: &Effect) -> bool {
    let element = value.map(|buffer| buffer.r#type().element());
    let mut types = op.operands().into_iter().chain(op.results()).map(|it| it.r#type());
    types.any(|of| of.is_vector() && Some(of) != element)
}
