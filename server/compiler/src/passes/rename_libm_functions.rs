//! `math.tanh` becomes a call of `tanh`. In a module that has a `@tanh` of its own, it would call
//! that instead, and as a rule forever.

use super::{Failure, Options, Pass};
use crate::ir::Op;
use std::collections::HashSet;

pub const PASS: Pass = Pass {
    name: "rename-libm-functions",
    summary: "Rename the module's functions that would hide the libm functions which its ops call",
    options: &[],
    run,
};

/// What is added to such a function's name.
pub const RENAMED: &str = ".own";

/// The functions for `double` that ops may become, each with the op if it is not `math.NAME`.
const LIBM: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp2 \
    expm1 floor fma log log10 log1p log2 round roundeven sin sinh sqrt tan tanh trunc \
    pow=math.powf fmod=arith.remf sincos=math.sin";

/// The op that would call a function that has this op's name, if this is such a function.
pub fn hidden_op(function: Op) -> Option<String> {
    let is_defined = function.name() == "func.func" && function.region_block(0).is_some();
    let name = is_defined.then(|| function.symbol())??;
    LIBM.split_whitespace().find_map(|row| {
        let (known, op) = row.split_once('=').map_or((row, None), |(known, op)| (known, Some(op)));
        matches!(name.strip_prefix(known)?, "" | "f")
            .then(|| op.map_or(format!("math.{known}"), String::from))
    })
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let present: HashSet<_> = module.walk().into_iter().map(Op::name).collect();
    for function in module.body().ops() {
        if hidden_op(function).is_some_and(|op| present.contains(&*op)) {
            function.rename(&(function.symbol().unwrap_or_default() + RENAMED));
        }
    }
    Ok(())
}
