//! Reading and making types.

use crate::{Attribute, Type, context};
use itertools::Itertools;
use lowerdeck_api::{ElemType, TypeClass};
use lowerdeck_runtime::Layout;
use melior::{
    StringRef,
    dialect::llvm,
    ir::{AttributeLike, TypeLike, r#type::IntegerType},
};
use mlir_sys as sys;

/// Sizes, each `None` where it is dynamic.
pub type Shape = Vec<Option<u64>>;

/// A type from a fixed text of our own.
pub fn ty(text: &str) -> Type {
    Type::parse(context(), text).unwrap_or_else(|| panic!("`{text}` is no type"))
}

pub fn integer_type(bits: u32) -> Type {
    IntegerType::new(context(), bits).into()
}

pub fn llvm_array(element: Type, length: u32) -> Type {
    llvm::r#type::array(element, length)
}

pub fn llvm_struct(fields: &[Type]) -> Type {
    llvm::r#type::r#struct(context(), fields, false)
}

/// The type that `arith` computes with: it knows no unsigned ones.
pub fn signless(elem: ElemType) -> Type {
    match elem.class() {
        TypeClass::Unsigned => integer_type(8 * elem.bytes() as u32),
        _ => ty(elem.mlir()),
    }
}

pub(super) fn known(size: i64) -> Option<i64> {
    // SAFETY: a comparison of integers.
    (!unsafe { sys::mlirShapedTypeIsDynamicSize(size) }).then_some(size)
}

/// The reverse of [`known`].
pub(super) fn or_dynamic(number: Option<i64>) -> i64 {
    // SAFETY: a constant.
    number.unwrap_or_else(|| unsafe { sys::mlirShapedTypeGetDynamicSize() })
}

fn raw_sizes(shape: &[Option<u64>]) -> Vec<i64> {
    shape.iter().map(|size| or_dynamic(size.map(|size| size as i64))).collect()
}

fn or_null(attribute: Option<Attribute>) -> sys::MlirAttribute {
    attribute.map_or(sys::MlirAttribute { ptr: std::ptr::null() }, |it| it.to_raw())
}

/// A ranked memref's type in its parts, to read or to make another from.
#[derive(Clone)]
pub struct MemRef {
    pub element: Type,
    pub shape: Shape,
    /// `None` for the identity: row-major, with no gaps and no offset.
    pub layout: Option<Attribute>,
    pub space: Option<Attribute>,
}

impl MemRef {
    pub fn of(memref: Type) -> Option<Self> {
        let raw = memref.is_mem_ref().then(|| memref.to_raw())?;
        // SAFETY: the type is a ranked memref, which always has a layout.
        let layout = unsafe {
            (!sys::mlirAffineMapIsIdentity(sys::mlirMemRefTypeGetAffineMap(raw)))
                .then(|| Attribute::from_raw(sys::mlirMemRefTypeGetLayout(raw)))
        };
        let (element, shape, space) = (memref.element(), memref.shape()?, memref.memory_space());
        Some(Self { element, shape, layout, space })
    }

    pub fn to_type(&self) -> Type {
        let (element, sizes) = (self.element.to_raw(), raw_sizes(&self.shape));
        let [layout, space] = [self.layout, self.space].map(or_null);
        let rank = sizes.len() as isize;
        // SAFETY: the sizes outlive the call, and a null attribute stands for the default.
        unsafe {
            Type::from_raw(sys::mlirMemRefTypeGet(element, rank, sizes.as_ptr(), layout, space))
        }
    }
}

/// `strided<[...], offset: ...>`, for [`MemRef::layout`].
pub fn strided(layout: &Layout) -> Attribute {
    let strides = layout.strides.iter().map(|&stride| or_dynamic(stride)).collect_vec();
    let (context, offset) = (context().to_raw(), or_dynamic(layout.offset));
    let rank = strides.len() as isize;
    // SAFETY: the strides outlive the call.
    unsafe {
        Attribute::from_raw(sys::mlirStridedLayoutAttrGet(context, offset, rank, strides.as_ptr()))
    }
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
    fn unranked_tensor_of(self) -> Type;
    /// With the identity layout, in the default memory.
    fn memref_of(self, shape: &[Option<u64>]) -> Type;
    /// The same shape, layout and memory with another element; for a scalar, that element.
    fn with_element(self, element: Type) -> Type;
    /// A memref, ranked or not.
    fn is_buffer(self) -> bool;
    /// An integer, an index, a float or a complex number.
    fn is_number(self) -> bool;
    /// A vector whose length is a multiple that only the machine knows.
    fn is_scalable(self) -> bool;
    /// The type of a complex number's two parts.
    fn complex_part(self) -> Option<Type>;
    /// `None` for the default memory, and for what is no memref.
    fn memory_space(self) -> Option<Attribute>;
    fn vector_of(self, lanes: u64) -> Type;
    /// The width of an integer or a float element.
    fn bits(self) -> Option<u32>;
    /// Whether [`Self::element`] is an integer such as `ui8`.
    fn is_unsigned(self) -> bool;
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
        let element = self.element();
        let real = element.complex_part().unwrap_or(element);
        let floats = [
            (real.is_f16(), ElemType::F16),
            (real.is_bf16(), ElemType::Bf16),
            (real.is_f32(), ElemType::F32),
            (real.is_f64(), ElemType::F64),
        ];
        let float = floats.into_iter().find_map(|(is, elem)| is.then_some(elem));
        if real != element {
            return ElemType::all()
                .find(|elem| elem.class() == TypeClass::Complex && Some(elem.real()) == float);
        }
        let Ok(integer) = IntegerType::try_from(element) else {
            return float.or(element.is_index().then_some(ElemType::I64));
        };
        let (class, bits) = match (integer.is_unsigned(), integer.width() as usize) {
            (false, 1) => return Some(ElemType::I1),
            (false, bits) => (TypeClass::Signed, bits),
            (true, bits) => (TypeClass::Unsigned, bits),
        };
        ElemType::all().find(|elem| elem.class() == class && 8 * elem.bytes() == bits)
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
        ranked_tensor(self, shape, or_null(None))
    }

    fn unranked_tensor_of(self) -> Type {
        // SAFETY: the context owns both types.
        unsafe { Type::from_raw(sys::mlirUnrankedTensorTypeGet(self.to_raw())) }
    }

    fn memref_of(self, shape: &[Option<u64>]) -> Type {
        MemRef { element: self, shape: shape.to_vec(), layout: None, space: None }.to_type()
    }

    fn with_element(self, element: Type) -> Type {
        if let Some(memref) = MemRef::of(self) {
            return MemRef { element, ..memref }.to_type();
        }
        let (raw, new) = (self.to_raw(), element.to_raw());
        // SAFETY: each getter is called on its own kind of type, and the lists outlive the calls.
        unsafe {
            match self.shape() {
                Some(shape) if self.is_vector() => {
                    let (sizes, rank) = (raw_sizes(&shape), shape.len() as isize);
                    let scales = (0..rank).map(|axis| sys::mlirVectorTypeIsDimScalable(raw, axis));
                    let scales = scales.collect_vec();
                    let (sizes, scales) = (sizes.as_ptr(), scales.as_ptr());
                    Type::from_raw(sys::mlirVectorTypeGetScalable(rank, sizes, scales, new))
                }
                Some(shape) if self.is_tensor() => {
                    ranked_tensor(element, &shape, sys::mlirRankedTensorTypeGetEncoding(raw))
                }
                _ if self.is_tensor() => element.unranked_tensor_of(),
                _ if self.is_buffer() => Type::from_raw(sys::mlirUnrankedMemRefTypeGet(
                    new,
                    or_null(self.memory_space()),
                )),
                _ => element,
            }
        }
    }

    fn is_buffer(self) -> bool {
        self.is_mem_ref() || self.is_unranked_mem_ref()
    }

    fn is_number(self) -> bool {
        self.is_integer() || self.is_index() || self.is_float() || self.is_complex()
    }

    fn is_scalable(self) -> bool {
        // SAFETY: the type is a vector.
        self.is_vector() && unsafe { sys::mlirVectorTypeIsScalable(self.to_raw()) }
    }

    fn complex_part(self) -> Option<Type> {
        // SAFETY: the type is complex.
        self.is_complex()
            .then(|| unsafe { Type::from_raw(sys::mlirComplexTypeGetElementType(self.to_raw())) })
    }

    fn memory_space(self) -> Option<Attribute> {
        let raw = self.is_buffer().then(|| self.to_raw())?;
        // SAFETY: each getter is called on its own kind of memref.
        unsafe {
            Attribute::from_option_raw(match self.is_mem_ref() {
                true => sys::mlirMemRefTypeGetMemorySpace(raw),
                false => sys::mlirUnrankedMemrefGetMemorySpace(raw),
            })
        }
    }

    fn vector_of(self, lanes: u64) -> Type {
        Type::vector(&[lanes], self)
    }

    fn is_unsigned(self) -> bool {
        IntegerType::try_from(self.element()).is_ok_and(|integer| integer.is_unsigned())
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
        let (element, space) = (self.element(), self.memory_space());
        MemRef { element, shape: Vec::new(), layout: None, space }.to_type()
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

fn ranked_tensor(element: Type, shape: &[Option<u64>], encoding: sys::MlirAttribute) -> Type {
    let (sizes, element) = (raw_sizes(shape), element.to_raw());
    let rank = sizes.len() as isize;
    // SAFETY: the sizes outlive the call, and a null encoding stands for none.
    unsafe { Type::from_raw(sys::mlirRankedTensorTypeGet(rank, sizes.as_ptr(), element, encoding)) }
}
