//! `math.tanh` becomes a call of `tanh`. In a module that has a `@tanh` of its own, it would call
//! that instead, and as a rule forever. So it is with `memref.alloc` and `@malloc`, and their kin.

use lowerdeck_mlir::{Failure, Op, Options, Pass, RENAMED};
use std::collections::HashSet;

pub const PASS: Pass = Pass {
    name: "rename-libm-functions",
    summary: "Rename the module's functions that would hide the library's which its ops call",
    options: &[],
    run,
};

/// The functions for `double` that ops may become, each with the op if it is not `math.NAME`.
const LIBM: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp2 \
    expm1 floor fma log log10 log1p log2 round roundeven sin sinh sqrt tan tanh trunc \
    pow=math.powf fabs=math.absf fmod=arith.remf sincos=math.sin cabs=complex.abs \
    carg=complex.angle ccos=complex.cos clog=complex.log conj=complex.conj cpow=complex.pow \
    csin=complex.sin csqrt=complex.sqrt ctan=complex.tan ctanh=complex.tanh";

/// What allocations, copies, checks and prints become. Nearly any op may come down to one of those.
const RUNTIME: &str = "malloc aligned_alloc free memrefCopy abort puts printf printOpen printClose \
    printComma printNewline printString printI64 printU64 printF16 printBF16 printF32 printF64 \
    printApFloat";

/// What would call a library's function of a name that the module has taken.
enum Caller {
    Op(String),
    Any,
}

fn caller(symbol: Op) -> Option<Caller> {
    let is_defined = match symbol.name() {
        "func.func" | "llvm.func" => symbol.region_block(0).is_some(),
        "memref.global" => symbol.attribute("initial_value").is_some(),
        _ => false,
    };
    let name = is_defined.then(|| symbol.symbol())??;
    if RUNTIME.split_whitespace().any(|known| known == name) {
        return Some(Caller::Any);
    }
    LIBM.split_whitespace().find_map(|row| {
        let (known, op) = row.split_once('=').map_or((row, None), |(known, op)| (known, Some(op)));
        matches!(name.strip_prefix(known)?, "" | "f")
            .then(|| Caller::Op(op.map_or(format!("math.{known}"), String::from)))
    })
}

/// Whether this op defines a name that the lowering of another may need.
pub fn hides_library(op: Op) -> bool {
    caller(op).is_some()
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let present: HashSet<_> = module.walk().into_iter().map(Op::name).collect();
    let is_lowered = |name: &&str| name.starts_with("llvm.") || *name == module.name();
    for symbol in module.body().ops() {
        let is_called = |caller| match caller {
            Caller::Op(op) => present.contains(&*op),
            Caller::Any => !present.iter().all(is_lowered),
        };
        if caller(symbol).is_some_and(is_called) {
            symbol.rename(&(symbol.symbol().unwrap_or_default() + RENAMED));
        }
    }
    Ok(())
}
