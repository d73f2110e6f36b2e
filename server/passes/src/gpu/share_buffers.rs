//! Makes a kernel's allocations of shared memory variables of its module. Upstream would call
//! `malloc` for each thread, or use its stack, and the threads would then share nothing.

use lowerdeck_mlir::{
    Attribute, AttributeExt, Builder, Failure, Op, Options, Pass, Symbols, TypeExt, attr, i64_attr,
    string_attr, symbol, type_attr,
};

pub const PASS: Pass = Pass {
    name: "gpu-share-buffers",
    summary: "Give a block one buffer for each allocation of shared memory in its kernel",
    options: &[],
    run,
};

/// NVVM's number for it.
const SHARED_SPACE: i128 = 3;

/// Whether this pass would change an op.
pub fn applies(op: Op) -> bool {
    let is_shared = |space: Attribute| {
        space.as_integer() == Some(SHARED_SPACE) || space == attr("#gpu.address_space<workgroup>")
    };
    op.ancestors().any(|outer| outer.name() == "gpu.module")
        && op.results().first().is_some_and(|buffer| {
            buffer.r#type().memory_space().is_some_and(is_shared) && buffer.is_allocation()
        })
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for kernels in module.find_all("gpu.module") {
        let mut symbols = Symbols::of(kernels);
        for allocation in kernels.walk().into_iter().filter(|&op| applies(op)).collect::<Vec<_>>() {
            let of = allocation.result().r#type();
            if of.shape().is_none_or(|shape| shape.contains(&None)) {
                let message = "Shared memory has a fixed size, unless it is the launch's own: take \
                               that with `gpu.dynamic_shared_memory`.";
                return Err(Failure::at(allocation, message));
            }
            let name = symbols.fresh_name("shared");
            symbols.ensure(&name, |end| {
                end.op("memref.global", &[], &[])
                    .attr("sym_name", string_attr(&name))
                    .attr("sym_visibility", string_attr("private"))
                    .attr("type", type_attr(of))
                    .attr("initial_value", attr("unit"))
                    .attr("alignment", i64_attr(16))
                    .build()
            });
            let users = allocation.result().users().into_iter();
            users.filter(|user| user.name() == "memref.dealloc").for_each(Op::erase);
            let global = Builder::before(allocation).op("memref.get_global", &[], &[of]);
            allocation.replace(&[global.attr("name", symbol(&name)).value()]);
        }
    }
    Ok(())
}
