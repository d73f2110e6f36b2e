//! Arithmetic on one element of any type.

use lowerdeck_api::{ElemType, TypeClass};
use lowerdeck_mlir::{
    Builder, Symbols, Type, Value, context, float_attr, function_type, integer_type, signless, ty,
    types_of,
};
use lowerdeck_passes::{kernel::check_integers, math_library};
use std::cell::RefCell;

/// Values here are in their working types: see [`working_type`].
#[derive(Clone, Copy)]
pub struct Scalar<'a> {
    pub b: Builder,
    /// The operands' type.
    pub elem: ElemType,
    pub result: ElemType,
    pub setting: &'a Setting,
}

/// What the ops of one module share.
pub struct Setting {
    pub symbols: RefCell<Symbols>,
    /// An integer division is checked at once, and not by a later pass.
    pub checks_integers: bool,
    /// The math library is called even where upstream has an op.
    pub prefers_calls: bool,
}

/// Few CPUs compute in 16-bit floats. f32 has over twice their digits, so rounding its sum,
/// product, quotient or root once more gives the correctly rounded one.
pub fn working(elem: ElemType) -> ElemType {
    if matches!(elem, ElemType::F16 | ElemType::Bf16) { ElemType::F32 } else { elem }
}

pub fn working_type(elem: ElemType) -> Type {
    signless(working(elem))
}

impl Scalar<'_> {
    pub fn widen(self, value: Value, elem: ElemType) -> Value {
        match working(elem) == elem {
            true => self.b.relabel(value, signless(elem)),
            false => self.b.convert("arith.extf", value, working_type(elem)),
        }
    }

    /// Rounds to the result's own type.
    pub fn narrow(self, value: Value) -> Value {
        match working(self.result) == self.result {
            true => value,
            false => self.b.convert("arith.truncf", value, signless(self.result)),
        }
    }

    pub fn is_float(self) -> bool {
        self.elem.class() == TypeClass::Float
    }

    fn is_complex(self) -> bool {
        self.elem.class() == TypeClass::Complex
    }

    fn choose(self, names: ByClass) -> &'static str {
        match self.elem.class() {
            TypeClass::Bool | TypeClass::Signed => names[0],
            TypeClass::Unsigned => names[1],
            TypeClass::Float => names[2],
            TypeClass::Complex => names[3],
            TypeClass::Bytes => unreachable!("no elementwise op computes with strings"),
        }
    }

    pub fn pick(self, names: ByClass, operands: &[Value]) -> Value {
        self.b.apply(self.choose(names), operands)
    }

    pub fn compare(self, predicates: ByClass, x: Value, y: Value) -> Value {
        match self.is_complex() {
            true => self.b.op(self.choose(predicates), &[x, y], &[ty("i1")]).value(),
            false => self.b.compare(self.choose(predicates), x, y),
        }
    }

    pub fn number(self, value: i32) -> Value {
        self.b.number(value, working_type(self.elem))
    }

    /// A `math` op where upstream has one, which reads well and folds; else a call to our library.
    /// `kernel-inline-math` replaces both.
    pub fn function(self, name: &str, operands: &[Value]) -> Value {
        let (op, callee) = (math_library::op_name(name), format!("{name}_{}", working(self.elem)));
        let results = [working_type(self.result)];
        let (of, mut symbols) =
            (function_type(&types_of(operands), &results), self.setting.symbols.borrow_mut());
        let is_taken = symbols.get(&callee).is_some_and(|own| !math_library::is_pasted(own));
        let prefers_call = self.setting.prefers_calls && math_library::defines(&callee);
        if self.is_float() && context().is_registered_operation(&op) && (is_taken || !prefers_call)
        {
            return self.b.apply(&op, operands);
        }
        match is_taken {
            true => symbols.declare_foreign(&callee, of),
            false => symbols.declare(&callee, of),
        }
        self.b.call(&callee, operands, &results)[0]
    }

    /// `real`, or for complex operands the library's function.
    pub fn or_complex(self, name: &str, operands: &[Value], real: impl Fn() -> Value) -> Value {
        if self.is_complex() { self.function(name, operands) } else { real() }
    }

    fn checked(self, result: Value) -> Value {
        let op = result.producer().filter(|_| self.setting.checks_integers);
        op.filter(|&op| check_integers::needs_check(op)).map_or(result, check_integers::check)
    }

    pub fn mul(self, x: Value, y: Value) -> Value {
        self.pick(["arith.muli", "arith.muli", "arith.mulf", "complex.mul"], &[x, y])
    }

    pub fn div(self, x: Value, y: Value) -> Value {
        let real = || self.pick(["arith.divsi", "arith.divui", "arith.divf", ""], &[x, y]);
        self.checked(self.or_complex("div", &[x, y], real))
    }

    pub fn floor_div(self, x: Value, y: Value) -> Value {
        let (b, quotient) = (self.b, self.div(x, y));
        match self.elem.class() {
            // TensorFlow rounds the quotient to the operands' type first.
            TypeClass::Float => {
                b.apply("math.floor", &[self.widen(self.narrow(quotient), self.elem)])
            }
            TypeClass::Signed => {
                let rest = b.subi(x, b.muli(quotient, y));
                let signs_differ = b.compare_with("slt", b.apply("arith.xori", &[rest, y]), 0);
                let rounded_up = b.and(b.compare_with("ne", rest, 0), signs_differ);
                b.select(rounded_up, b.subi(quotient, self.number(1)), quotient)
            }
            _ => quotient,
        }
    }

    pub fn remainder(self, x: Value, y: Value) -> Value {
        match self.is_float() {
            true => self.b.apply("arith.remf", &[x, y]),
            false => self.b.subi(x, self.b.muli(self.div(x, y), y)),
        }
    }

    pub fn next_after(self, x: Value, toward: Value) -> Value {
        let (b, bits) = (self.b, integer_type(8 * self.elem.bytes() as u32));
        let float = |it| b.convert("arith.bitcast", it, x.r#type());
        let grows = b.compare("eq", b.compare("olt", x, toward), b.compare_with("ogt", x, 0));
        let step = b.select(grows, b.number(1, bits), b.number(-1, bits));
        let moved = float(b.addi(b.convert("arith.bitcast", x, bits), step));
        let least = b.apply("math.copysign", &[float(b.number(1, bits)), toward]);
        let next = b.select(b.compare_with("oeq", x, 0), least, moved);
        let ordered = b.select(b.compare("oeq", x, toward), toward, next);
        b.select(b.compare("uno", x, toward), b.add(x, toward), ordered)
    }

    pub fn pow(self, x: Value, y: Value) -> Value {
        match self.elem.class() {
            TypeClass::Signed => self.checked(self.b.apply("math.ipowi", &[x, y])),
            _ => self.function("pow", &[x, y]),
        }
    }

    pub fn neg(self, x: Value) -> Value {
        match self.elem.class() {
            TypeClass::Signed => self.b.subi(self.number(0), x),
            _ => self.pick(["", "", "arith.negf", "complex.neg"], &[x]),
        }
    }

    pub fn sign(self, x: Value) -> Value {
        self.or_complex("sign", &[x], || {
            let zero = self.number(0);
            let unless_positive = self.b.select(self.compare(LESS, x, zero), self.number(-1), x);
            self.b.select(self.compare(LESS, zero, x), self.number(1), unless_positive)
        })
    }

    pub fn squared_magnitude(self, x: Value) -> Value {
        self.mul(if self.is_complex() { self.b.apply("complex.conj", &[x]) } else { x }, x)
    }

    /// A count outside the width is undefined in `arith`, and clamped in TensorFlow.
    pub fn shift(self, names: ByClass, x: Value, count: Value) -> Value {
        let most = self.number(8 * self.elem.bytes() as i32 - 1);
        let count = self.pick(MIN, &[self.pick(MAX, &[count, self.number(0)]), most]);
        self.pick(names, &[x, count])
    }

    pub fn magnitude_against_infinity(self, predicate: &str, x: Value) -> Value {
        let magnitude = self.b.apply("math.absf", &[x]);
        self.b.compare(predicate, magnitude, self.b.constant(float_attr(f64::INFINITY, x.r#type())))
    }

    pub fn parts(self, z: Value) -> [Value; 2] {
        ["complex.re", "complex.im"].map(|name| self.b.convert(name, z, signless(self.elem.real())))
    }

    pub fn complex(self, re: Value, im: Value) -> Value {
        self.b.op("complex.create", &[re, im], &[signless(self.result)]).value()
    }
}

/// A name for each class of type: signed or boolean, unsigned, float, complex.
pub type ByClass = [&'static str; 4];

pub const MAX: ByClass = ["arith.maxsi", "arith.maxui", "arith.maximumf", ""];

pub const MIN: ByClass = ["arith.minsi", "arith.minui", "arith.minimumf", ""];

pub const LESS: ByClass = ["slt", "ult", "olt", ""];
