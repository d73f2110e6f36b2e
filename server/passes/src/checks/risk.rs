//! What can go wrong in a module. An op that is not known to be safe is taken to be able to do
//! anything.

use lowerdeck_mlir::{Op, Structured, Type, TypeExt, TypeLike, Value, attr};
use lowerdeck_text::{matches, pipeline::Entry};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    None,
    /// Only what the guards look at: indices and sizes.
    Sizes,
    Any,
}

/// Their own lowering checks all that they are given.
const CHECKED: &str = "tf.* tfg.* builtin.module";
/// These move values about, whatever their sizes.
const CONTROL: &str = "func.* cf.* scf.for scf.if scf.while scf.condition scf.index_switch \
    scf.execute_region scf.yield linalg.yield linalg.index tensor.yield tensor.rank";
/// On static shapes, the verifier has seen all that could be wrong with these.
const VERIFIED: &str = "arith.* math.* complex.* index.* tosa.* linalg.softmax tensor.empty \
    tensor.from_elements tensor.splat tensor.generate tensor.collapse_shape tensor.expand_shape \
    tensor.cast tensor.concat tensor.pad";
const INDEXING: &str = "tensor.dim tensor.extract tensor.insert tensor.extract_slice \
    tensor.insert_slice";
const DIVISIONS: &str = "arith.divsi arith.divui arith.remsi arith.remui arith.ceildiv* \
    arith.floordivsi index.div* index.rem* index.ceildiv* index.floordivs";
const SHIFTS: &str = "arith.shli arith.shrsi arith.shrui index.shl index.shr*";
/// The exceptions to [`VERIFIED`], besides divisions and what may give poison.
const UNVERIFIED: &str = "math.ipowi tosa.intdiv tosa.gather tosa.scatter tosa.table \
    tosa.variable* tosa.custom";

impl Risk {
    /// Passes of the user's choosing may break a source that could not go wrong by itself.
    pub fn of(source: Op, given: &[Entry]) -> Self {
        if !given.is_empty() {
            return Self::Any;
        }
        source.walk().into_iter().map(of_op).max().unwrap_or(Self::None)
    }
}

fn of_op(op: Op) -> Risk {
    let name = op.name();
    if matches(CHECKED, name) {
        return Risk::None;
    }
    let types: Vec<_> = op.operands().iter().chain(&op.results()).map(|it| it.r#type()).collect();
    let divides_freely = matches(DIVISIONS, name)
        && op.operand(1).constant_integer().is_none_or(|divisor| matches!(divisor, -1..=1));
    let is_read = name == "tensor.empty" && !is_only_overwritten(op.result());
    if types.iter().any(|of| of.is_buffer() || of.has_encoding())
        || divides_freely
        || is_read
        || may_poison(op)
        || matches(UNVERIFIED, name)
    {
        return Risk::Any;
    }
    let is_static =
        |of: &Type| of.element() == *of || of.shape().is_some_and(|it| !it.contains(&None));
    let is_sized_at_run_time = match name {
        "scf.for" => op.operand(2).constant_integer().is_none_or(|step| step < 1),
        "tensor.pad" => op.operands().len() > 1,
        _ => matches(INDEXING, name),
    };
    match () {
        () if is_sized_at_run_time => Risk::Sizes,
        () if matches(CONTROL, name) => Risk::None,
        () if !matches(VERIFIED, name) && Structured::of(op).is_none() => Risk::Any,
        () if types.iter().all(is_static) => Risk::None,
        () => Risk::Sizes,
    }
}

/// Whether each user puts a new value in every element, and looks at none.
fn is_only_overwritten(tensor: Value) -> bool {
    tensor.users().into_iter().all(|user| {
        let Some(Structured { inputs, outputs, maps, .. }) = Structured::of(user) else {
            return user.name() == "linalg.softmax" && user.operand(0) != tensor;
        };
        let elements = user.body().arguments();
        let mut places = (inputs.len()..).zip(outputs).filter(|&(_, output)| output == tensor);
        !inputs.contains(&tensor)
            && places.all(|(at, _)| {
                maps[at].is_permutation() && elements.get(at).is_none_or(|it| it.users().is_empty())
            })
    })
}

/// Whether an op can make poison of good operands.
pub fn may_poison(op: Op) -> bool {
    let name = op.name();
    let says =
        |flags: &str, nothing: &str| op.attribute(flags).is_some_and(|it| it != attr(nothing));
    if matches(SHIFTS, name) {
        let bits = op.result().r#type().bits().unwrap_or(64);
        if op.operand(1).constant_integer().is_none_or(|by| !(0..bits.into()).contains(&by)) {
            return true;
        }
    }
    match op.dialect() {
        "arith" | "math" => {
            matches("arith.fptosi arith.fptoui", name)
                || op.attribute("isExact").is_some()
                || says("overflowFlags", "#arith.overflow<none>")
                || says("fastmath", "#arith.fastmath<none>")
        }
        "tosa" if name == "tosa.cast" => {
            op.operand(0).r#type().element().is_float()
                && op.result().r#type().element().is_integer()
        }
        "tosa" => name.ends_with("_shift"),
        "vector" => op.integers("static_position").contains(&None),
        dialect => matches!(dialect, "llvm" | "ub"),
    }
}
