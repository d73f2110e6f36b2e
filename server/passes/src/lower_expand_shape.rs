//! `expand-strided-metadata` crashes when one axis is split into two of dynamic size.

use itertools::Itertools;
use lowerdeck_mlir::{AttributeExt, Builder, Failure, Op, Options, Pass, Strided, layout_of};

pub const PASS: Pass = Pass {
    name: "lower-expand-shape",
    summary: "Turn memref.expand_shape into a reinterpret_cast with its strides worked out",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    module.find_all("memref.expand_shape").into_iter().try_for_each(|op| {
        lower(op).ok_or_else(|| Failure::at(op, "This memref's layout has no strides."))
    })
}

fn lower(op: Op) -> Option<()> {
    let (b, source) = (Builder::before(op), op.operand(0));
    layout_of(source.r#type())?;
    let (base, whole) = b.strided_parts(source);
    let mut given = op.operands().into_iter().skip(1);
    let sizes = op.integers("static_output_shape").into_iter();
    let sizes = sizes.flat_map(|size| size.map(|it| b.index(it as u64)).or_else(|| given.next()));
    let sizes = sizes.collect_vec();

    // The last axis of a group keeps the source's stride, and each before it steps over the next.
    let mut strides = Vec::new();
    for (group, stride) in op.attribute("reassociation")?.as_array()?.iter().zip(whole.strides) {
        let axes = group.as_array()?.len();
        let mut backwards = vec![stride];
        for &size in sizes[strides.len() + 1..strides.len() + axes].iter().rev() {
            backwards.push(b.muli(*backwards.last()?, size));
        }
        strides.extend(backwards.into_iter().rev());
    }
    strides.resize_with(sizes.len(), || b.index(1));

    let view = Strided { offset: whole.offset, sizes, strides };
    op.replace(&[b.reinterpret(base, op.result().r#type(), &view)?]);
    Some(())
}
