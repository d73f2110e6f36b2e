//! Writes the tf ops of one node, and works out their types.

use crate::{
    outputs::{outputs_of, tensors},
    tfg::{Attributes, BuildGraph, UNKNOWN},
};
use itertools::Itertools;
use lowerdeck_mlir::{AttributeExt, Builder, Op, Type, TypeExt, Value, dense_attr, float_attr, ty};
use lowerdeck_text::matches;
use std::cell::RefCell;

/// It makes whatever it is asked for, and the verifier then says whether that is sound.
pub struct Formula {
    b: Builder,
    /// The node's.
    attributes: Attributes,
    made: RefCell<Vec<Op>>,
}

impl Formula {
    pub fn new(b: Builder, attributes: Attributes) -> Self {
        Self { b, attributes, made: RefCell::default() }
    }

    pub fn made(self) -> Vec<Op> {
        self.made.into_inner()
    }

    fn add(&self, op: &str, inputs: &[Value], results: &[Type], attributes: &Attributes) -> Op {
        let made = self.b.with_attributes(&format!("tf.{op}"), inputs, results, attributes);
        self.made.borrow_mut().push(made);
        made
    }

    fn elements(op: &str, inputs: &[Value], attributes: &Attributes) -> Vec<Type> {
        let outputs = outputs_of(op, true).unwrap_or_default().iter();
        let like_input = inputs.last().map(|last| last.r#type().element());
        let told = outputs.flat_map(|output| output.elements(attributes));
        told.map(|element| like_input.filter(|_| element == ty(UNKNOWN)).unwrap_or(element))
            .collect()
    }

    /// The node as the tf op of its own name. A tf op derives all attributes but a constant's.
    pub fn whole(&self, op: &str, inputs: &[Value]) -> Vec<Value> {
        let elements = Self::elements(op, inputs, &self.attributes);
        let results = match is_elementwise(op) {
            true => elements.into_iter().map(|element| broadcast(inputs, element)).collect(),
            false => tensors(op, &elements, &self.attributes),
        };
        let value = self.attributes.get_key_value("value").map(|(name, &it)| (name.clone(), it));
        self.add(op, inputs, &results, &value.into_iter().collect()).results()
    }

    /// An elementwise op.
    pub fn op(&self, op: &str, inputs: &[Value]) -> Value {
        let none = Attributes::new();
        let result = broadcast(inputs, Self::elements(op, inputs, &none)[0]);
        self.add(op, inputs, &[result], &none).result()
    }

    /// A scalar of the element type of `like`.
    pub fn number(&self, number: f64, like: Value) -> Value {
        let element = like.r#type().element();
        let float = if element == ty("f64") { element } else { ty("f32") };
        let of = float.tensor_of(&[]);
        let value = [("value".to_owned(), dense_attr(of, &[float_attr(number, float)]))].into();
        let constant = self.add("Const", &[], &[of], &value).result();
        match float == element {
            true => constant,
            false => self
                .add("Cast", &[constant], &[element.tensor_of(&[])], &Attributes::new())
                .result(),
        }
    }

    /// A float attribute of the node.
    pub fn float(&self, name: &str) -> Option<f64> {
        self.attributes.get(name)?.as_float()
    }

    /// `x op number`
    pub fn with(&self, op: &str, x: Value, number: f64) -> Value {
        self.op(op, &[x, self.number(number, x)])
    }

    /// `yes` where `x` compares so with zero, and `no` elsewhere.
    pub fn by_sign(&self, comparison: &str, x: Value, [yes, no]: [Value; 2]) -> Value {
        self.op("SelectV2", &[self.with(comparison, x, 0.0), yes, no])
    }

    /// Zero where `x` is, whatever `value` would be there.
    pub fn unless_zero(&self, x: Value, value: Value) -> Value {
        self.by_sign("Equal", x, [self.number(0.0, x), value])
    }

    /// `number` in the shape of `x`.
    pub fn filled(&self, number: f64, x: Value) -> Value {
        self.by_sign("Equal", x, [self.number(number, x); 2])
    }
}

/// The tensor that the inputs broadcast to, if they do.
fn broadcast(inputs: &[Value], element: Type) -> Type {
    let shapes: Option<Vec<_>> = inputs.iter().map(|value| value.r#type().shape()).collect();
    let Some(shapes) = shapes else { return element.unranked_tensor_of() };
    let rank = shapes.iter().map(Vec::len).max().unwrap_or(0);
    let sizes = (0..rank).rev().map(|from_last| {
        let sizes = shapes.iter().filter_map(|shape| shape.iter().rev().nth(from_last).copied());
        // A known size wins over an unknown one, which wins over 1.
        sizes.filter(|&size| size != Some(1)).max().unwrap_or(Some(1))
    });
    element.tensor_of(&sizes.collect_vec())
}

/// The tf ops whose results do not have the shape that their operands broadcast to.
const NOT_ELEMENTWISE: &str = "Const Bincount RaggedRange RaggedGather SerializeSparse \
    OptionalNone OptionalFromValue OptionalGetValue CompressElement UncompressElement";

pub fn is_elementwise(op: &str) -> bool {
    !matches(NOT_ELEMENTWISE, op)
}
