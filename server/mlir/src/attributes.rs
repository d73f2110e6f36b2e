//! Reading and making attributes.

use crate::{
    AffineMap, Attribute, Type, TypeExt, context, interfaces,
    types::{integer_type, known, or_dynamic},
};
use melior::{
    StringRef,
    ir::{
        TypeLike,
        attribute::{
            ArrayAttribute, AttributeLike, DenseI32ArrayAttribute, DenseI64ArrayAttribute,
            FloatAttribute, StringAttribute, TypeAttribute,
        },
    },
};
use mlir_sys as sys;

/// An attribute from a fixed text of our own.
pub fn attr(text: &str) -> Attribute {
    Attribute::parse(context(), text).unwrap_or_else(|| panic!("`{text}` is no attribute"))
}

pub fn string_attr(text: &str) -> Attribute {
    StringAttribute::new(context(), text).into()
}

pub fn type_attr(of: Type) -> Attribute {
    TypeAttribute::new(of).into()
}

/// Of an integer type or `index`, in which the number wraps around.
pub fn integer_attr(number: impl Into<i128>, of: Type) -> Attribute {
    interfaces::integer_attr(number.into(), of)
}

/// An `i64`, which is what a bare number in an op's attributes is.
pub fn i64_attr(number: i64) -> Attribute {
    integer_attr(number, integer_type(64))
}

/// Rounded to the nearest value of the type.
pub fn float_attr(number: f64, of: Type) -> Attribute {
    assert!(of.is_float(), "`{of}` is no float type");
    FloatAttribute::new(context(), of, number).into()
}

pub fn array_attr(items: &[Attribute]) -> Attribute {
    ArrayAttribute::new(context(), items).into()
}

/// `array<i64: ...>`, where `None` stands for a dynamic value.
pub fn integers_attr(numbers: &[Option<i64>]) -> Attribute {
    let numbers: Vec<_> = numbers.iter().map(|&number| or_dynamic(number)).collect();
    DenseI64ArrayAttribute::new(context(), &numbers).into()
}

/// `array<i32: ...>`.
pub fn counts_attr(counts: &[usize]) -> Attribute {
    let counts: Vec<_> = counts.iter().map(|&count| count as i32).collect();
    DenseI32ArrayAttribute::new(context(), &counts).into()
}

pub fn affine_map_attr(map: AffineMap) -> Attribute {
    // SAFETY: the context owns the map and the attribute.
    unsafe { Attribute::from_raw(sys::mlirAffineMapAttrGet(map.to_raw())) }
}

/// `dense<...>` of a static tensor or vector type: an attribute of its element type for each
/// element, or one for all.
pub fn dense_attr(of: Type, elements: &[Attribute]) -> Attribute {
    let count = of.shape().and_then(|shape| shape.into_iter().product::<Option<u64>>());
    assert!(count.is_some_and(|count| [1, count].contains(&(elements.len() as u64))));
    let raw: Vec<_> = elements.iter().map(AttributeLike::to_raw).collect();
    // SAFETY: the type has a static shape, which the elements fill.
    unsafe {
        let dense = sys::mlirDenseElementsAttrGet(of.to_raw(), raw.len() as isize, raw.as_ptr());
        Attribute::from_raw(dense)
    }
}

pub fn attribute_type(of: Attribute) -> Type {
    // SAFETY: any attribute has a type, which lives as long as the context.
    unsafe { Type::from_raw(sys::mlirAttributeGetType(of.to_raw())) }
}

/// Each is `None` for an attribute of another kind.
pub trait AttributeExt: Copy {
    /// Signed, unless its type is unsigned or `i1`.
    fn as_integer(self) -> Option<i128>;
    fn as_float(self) -> Option<f64>;
    fn as_type(self) -> Option<Type>;
    fn as_array(self) -> Option<Vec<Attribute>>;
    /// An `array<i32>` or an `array<i64>`, with `None` where it stands for a dynamic value.
    fn as_integers(self) -> Option<Vec<Option<i64>>>;
    fn as_affine_map(self) -> Option<AffineMap>;
    /// Every element of a `dense<...>`. A complex one is an array of its two parts.
    fn as_elements(self) -> Option<Vec<Attribute>>;
    /// The one element of a `dense<...>` whose elements are all alike.
    fn as_splat(self) -> Option<Attribute>;
    /// The bytes of a string, which need not be UTF-8.
    fn as_bytes(self) -> Option<&'static [u8]>;
}

impl AttributeExt for Attribute {
    fn as_integer(self) -> Option<i128> {
        interfaces::integer_value(self)
    }

    fn as_float(self) -> Option<f64> {
        FloatAttribute::try_from(self).ok().map(|float| float.value())
    }

    fn as_type(self) -> Option<Type> {
        TypeAttribute::try_from(self).ok().map(|of| of.value())
    }

    fn as_array(self) -> Option<Vec<Attribute>> {
        let raw = self.is_array().then(|| self.to_raw())?;
        // SAFETY: the attribute is an array, and each index is in it.
        unsafe {
            let item = |at| Attribute::from_raw(sys::mlirArrayAttrGetElement(raw, at));
            Some((0..sys::mlirArrayAttrGetNumElements(raw)).map(item).collect())
        }
    }

    fn as_integers(self) -> Option<Vec<Option<i64>>> {
        let (raw, is_wide) = (self.to_raw(), self.is_dense_i64_array());
        // SAFETY: each getter is called on its own kind of array, and each index is in it.
        (is_wide || self.is_dense_i32_array()).then(|| unsafe {
            let number = |at| match is_wide {
                true => sys::mlirDenseI64ArrayGetElement(raw, at),
                false => sys::mlirDenseI32ArrayGetElement(raw, at).into(),
            };
            (0..sys::mlirDenseArrayGetNumElements(raw)).map(number).map(known).collect()
        })
    }

    fn as_affine_map(self) -> Option<AffineMap> {
        // SAFETY: the attribute is a map, which the context owns.
        self.is_affine_map()
            .then(|| unsafe { AffineMap::from_raw(sys::mlirAffineMapAttrGetValue(self.to_raw())) })
    }

    fn as_elements(self) -> Option<Vec<Attribute>> {
        interfaces::dense_elements(self)
    }

    fn as_splat(self) -> Option<Attribute> {
        let raw = self.is_dense_elements().then(|| self.to_raw())?;
        // SAFETY: the attribute is dense, and its element is read only if it has one.
        unsafe {
            (sys::mlirDenseElementsAttrIsSplat(raw) && sys::mlirElementsAttrGetNumElements(raw) > 0)
                .then(|| Attribute::from_raw(sys::mlirDenseElementsAttrGetSplatValue(raw)))
        }
    }

    fn as_bytes(self) -> Option<&'static [u8]> {
        // SAFETY: the attribute is a string, whose bytes the context owns.
        self.is_string().then(|| unsafe {
            let text = sys::mlirStringAttrGetValue(self.to_raw());
            match text.length {
                0 => &[][..],
                length => std::slice::from_raw_parts(text.data.cast(), length),
            }
        })
    }
}

/// The two names of `@outer::@inner`.
pub fn nested_symbol(reference: Attribute) -> Option<(String, String)> {
    use sys::{mlirSymbolRefAttrGetLeafReference, mlirSymbolRefAttrGetRootReference};
    let raw = reference.is_symbol_ref().then(|| reference.to_raw())?;
    // SAFETY: the attribute is a reference, and the context owns its names.
    let [outer, inner] = [mlirSymbolRefAttrGetRootReference, mlirSymbolRefAttrGetLeafReference]
        .map(|name| unsafe { StringRef::from_raw(name(raw)) }.as_str().map(String::from));
    outer.ok().zip(inner.ok())
}

/// The contents of the first of a `gpu.binary`'s objects, if they are text.
pub fn first_gpu_object(objects: Attribute) -> Option<String> {
    let first = *objects.as_array()?.first()?;
    // SAFETY: a verified binary holds only objects, whose contents the context owns.
    let contents = unsafe { StringRef::from_raw(sys::mlirGPUObjectAttrGetObject(first.to_raw())) };
    Some(contents.as_str().ok()?.trim_end_matches('\0').to_owned())
}

/// A `dense<...>` of integers as one of the same shape and width with other signs. `None` for any
/// other attribute.
pub fn relabelled(dense: Attribute, to: Type) -> Option<Attribute> {
    let from = dense.is_dense_int_elements().then(|| attribute_type(dense))?;
    let count = to.shape()?.into_iter().product::<Option<u64>>()? as usize;
    let bytes = to.bits().filter(|&bits| bits > 1 && from.bits() == Some(bits))?.div_ceil(8);
    let stored = if dense.as_splat().is_some() { 1 } else { count };
    // SAFETY: an attribute stores each element in whole bytes, or one for all, and they are copied.
    (from != to && from.shape() == to.shape()).then(|| unsafe {
        let data = sys::mlirDenseElementsAttrGetRawData(dense.to_raw());
        let length = stored * bytes as usize;
        Attribute::from_raw(sys::mlirDenseElementsAttrRawBufferGet(to.to_raw(), length, data))
    })
}
