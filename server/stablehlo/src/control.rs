//! Loops and branches. Their regions' ops move into ops of `scf`, and are lowered there.

use crate::hlo::Hlo;
use itertools::izip;
use lowerdeck_mlir::{Block, Builder, Op, Region, Type, Value, integers_attr, types_of};
use lowerdeck_tensors::only;

pub fn is_control(op: Op) -> bool {
    matches!(Hlo(op).name(), "while" | "if" | "case")
}

/// A region with a block's ops. `end` gets the new arguments and what the block returned.
fn moved(b: Builder, block: Block, end: impl FnOnce(Builder, &[Value], &[Value])) -> Region {
    b.region(&types_of(&block.arguments()), |b, arguments| {
        izip!(block.arguments(), arguments).for_each(|(old, &new)| old.replace_uses(new));
        let (mut ops, mark) = (block.ops(), b.op("scf.yield", &[], &[]).build());
        let (last, into) = (ops.pop().expect("a verified region returns"), mark.block());
        mark.erase();
        ops.into_iter().for_each(|op| into.adopt(op));
        let returned = last.operands();
        last.erase();
        end(b, arguments, &returned);
    })
}

fn yielding(b: Builder, block: Block, types: &[Type]) -> Region {
    moved(b, block, |b, _, returned| {
        let cast: Vec<_> = izip!(returned, types).map(|(&it, &to)| b.cast_tensor(it, to)).collect();
        b.op("scf.yield", &cast, &[]).build();
    })
}

pub fn repeat(b: Builder, Hlo(op): Hlo) -> Option<Vec<Value>> {
    let test = moved(b, op.region_block(0)?, |b, arguments, returned| {
        b.op("scf.condition", &[&[only(b, returned[0])], arguments].concat(), &[]).build();
    });
    let types = types_of(&op.operands());
    let body = yielding(b, op.region_block(1)?, &types);
    Some(b.op("scf.while", &op.operands(), &types).region(test).region(body).build().results())
}

pub fn branch(b: Builder, Hlo(op): Hlo) -> Option<Vec<Value>> {
    let (types, on) = (types_of(&op.results()), only(b, op.operand(0)));
    let mut regions: Vec<_> = op.blocks().into_iter().map(|it| yielding(b, it, &types)).collect();
    let draft = if op.name() == "stablehlo.if" {
        b.op("scf.if", &[on], &types)
    } else {
        // The last branch is for any index that names no other.
        regions.rotate_right(1);
        let cases: Vec<_> = (0..regions.len() as i64 - 1).map(Some).collect();
        b.op("scf.index_switch", &[b.as_index(on)], &types).attr("cases", integers_attr(&cases))
    };
    Some(regions.into_iter().fold(draft, |draft, it| draft.region(it)).build().results())
}
