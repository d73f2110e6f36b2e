//! A `tf.Const` of strings: their bytes are one constant, which a loop cuts up.

use super::site::Site;
use crate::passes::flat::{Flat, shaped_result};
use itertools::Itertools;
use lowerdeck_mlir::{
    AttributeExt, Builder, TypeExt, Value, attribute_type, dense_attr, integer_attr, ty,
};

pub fn lower(site: &Site<'_>) -> Vec<Value> {
    let (b, value) = (site.b, site.op.attribute("value").expect("a verified op has its value"));
    let strings = value.as_elements().into_iter().flatten();
    let strings = strings.filter_map(AttributeExt::as_bytes).collect_vec();
    let bytes = constant(b, strings.iter().copied().flatten().copied(), "i8").address(b);
    let lengths = constant(b, strings.iter().map(|string| string.len() as u64), "index");
    let handles = b.alloc(lengths.count, ty("i64"));
    b.fold(b.index(0), lengths.count, &[bytes], |b, index, start| {
        let length = lengths.at(b, index);
        b.store(site.runtime.string(b, start[0], length), handles, &[index]);
        vec![b.addi(start[0], length)]
    });
    let shape = attribute_type(value).shape().unwrap_or_default();
    let sizes = constant(b, shape.into_iter().flatten(), "index");
    let declared = site.op.result().r#type();
    vec![shaped_result(b, handles, declared, sizes.count, |b, axis| sizes.at(b, axis))]
}

fn constant(b: Builder, numbers: impl Iterator<Item = impl Into<i128>>, element: &str) -> Flat {
    let element = ty(element);
    let numbers = numbers.map(|number| integer_attr(number, element)).collect_vec();
    let of = element.tensor_of(&[Some(numbers.len() as u64)]);
    Flat::of(b, b.constant(dense_attr(of, &numbers)))
}
