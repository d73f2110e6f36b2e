//! The types of values. The generator knows every size, and hides some from the compiler.

use crate::number::Elem;
use itertools::Itertools;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Scalar,
    Vector,
    Tensor,
    MemRef,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dim {
    pub size: usize,
    pub is_static: bool,
}

/// What a memref's type says of its strides. `None` is `?`.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub strides: Vec<Option<usize>>,
    pub offset: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub form: Form,
    pub elem: Elem,
    pub dims: Vec<Dim>,
    /// `None` is the identity.
    pub layout: Option<Layout>,
}

impl Dim {
    pub fn fixed(size: usize) -> Self {
        Self { size, is_static: true }
    }

    pub fn known(self) -> Option<usize> {
        self.is_static.then_some(self.size)
    }
}

impl Type {
    pub fn new(form: Form, elem: Elem, dims: Vec<Dim>) -> Self {
        Self { form, elem, dims, layout: None }
    }

    pub fn fixed(form: Form, elem: Elem, shape: &[usize]) -> Self {
        Self::new(form, elem, shape.iter().copied().map(Dim::fixed).collect())
    }

    pub fn scalar(elem: Elem) -> Self {
        Self::fixed(Form::Scalar, elem, &[])
    }

    pub fn vector(elem: Elem, shape: &[usize]) -> Self {
        Self::fixed(Form::Vector, elem, shape)
    }

    pub fn of(&self, elem: Elem) -> Self {
        Self { elem, ..self.clone() }
    }

    pub fn rank(&self) -> usize {
        self.dims.len()
    }

    pub fn shape(&self) -> Vec<usize> {
        self.dims.iter().map(|dim| dim.size).collect()
    }

    pub fn count(&self) -> usize {
        self.dims.iter().map(|dim| dim.size).product()
    }

    pub fn is_static(&self) -> bool {
        self.dims.iter().all(|dim| dim.is_static)
    }

    /// Whether it is a tensor or a memref.
    pub fn is_stored(&self) -> bool {
        matches!(self.form, Form::Tensor | Form::MemRef)
    }

    pub fn strided(&self) -> Layout {
        self.layout.clone().unwrap_or_else(|| {
            // MLIR counts the strides outside an empty axis as dynamic.
            let inside = |axis: usize| {
                self.dims[axis + 1..].iter().map(|dim| dim.known().filter(|&n| n > 0)).product()
            };
            Layout { strides: (0..self.rank()).map(inside).collect(), offset: Some(0) }
        })
    }
}

pub fn or_unknown(number: Option<usize>) -> String {
    number.map_or("?".into(), |number| number.to_string())
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = match self.form {
            Form::Scalar => return self.elem.fmt(f),
            Form::Vector => "vector",
            Form::Tensor => "tensor",
            Form::MemRef => "memref",
        };
        let dims = self.dims.iter().map(|dim| or_unknown(dim.known()) + "x").join("");
        write!(f, "{name}<{dims}{}", self.elem)?;
        if let Some(Layout { strides, offset }) = &self.layout {
            let strides = strides.iter().copied().map(or_unknown).join(", ");
            write!(f, ", strided<[{strides}], offset: {}>", or_unknown(*offset))?;
        }
        write!(f, ">")
    }
}
