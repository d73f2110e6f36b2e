//! Hands the turns of a parallel loop to the runtime's threads. The loop's body becomes a function,
//! and what it uses from outside travels in a struct on the caller's stack.

use super::tile::INDEPENDENT;
use crate::{math_library, space};
use itertools::Itertools;
use lowerdeck_api::TypeClass;
use lowerdeck_mlir::{
    Builder, Failure, Mapping, MemRef, Op, Options, Pass, Symbols, Type, TypeExt, TypeLike, Value,
    attr, function_type, integers_attr, layout_of, llvm_array, llvm_struct, signless, symbol, ty,
    type_attr,
};
use std::collections::HashSet;

pub const PASS: Pass = Pass {
    name: "kernel-threads",
    summary: "Move each tile's code into a function that the runtime calls from all its threads",
    options: &[(
        "only-tiles",
        "false",
        "Take only the loops over our own tiles, and of those only the ones that cannot fail",
    )],
    run,
};

pub const PARALLEL_FOR: &str = "lowerdeck_parallel_for";

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let only_tiles = options.flag("only-tiles", module)?;
    // After a failed check the other turns go on, and so does the caller.
    let is_safe_tile = |op: Op| {
        op.attribute(INDEPENDENT).is_some()
            && math_library::effects(op)
                .is_some_and(|effects| effects.iter().all(|it| it.op.name() != "cf.assert"))
    };
    let fits =
        |&op: &Op| counts_from_zero(op) && runs_alone(op) && (!only_tiles || is_safe_tile(op));
    Symbols::in_each_module(module, |mut symbols| {
        for function in symbols.functions("func.func") {
            for parallel in function.find_all("scf.parallel").into_iter().filter(fits).collect_vec()
            {
                outline(parallel, function, &mut symbols);
            }
        }
        Ok(())
    })
}

/// Whether only one thread of the host gets to the loop in a call of its function, which has one
/// struct for it.
fn runs_alone(parallel: Op) -> bool {
    let mut around = parallel.ancestors().take_while(|op| op.name() != "func.func");
    around.all(|op| matches!(op.dialect(), "scf" | "affine") && op.name() != "scf.parallel")
}

/// By ones, and with no reduction.
fn counts_from_zero(parallel: Op) -> bool {
    let [starts, _, steps, reduced] = &parallel.operand_segments()[..] else { return false };
    let are =
        |values: &[Value], number| values.iter().all(|it| it.constant_integer() == Some(number));
    reduced.is_empty() && are(starts, 0) && are(steps, 1)
}

fn sizes(parallel: Op) -> Vec<Value> {
    parallel.operand_segments().swap_remove(1)
}

/// The values that the loop's body uses and does not define, and the sizes of its inner axes.
fn captures(parallel: Op) -> Vec<Value> {
    let ops = parallel.walk();
    let arguments = ops.iter().flat_map(|op| op.blocks()).flat_map(|block| block.arguments());
    let defined: HashSet<_> = arguments.chain(ops.iter().flat_map(|op| op.results())).collect();
    let used = ops[1..].iter().flat_map(|op| op.operands()).chain(sizes(parallel).split_off(1));
    used.filter(|value| !defined.contains(value)).unique().collect()
}

/// The LLVM type that a value will have once it is lowered.
fn lowered_type(of: Type) -> Option<Type> {
    if let Some(memref) = MemRef::of(of) {
        layout_of(of).filter(|_| memref.space.is_none())?;
        let (pointer, index, rank) = (ty("!llvm.ptr"), ty("i64"), memref.shape.len() as u32);
        let lists = vec![llvm_array(index, rank); if rank == 0 { 0 } else { 2 }];
        return Some(record_of(&[vec![pointer, pointer, index], lists].concat()));
    }
    let elem = of.elem_type().filter(|_| !of.is_shaped())?;
    Some(match elem.class() {
        TypeClass::Complex => record_of(&[signless(elem.real()); 2]),
        _ => signless(elem),
    })
}

fn record_of(fields: &[Type]) -> Type {
    llvm_struct(fields)
}

/// Leaves the loop as it is if it uses something that cannot be put in a struct.
fn outline(parallel: Op, caller: Op, symbols: &mut Symbols) -> Option<()> {
    let as_constant = |value: &Value| value.producer().filter(|op| op.is_constant());
    let (constants, passed): (Vec<_>, Vec<_>) =
        captures(parallel).into_iter().partition(|value| as_constant(value).is_some());
    let fields =
        passed.iter().map(|value| lowered_type(value.r#type())).collect::<Option<Vec<_>>>()?;
    let (pointer, record) = (ty("!llvm.ptr"), record_of(&fields));
    let position = |index: usize| integers_attr(&[Some(index as i64)]);
    let (b, sizes) = (Builder::before(parallel), sizes(parallel));

    let arguments = [pointer, ty("index")];
    let (body, _) = b.yielding("func.return", &arguments, |b, arguments| {
        let mut mapping = Mapping::default();
        let packed = b.convert("llvm.load", arguments[0], record);
        for (index, (&value, &field)) in passed.iter().zip(&fields).enumerate() {
            let field =
                b.op("llvm.extractvalue", &[packed], &[field]).attr("position", position(index));
            mapping.insert(value, b.relabel(field.value(), value.r#type()));
        }
        for constant in constants.iter().filter_map(as_constant) {
            b.copy(constant, &mut mapping);
        }
        // The runtime counts through all the axes with one number.
        let indices = space::digits(b, arguments[1], &mapping.all(&sizes));
        b.inline(parallel.body(), &indices, &mut mapping)
    });
    let (name, task) =
        (symbols.fresh_name(&format!("{}_tile", caller.symbol()?)), function_type(&arguments, &[]));
    symbols.ensure(&name, |end| {
        let function = end.located(b.location).function(&name, task, body);
        function.set_attribute("llvm.linkage", attr("#llvm.linkage<internal>"));
        function
    });
    symbols.declare(PARALLEL_FOR, function_type(&[task, pointer, ty("index")], &[]));

    let entry = Builder::before(caller.body().ops()[0]).located(b.location);
    let slot = entry.op("llvm.alloca", &[entry.number(1, ty("i64"))], &[pointer]);
    let slot = slot.attr("elem_type", type_attr(record)).value();
    let mut packed = b.op("llvm.mlir.poison", &[], &[record]).value();
    for (index, (&value, &field)) in passed.iter().zip(&fields).enumerate() {
        let insert = b.op("llvm.insertvalue", &[packed, b.relabel(value, field)], &[record]);
        packed = insert.attr("position", position(index)).value();
    }
    b.op("llvm.store", &[packed, slot], &[]).build();
    let function = b.op("func.constant", &[], &[task]).attr("value", symbol(&name)).value();
    let turns = sizes.iter().map(|&size| b.apply("arith.maxsi", &[size, b.index(0)]));
    let count = space::product(b, turns);
    b.call(PARALLEL_FOR, &[function, slot, count], &[]);
    parallel.erase();
    Some(())
}
