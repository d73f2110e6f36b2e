//! Gives a meaning to the integer operations that `arith` and `math` leave undefined.
//! It comes after fusion because a check has an effect, which would pin its op in place.

use lowerdeck_mlir::{Builder, Failure, Op, Options, Pass, TypeLike, Value};

pub const PASS: Pass = Pass {
    name: "kernel-check-integers",
    summary: "Make a zero divisor or a negative integer power an error instead of a crash",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    module.walk().into_iter().filter(|&op| needs_check(op)).for_each(|op| _ = check(op));
    Ok(())
}

pub fn needs_check(op: Op) -> bool {
    matches!(op.name(), "arith.divsi" | "arith.divui" | "math.ipowi")
        && op.result().r#type().is_integer()
}

/// Gives the op's result, or the value that has taken its place.
pub fn check(op: Op) -> Value {
    let (b, name, x, y) = (Builder::before(op), op.name(), op.operand(0), op.operand(1));
    match name {
        "math.ipowi" => b.assert(b.compare_with("sge", y, 0), "negative integer power"),
        _ => b.assert(b.compare_with("ne", y, 0), "integer division by zero"),
    }
    if name != "arith.divsi" {
        return op.result();
    }
    // The least integer over -1 traps on x86. Negating it wraps around, as other ops do.
    let negates = b.compare_with("eq", y, -1);
    let quotient = b.apply(name, &[x, b.select(negates, b.number(1, y.r#type()), y)]);
    let result = b.select(negates, b.subi(b.number(0, x.r#type()), x), quotient);
    op.replace(&[result]);
    result
}
