//! Reading and making types.

use super::{Type, context};
use itertools::Itertools;
use lowerdeck_api::{ElemType, TypeClass};
use lowerdeck_runtime::Layout;
use melior::{StringRef, ir::TypeLike};
use mlir_sys as sys;

/// Sizes, each `None` where it is dynamic.
pub type Shape = Vec<Option<u64>>;

/// A type from text of our own, or from text that MLIR printed.
pub fn ty(text: &str) -> Type {
    Type::parse(context(), text).unwrap_or_else(|| panic!("`{text}` is no type"))
}

/// The type that `arith` computes with: it knows no unsigned ones.
pub fn signless(elem: ElemType) -> Type {
    match elem.class() {
        TypeClass::Unsigned => ty(&format!("i{}", 8 * elem.bytes())),
        _ => ty(elem.mlir()),
    }
}

pub(super) fn known(size: i64) -> Option<i64> {
    // SAFETY: a comparison of integers.
    (!unsafe { sys::mlirShapedTypeIsDynamicSize(size) }).then_some(size)
}

/// The offset and the strides of a ranked memref, if its layout has such.
pub fn layout_of(memref: Type) -> Option<Layout> {
    let mut strides = vec![0; memref.shape().filter(|_| memref.is_mem_ref())?.len()];
    let mut offset = 0;
    // SAFETY: the type is a ranked memref, and `strides` has room for its rank.
    let found = unsafe {
        sys::mlirMemRefTypeGetStridesAndOffset(memref.to_raw(), strides.as_mut_ptr(), &mut offset)
    };
    (found.value != 0).then(|| Layout {
        offset: known(offset),
        strides: strides.into_iter().map(known).collect(),
    })
}

pub trait TypeExt: Copy {
    /// The element of a shaped type; any other type is its own.
    fn element(self) -> Type;
    /// The API's name for [`Self::element`].
    fn elem_type(self) -> Option<ElemType>;
    /// `None` unless the type is shaped and ranked.
    fn shape(self) -> Option<Shape>;
    fn tensor_of(self, shape: &[Option<u64>]) -> Type;
    fn vector_of(self, lanes: u64) -> Type;
    /// The width of an integer or a float element.
    fn bits(self) -> Option<u32>;
    /// Whether this is a tensor with an encoding, as sparse ones are.
    fn has_encoding(self) -> bool;
    fn dialect_name(self) -> &'static str;
    /// The memref of rank 0 that a ranked one is a view of.
    fn base_buffer(self) -> Type;
}

impl TypeExt for Type {
    fn element(self) -> Type {
        if !self.is_shaped() {
            return self;
        }
        // SAFETY: the type is shaped.
        unsafe { Type::from_raw(sys::mlirShapedTypeGetElementType(self.to_raw())) }
    }

    fn elem_type(self) -> Option<ElemType> {
        let text = self.element().to_string();
        let text = if text == "index" { "i64" } else { text.strip_prefix('s').unwrap_or(&text) };
        ElemType::all().find(|elem| elem.mlir() == text)
    }

    fn shape(self) -> Option<Shape> {
        let raw = self.to_raw();
        // SAFETY: each call is made only once the one before has shown that it applies.
        unsafe {
            (self.is_shaped() && sys::mlirShapedTypeHasRank(raw)).then(|| {
                let axes = 0..sys::mlirShapedTypeGetRank(raw) as isize;
                let sizes = axes.map(|axis| known(sys::mlirShapedTypeGetDimSize(raw, axis)));
                sizes.map(|size| size.map(i64::unsigned_abs)).collect()
            })
        }
    }

    fn tensor_of(self, shape: &[Option<u64>]) -> Type {
        let mut sizes = shape.iter().map(|size| size.map_or("?x".into(), |n| format!("{n}x")));
        ty(&format!("tensor<{}{self}>", sizes.join("")))
    }

    fn vector_of(self, lanes: u64) -> Type {
        Type::vector(&[lanes], self)
    }

    fn has_encoding(self) -> bool {
        // SAFETY: the type is a ranked tensor.
        self.is_ranked_tensor()
            && !unsafe { sys::mlirRankedTensorTypeGetEncoding(self.to_raw()) }.ptr.is_null()
    }

    fn dialect_name(self) -> &'static str {
        // SAFETY: a dialect's name is a constant of MLIR's.
        let name = unsafe {
            StringRef::from_raw(sys::mlirDialectGetNamespace(sys::mlirTypeGetDialect(
                self.to_raw(),
            )))
        };
        name.as_str().unwrap_or_default()
    }

    fn base_buffer(self) -> Type {
        // SAFETY: the type is a ranked memref, and a shape of rank 0 is not read.
        unsafe {
            let (element, space) =
                (self.element().to_raw(), sys::mlirMemRefTypeGetMemorySpace(self.to_raw()));
            Type::from_raw(sys::mlirMemRefTypeContiguousGet(element, 0, std::ptr::null(), space))
        }
    }

    fn bits(self) -> Option<u32> {
        let element = self.element();
        // SAFETY: each getter is called on its own kind of type.
        unsafe {
            if element.is_integer() {
                Some(sys::mlirIntegerTypeGetWidth(element.to_raw()))
            } else {
                element.is_float().then(|| sys::mlirFloatTypeGetWidth(element.to_raw()))
            }
        }
    }
}
