//! A layout without strides has no lowering. `normalize-memrefs` works it into loads and stores,
//! but gives up on any other use, and leaves `memref.dim` to measure the wrong memref. A program
//! that only goes by indices cannot tell one layout from another, so the identity does as well.

use lowerdeck_mlir::{
    AttributeExt, Failure, MemRef, Op, Options, Pass, Type, TypeLike, Value, function_type,
    layout_map, layout_of, postfix, type_attr, types_of,
};
use lowerdeck_runtime::Term;
use lowerdeck_text::matches;

pub const DROP_LAYOUT_MAPS: &str = "drop-layout-maps";

pub const PASS: Pass = Pass {
    name: DROP_LAYOUT_MAPS,
    summary: "Lay out in row-major order each memref whose layout map has no strides",
    options: &[],
    run,
};

/// What `normalize-memrefs` gets right, if all sizes are static.
const NORMALIZED: &str = "affine.load affine.store memref.load memref.store memref.alloc \
    memref.alloca memref.dealloc memref.reinterpret_cast func.func func.call func.return";

/// These see where the elements are.
const REVEALING: &str = "memref.reinterpret_cast memref.extract_aligned_pointer_as_index \
    builtin.unrealized_conversion_cast";

/// Whether `normalize-memrefs` would fail on an op that has values of these types, or spoil it.
pub fn defies_normalizing(op: Op, types: &[Type]) -> bool {
    // The new memref begins at zero, wherever the map leads.
    let may_be_negative = |of: Type| {
        let is_negative = |term: &Term| matches!(term, Term::Constant(..0));
        layout_map(of).and_then(postfix).is_none_or(|terms| terms.iter().any(is_negative))
    };
    types.iter().any(|&of| {
        MemRef::of(of).filter(|memref| memref.layout.is_some()).is_some_and(|memref| {
            memref.shape.contains(&None) || !matches(NORMALIZED, op.name()) || may_be_negative(of)
        })
    })
}

fn is_unstrided(of: Type) -> bool {
    of.is_mem_ref() && layout_of(of).is_none()
}

fn row_major(of: Type) -> Type {
    let memref = MemRef::of(of).filter(|_| is_unstrided(of));
    memref.map_or(of, |memref| MemRef { layout: None, ..memref }.to_type())
}

fn values_of(op: Op) -> impl Iterator<Item = Value> {
    op.blocks().into_iter().flat_map(|block| block.arguments()).chain(op.results())
}

/// Whether the layouts of this op's memrefs may matter to what the program does.
fn needs_layouts(op: Op) -> bool {
    // An allocation has an operand for each.
    let has_symbols = |value: Value| {
        let map = layout_map(value.r#type()).filter(|_| value.is_allocation());
        map.is_some_and(|map| map.symbol_count() > 0)
    };
    let is_external = || op.callee().is_some_and(|function| function.region_block(0).is_none());
    types_of(&[op.operands(), op.results()].concat()).into_iter().any(is_unstrided)
        && (matches(REVEALING, op.name())
            || is_external()
            || op.results().into_iter().any(has_symbols))
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let ops = module.walk();
    if ops.iter().copied().any(needs_layouts) {
        return Ok(());
    }
    for op in ops {
        values_of(op).for_each(|value| value.set_type(row_major(value.r#type())));
        if let Some(signature) = op.signature() {
            let [inputs, results]: [Vec<_>; 2] =
                <[_; 2]>::from(signature).map(|types| types.into_iter().map(row_major).collect());
            op.set_attribute("function_type", type_attr(function_type(&inputs, &results)));
        }
        let global = op.attribute("type").filter(|_| op.name() == "memref.global");
        if let Some(of) = global.and_then(|it| it.as_type()) {
            op.set_attribute("type", type_attr(row_major(of)));
        }
    }
    Ok(())
}
