//! `expand-strided-metadata` crashes when one axis is split into two of dynamic size.

use super::{Failure, Options, Pass};
use crate::ir::{Builder, Op, TypeExt, ValueLike, attr, layout_of, ty};
use itertools::Itertools;
use melior::ir::attribute::ArrayAttribute;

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
    let (b, source, result) = (Builder::before(op), op.operand(0), op.result().r#type());
    let (shape, layout, index) = (result.shape()?, layout_of(result)?, ty("index"));
    let groups = ArrayAttribute::try_from(op.attribute("reassociation")?).ok()?;

    let types = [vec![source.r#type().base_buffer()], vec![index; 1 + 2 * groups.len()]].concat();
    let metadata = b.op("memref.extract_strided_metadata", &[source], &types).build().results();
    let mut given = op.operands().into_iter().skip(1);
    let sizes = op.integers("static_output_shape").into_iter();
    let sizes = sizes.flat_map(|size| size.map(|it| b.index(it as u64)).or_else(|| given.next()));
    let sizes = sizes.collect_vec();

    // The last axis of a group keeps the source's stride, and each before it steps over the next.
    let mut strides = Vec::new();
    for (group, &stride) in metadata[2 + groups.len()..].iter().enumerate() {
        let axes = ArrayAttribute::try_from(groups.element(group).ok()?).ok()?.len();
        let mut backwards = vec![stride];
        for &size in sizes[strides.len() + 1..strides.len() + axes].iter().rev() {
            backwards.push(b.muli(*backwards.last()?, size));
        }
        strides.extend(backwards.into_iter().rev());
    }
    strides.resize_with(sizes.len(), || b.index(1));

    let shape = shape.iter().map(|size| size.map(|it| it as i64)).collect_vec();
    let parts = [
        ("static_offsets", &[layout.offset][..], &metadata[1..2]),
        ("static_sizes", &shape, &sizes),
        ("static_strides", &layout.strides, &strides),
    ];
    let dynamic = parts.map(|(_, known, values)| {
        known.iter().zip(values).filter(|(it, _)| it.is_none()).map(|(_, &it)| it).collect_vec()
    });
    let cast =
        b.op("memref.reinterpret_cast", &[&metadata[..1], &dynamic.concat()].concat(), &[result]);
    let cast = parts.into_iter().fold(cast, |cast, (name, known, _)| {
        let numbers = known.iter().map(|it| it.unwrap_or(i64::MIN)).join(", ");
        cast.attr(name, attr(&format!("array<i64: {numbers}>")))
    });
    op.replace(&[cast
        .segments(&[1, dynamic[0].len(), dynamic[1].len(), dynamic[2].len()])
        .value()]);
    Some(())
}
