//! LLVM spells out a global's splat element by element, in its IR and in the object. A constructor
//! that fills it takes the same room at any size.

use super::{
    fault::{Fault, rewrite},
    splat_constant::{large_splat, scalar},
};
use lowerdeck_mlir::{
    Attribute, AttributeExt, Builder, Op, Pass, Symbols, TypeExt, Value, array_attr, attr,
    string_attr, symbol, ty, type_attr,
};

pub const FAULT: Fault = Fault {
    mark: "<splat-global>",
    spoils,
    culprits: "finalize-memref-to-llvm sparsifier",
    way: "avoid-splat-global",
    pass: Some(Pass {
        name: "avoid-splat-global",
        summary: "Fill a global with its large splat's one value when the program is loaded",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    // Zeros that may be written take no room as they are.
    let takes_room = |value: Attribute| {
        let is_zero =
            value.as_integer() == Some(0) || value.as_float().map(f64::to_bits) == Some(0);
        !is_zero || op.attribute("constant").is_some()
    };
    op.name() == "memref.global"
        && op.parent().is_some_and(|module| module.name() == "builtin.module")
        && large_splat(op.attribute("initial_value")).is_some_and(takes_room)
}

fn avoid(op: Op) {
    let (Some(module), Some(name)) = (op.parent(), op.symbol()) else { return };
    let Some(value) = large_splat(op.attribute("initial_value")) else { return };
    let Some(of) = op.attribute("type").and_then(AttributeExt::as_type) else { return };
    op.set_attribute("initial_value", attr("unit"));
    op.remove_attribute("constant");

    let (b, of) = (Builder::before(op), of);
    let (body, _) = b.yielding("llvm.return", &[], |b, _| {
        let global = b.op("memref.get_global", &[], &[of]).attr("name", symbol(&name)).value();
        fill(b, scalar(b, value, of.element()), global, &[]);
        Vec::new()
    });
    let filler = Symbols::of(module).fresh_name(&format!("{name}.fill"));
    b.op("llvm.func", &[], &[])
        .attr("sym_name", string_attr(&filler))
        .attr("function_type", type_attr(ty("!llvm.func<void ()>")))
        .attr("linkage", attr("#llvm.linkage<internal>"))
        .region(body)
        .build();
    // The program's own constructors, which may read it, come later.
    b.op("llvm.mlir.global_ctors", &[], &[])
        .attr("ctors", array_attr(&[symbol(&filler)]))
        .attr("priorities", attr("[0 : i32]"))
        .attr("data", attr("[#llvm.zero]"))
        .build();
}

/// Fills the part of a memref whose first indices are these.
fn fill(b: Builder, value: Value, memref: Value, indices: &[Value]) {
    match memref.r#type().shape().unwrap_or_default().get(indices.len()).copied().flatten() {
        Some(size) => b.each(b.index(0), b.index(size), |b, index| {
            fill(b, value, memref, &[indices, &[index]].concat());
        }),
        None => b.store(value, memref, indices),
    }
}
