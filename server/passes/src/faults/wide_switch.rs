//! `convert-scf-to-cf` cuts the operand and the cases of an `scf.index_switch` to 32 bits.

use super::fault::{Fault, rewrite};
use itertools::Itertools;
use lowerdeck_mlir::{Builder, Op, Pass, TypeExt, integers_attr, ty};

pub const FAULT: Fault = Fault {
    mark: "<wide-switch>",
    spoils,
    culprits: "convert-scf-to-cf sparsifier",
    way: "avoid-wide-switch",
    pass: Some(Pass {
        name: "avoid-wide-switch",
        summary: "Switch on the number of the case that matches, which fits in 32 bits",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn cases(op: Op) -> Vec<i64> {
    // The lowest number is the one that stands for a dynamic size elsewhere.
    op.integers("cases").into_iter().map(|case| case.unwrap_or(i64::MIN)).collect()
}

fn spoils(op: Op) -> bool {
    let widens =
        |cast: Op| cast.name() == "arith.index_cast" && cast.operand(0).r#type().bits() <= Some(32);
    op.name() == "scf.index_switch"
        && !(op.operand(0).producer().is_some_and(widens)
            && cases(op).into_iter().all(|case| i32::try_from(case).is_ok()))
}

fn avoid(op: Op) {
    let (b, cases, small) = (Builder::before(op), cases(op), ty("i32"));
    let matching = cases.iter().zip(0..).fold(b.number(-1, small), |others, (&case, number)| {
        b.select(b.compare_with("eq", op.operand(0), case), b.number(number, small), others)
    });
    op.set_operand(0, b.as_index(matching));
    op.set_attribute("cases", integers_attr(&(0..cases.len() as i64).map(Some).collect_vec()));
}
