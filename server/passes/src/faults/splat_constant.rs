//! Bufferization makes a global of a splat, which LLVM then spells out element by element. As a
//! `linalg.fill` it stays one number, and often folds into its users.

use super::fault::{BUFFERIZERS, Fault, rewrite};
use lowerdeck_mlir::{
    Attribute, AttributeExt, Builder, Op, Pass, Type, TypeExt, TypeLike, Value, attribute_type,
    integer_type,
};

pub const FAULT: Fault = Fault {
    mark: "<splat-constant>",
    spoils,
    culprits: BUFFERIZERS,
    way: "avoid-splat-constant,canonicalize",
    pass: Some(Pass {
        name: "avoid-splat-constant",
        summary: "Fill a tensor with a large splat's one value, in place of storing every element",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

/// LLVM takes no time over this many elements.
const FEW: u64 = 4096;

/// The one element of a tensor's constant that has many.
pub fn large_splat(constant: Option<Attribute>) -> Option<Attribute> {
    let (element, of) = (constant?.as_splat()?, attribute_type(constant?));
    let count = of.shape()?.into_iter().flatten().fold(1, u64::saturating_mul);
    (of.is_tensor() && !of.has_encoding() && count > FEW).then_some(element)
}

pub fn scalar(b: Builder, value: Attribute, of: Type) -> Value {
    // `arith` has no constants of a type with a sign.
    if let Some((number, bits)) = value.as_integer().zip(of.bits()) {
        return b.relabel(b.number(number, integer_type(bits)), of);
    }
    let name = if of.is_complex() { "complex.constant" } else { "arith.constant" };
    b.op(name, &[], &[of]).attr("value", value).value()
}

fn spoils(op: Op) -> bool {
    op.name() == "arith.constant" && large_splat(op.attribute("value")).is_some()
}

fn avoid(op: Op) {
    let Some(value) = large_splat(op.attribute("value")) else { return };
    let (b, of) = (Builder::before(op), op.result().r#type());
    let operands = [scalar(b, value, of.element()), b.op("tensor.empty", &[], &[of]).value()];
    let (body, _) = b.yielding("linalg.yield", &[of.element(); 2], |_, both| vec![both[0]]);
    op.replace(&[b.op("linalg.fill", &operands, &[of]).segments(&[1, 1]).region(body).value()]);
}
