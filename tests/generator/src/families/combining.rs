//! Reductions. MLIR leaves their order open, so each gets terms for which every order gives the
//! same bits: floats that are added are small whole numbers, and those that are multiplied are ±1.

use super::{
    elementwise::{apply, binary_with, convert},
    operands::{drawn, of_type, scalar, shaped},
};
use crate::{
    machine::Value,
    number::{Elem, Number},
    types::Type,
    writer::Writer,
};

#[derive(Clone, Copy)]
pub struct Kind {
    /// As the vector dialect has it.
    pub name: &'static str,
    /// The op in `arith`.
    pub op: &'static str,
    pub elem: Elem,
}

const OF_INTEGERS: &[(&str, &str)] = &[
    ("add", "addi"),
    ("mul", "muli"),
    ("and", "andi"),
    ("or", "ori"),
    ("xor", "xori"),
    ("minsi", "minsi"),
    ("maxsi", "maxsi"),
    ("minui", "minui"),
    ("maxui", "maxui"),
];

const OF_FLOATS: &[(&str, &str)] = &[
    ("add", "addf"),
    ("mul", "mulf"),
    ("minimumf", "minimumf"),
    ("maximumf", "maximumf"),
    ("minnumf", "minnumf"),
    ("maxnumf", "maxnumf"),
];

/// The greatest magnitude of a float that is added.
const SMALL: i128 = 3;

impl Kind {
    /// `None` if so many products of two terms might not add up exactly.
    pub fn sum(elem: Elem, count: usize) -> Option<Self> {
        let (name, op) = if elem.is_float() { OF_FLOATS[0] } else { OF_INTEGERS[0] };
        let is_exact =
            !elem.is_float() || (count as i128 + 1) * SMALL * SMALL < 1 << elem.precision();
        is_exact.then_some(Self { name, op, elem })
    }

    pub fn draw(w: &mut Writer, elem: Elem, count: usize) -> Self {
        let (name, op) = w.choose(&if elem.is_float() { OF_FLOATS } else { OF_INTEGERS }[1..]);
        Self::sum(elem, count).filter(|_| w.one_in(3)).unwrap_or(Self { name, op, elem })
    }

    pub fn combine(self, a: Number, b: Number) -> Option<Number> {
        apply(self.op, self.elem, a, b)
    }

    pub fn multiply(self, a: Number, b: Number) -> Option<Number> {
        apply(if self.elem.is_float() { "mulf" } else { "muli" }, self.elem, a, b)
    }

    fn draw_term(self, w: &mut Writer, has_infinities: bool) -> Number {
        let sign = w.choose(&[-1.0, 1.0]);
        match self.op {
            _ if has_infinities && w.rng.bool() => Number::Float(f64::INFINITY * sign),
            "addf" => self.elem.whole(w.rng.i128(-SMALL..=SMALL)),
            "mulf" => Number::Float(sign),
            "minnumf" | "maxnumf" if w.one_in(4) => Number::Float(f64::NAN),
            _ => Number::Float(sign * w.between(1, 99) as f64),
        }
    }

    /// Whether the order could matter with any terms. Of two zeros, `maxnumf` may give either.
    fn is_delicate(self) -> bool {
        matches!(self.op, "addf" | "mulf" | "minnumf" | "maxnumf")
    }

    /// Terms of this type, or for a tensor or a memref of this shape.
    pub fn terms(self, w: &mut Writer, ty: &Type) -> Value {
        let has_infinities = ty.elem.is_float() && w.one_in(6);
        if self.is_delicate() || has_infinities {
            drawn(w, ty, |w| self.draw_term(w, has_infinities))
        } else if ty.is_stored() {
            shaped(w, ty.form, ty.elem, &ty.shape())
        } else {
            of_type(w, ty)
        }
    }

    /// A scalar term that depends on what the program has computed.
    pub fn computed_term(self, w: &mut Writer) -> Value {
        if !self.is_delicate() {
            return scalar(w, self.elem);
        }
        let any = scalar(w, Elem::Int(32));
        let small = binary_with(w, "remsi", any, if self.op == "mulf" { 2 } else { SMALL + 1 });
        let small = if self.op == "addf" { small } else { binary_with(w, "ori", small, 1) };
        convert(w, small, self.elem, true)
    }
}
