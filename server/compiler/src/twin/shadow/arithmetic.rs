//! Arithmetic that goes wrong: divisions, which stop the run, and what gives poison.

use super::function::Function;
use lowerdeck_llvm::handles::{FloatTest::*, IntTest::*, Opcode::*, Val};

pub fn check_division(f: &mut Function<'_, '_>, division: Val) {
    let (b, of, operands) = (f.here, division.ty(), division.operands());
    let (x, y) = (operands[0], operands[1]);
    let is_signed = matches!(division.opcode(), Some(LLVMSDiv | LLVMSRem));
    f.demand_all(&[y], "the divisor of");
    let mut stop_if = |fails: Val, message: &str| {
        if !fails.is_zero() {
            let dividend = value_at(f, fails, x, is_signed);
            let arguments = [b.as_word(fails), f.site(message), dividend, b.word(0), b.word(0)];
            b.hook("guard", None, &arguments);
        }
    };
    stop_if(b.is_zero(y), "is a division by zero: {0} by 0");
    let by_minus_one = b.compare(LLVMIntEQ, y, b.integer(of, -1));
    if is_signed && !by_minus_one.is_zero() {
        let least =
            b.binary(LLVMShl, b.integer(of, 1), b.integer(of, b.bits(of.scalar()) as i64 - 1));
        let overflows = b.and(by_minus_one, b.freeze(b.compare(LLVMIntEQ, x, least)));
        stop_if(overflows, "divides {0} by -1, which overflows");
    }
}

/// An operand for a message: of a vector, a lane at which the condition holds.
fn value_at(f: &Function<'_, '_>, condition: Val, operand: Val, is_signed: bool) -> Val {
    let (b, word) = (f.here, f.here.integer_type(64));
    let scalar = operand.ty().lanes().map_or(operand, |count| {
        let lane = b.integer_type(32);
        let indices: Vec<_> = (0..count).map(|at| b.integer(lane, at.into())).collect();
        let indices = b.constant_vector(&indices);
        b.lane(operand, b.as_word(b.select(condition, indices, b.zero(indices.ty()))))
    });
    match scalar.ty().is_integer() {
        true if is_signed => b.resize_signed(scalar, word),
        true => b.resize(scalar, word),
        false => b.bitcast(b.float_cast(scalar, b.double_type()), word),
    }
}

/// When a result is poison, and a message with the operands that it shows.
struct Poison {
    condition: Val,
    message: String,
    shown: Vec<Val>,
    is_signed: bool,
}

/// Adds the poison that an instruction itself makes to the shadow that it has from its operands.
pub fn with_poison(f: &mut Function<'_, '_>, instruction: Val, mut shadow: Val) -> Val {
    let b = f.here;
    if !shadow.ty().scalar().is_integer() {
        return shadow;
    }
    for Poison { condition, message, shown, is_signed } in causes(f, instruction) {
        if condition.is_zero() {
            continue;
        }
        let condition = b.freeze(condition);
        let mut arguments = vec![b.as_word(condition), f.site(&message)];
        arguments.extend(shown.into_iter().map(|it| value_at(f, condition, it, is_signed)));
        arguments.resize(4, b.word(0));
        let tag = b.conform(b.hook("poison", Some(b.integer_type(64)), &arguments), shadow.ty());
        let is_by_lane =
            condition.ty().lanes().is_some() && condition.ty().lanes() == tag.ty().lanes();
        let tag = if is_by_lane { b.select(condition, tag, b.zero(tag.ty())) } else { tag };
        // An operand's own poison came first, but a constant's has no origin to tell.
        shadow = if shadow.is_constant() { b.either(tag, shadow) } else { b.either(shadow, tag) };
    }
    shadow
}

fn causes(f: &Function<'_, '_>, instruction: Val) -> Vec<Poison> {
    let (b, of, operands) = (f.here, instruction.ty(), instruction.operands());
    let (Some(opcode), Some(&x)) = (instruction.opcode(), operands.first()) else { return vec![] };
    let (y, bits) = (*operands.last().unwrap_or(&x), b.bits(of.scalar()));
    let mut causes = Vec::new();
    let mut add = |condition, message: &str, shown: &[Val], is_signed| {
        causes.push(Poison { condition, message: message.into(), shown: shown.into(), is_signed });
    };
    match opcode {
        LLVMShl | LLVMLShr | LLVMAShr if bits > 1 => {
            let is_far = b.compare(LLVMIntUGE, y, b.integer(of, bits as i64));
            add(is_far, &format!("shifts by {{0}}, and its type has {bits} bits"), &[y], true);
        }
        LLVMShl | LLVMLShr | LLVMAShr => add(y, "shifts by 1, and its type has 1 bit", &[], false),
        LLVMFPToSI | LLVMFPToUI if b.bits(x.ty().scalar()) <= 64 => {
            let (lanes, is_signed) = (of.lanes(), opcode == LLVMFPToSI);
            let wide = b.float_cast(x, b.double_type().with_lanes(lanes));
            let end = 2f64.powi(bits as i32 - i32::from(is_signed));
            // What is less than 1 below the least integer is cut to that one.
            let below = if is_signed { (-end - 1.0).min((-end).next_down()) } else { -1.0 };
            let [low, high] = [(LLVMRealULE, below), (LLVMRealUGE, end)]
                .map(|(test, bound)| b.compare_floats(test, wide, b.double(bound, lanes)));
            let sign = if is_signed { "a signed" } else { "an unsigned" };
            let message = format!("converts {{float}}, which {sign} i{bits} cannot hold");
            add(b.or(low, high), &message, &[x], true);
        }
        LLVMExtractElement | LLVMInsertElement => {
            let lanes = x.ty().lanes().unwrap_or_default();
            let is_out = b.compare(LLVMIntUGE, b.as_word(y), b.word(lanes.into()));
            add(is_out, &format!("is out of bounds: index {{0}} of {lanes}"), &[y], true);
        }
        LLVMFreeze if f.ledger.op(f.place) == "ub.poison" => {
            add(b.integer(b.integer_type(1), 1), "stands for no value", &[], false);
        }
        _ => {}
    }

    let promises = instruction.promises();
    for (promised, flag, is_signed) in
        [(promises.no_signed_wrap, "nsw", true), (promises.no_unsigned_wrap, "nuw", false)]
    {
        if promised {
            let shown = if opcode == LLVMTrunc { "{0}" } else { "{0} and {1}" };
            let message = format!("overflows on {shown}, though it says `{flag}`");
            add(overflows(f, instruction, is_signed), &message, &operands, is_signed);
        }
    }
    if promises.exact {
        let lost = match opcode {
            LLVMSDiv => b.binary(LLVMSRem, x, y),
            LLVMUDiv => b.binary(LLVMURem, x, y),
            _ => b.binary(LLVMXor, x, b.binary(LLVMShl, b.binary(LLVMLShr, x, y), y)),
        };
        let message = "loses bits of {0} by {1}, though it says `exact`";
        add(b.is_nonzero(lost), message, &operands, opcode != LLVMUDiv);
    }
    let is_float = |it: &&Val| {
        let own = it.ty();
        own.is_sized()
            && own.members().is_none()
            && !own.holds_pointers()
            && !own.scalar().is_integer()
    };
    // A `select` may be what keeps such a value out.
    for &operand in operands.iter().filter(is_float).filter(|_| opcode != LLVMSelect) {
        if promises.no_nans {
            let is_nan = b.compare_floats(LLVMRealUNO, operand, operand);
            add(is_nan, "is given a NaN, though its `fastmath` says that there is none", &[], true);
        }
        if promises.no_infinities {
            let infinity =
                b.float_cast(b.double(f64::INFINITY, operand.ty().lanes()), operand.ty());
            let size = b.intrinsic("llvm.fabs", &[operand]);
            let message = "is given {float}, though its `fastmath` says that there is no infinity";
            add(b.compare_floats(LLVMRealOEQ, size, infinity), message, &[operand], true);
        }
    }
    causes
}

fn overflows(f: &Function<'_, '_>, instruction: Val, is_signed: bool) -> Val {
    let (b, operands) = (f.here, instruction.operands());
    let x = operands[0];
    let name = match instruction.opcode() {
        Some(LLVMAdd) => "add",
        Some(LLVMSub) => "sub",
        Some(LLVMMul) => "mul",
        Some(LLVMShl) => {
            let back = if is_signed { LLVMAShr } else { LLVMLShr };
            let back = b.binary(back, b.binary(LLVMShl, x, operands[1]), operands[1]);
            return b.compare(LLVMIntNE, x, back);
        }
        _ => {
            let back = b.int_cast(b.resize(x, instruction.ty()), x.ty(), is_signed.into());
            return b.compare(LLVMIntNE, x, back);
        }
    };
    let name = format!("llvm.{}{name}.with.overflow", if is_signed { 's' } else { 'u' });
    b.member(b.intrinsic(&name, &operands), 1)
}
