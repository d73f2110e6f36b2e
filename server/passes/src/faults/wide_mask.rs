//! `convert-vector-to-llvm` cuts the operand of a `vector.create_mask` to 32 bits, so a count of
//! 2^32 sets no lane where it should set them all.
//!
//! <https://github.com/llvm/llvm-project/issues/113689>

use super::fault::Fault;
use lowerdeck_mlir::Op;

pub const FAULT: Fault = Fault {
    mark: "<wide-mask>",
    spoils,
    culprits: "convert-vector-to-llvm",
    way: "convert-vector-to-llvm{force-32bit-vector-indices=false}",
    pass: None,
};

fn spoils(op: Op) -> bool {
    let fits = |count: i128| i32::try_from(count).is_ok();
    op.name() == "vector.create_mask"
        && !op.operands().iter().all(|count| count.constant_integer().is_some_and(fits))
}
