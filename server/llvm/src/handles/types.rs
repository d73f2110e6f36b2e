//! Types, and where their parts lie in memory.

use llvm_sys::{LLVMTypeKind::*, core::*, prelude::*, target::*};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ty(pub(super) LLVMTypeRef);

/// A scalar or a vector inside a value of any type.
pub struct Part {
    /// The indices that lead to it.
    pub path: Vec<u32>,
    pub ty: Ty,
    /// In bytes.
    pub offset: u64,
}

impl Ty {
    fn kind(self) -> llvm_sys::LLVMTypeKind {
        // SAFETY: the type is live.
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == LLVMPointerTypeKind
    }

    pub fn is_integer(self) -> bool {
        self.kind() == LLVMIntegerTypeKind
    }

    pub fn is_scalable(self) -> bool {
        self.kind() == LLVMScalableVectorTypeKind
    }

    /// False for `void`, labels, tokens and the like.
    pub fn is_sized(self) -> bool {
        // SAFETY: the type is live.
        unsafe { LLVMTypeIsSized(self.0) != 0 }
    }

    /// `None` unless it is a vector.
    pub fn lanes(self) -> Option<u32> {
        // SAFETY: only a vector is asked.
        (self.kind() == LLVMVectorTypeKind).then(|| unsafe { LLVMGetVectorSize(self.0) })
    }

    /// The element of a vector; any other type is its own.
    pub fn scalar(self) -> Self {
        // SAFETY: only a vector is asked.
        self.lanes().map_or(self, |_| Self(unsafe { LLVMGetElementType(self.0) }))
    }

    /// A vector of this scalar, or with `None` the scalar.
    pub fn with_lanes(self, lanes: Option<u32>) -> Self {
        // SAFETY: the type is live.
        lanes.map_or(self, |lanes| Self(unsafe { LLVMVectorType(self.0, lanes) }))
    }

    /// The fields of a struct, or the elements of an array.
    pub fn members(self) -> Option<Vec<Self>> {
        // SAFETY: each kind is asked for what it has.
        unsafe {
            match self.kind() {
                LLVMArrayTypeKind => {
                    let count = LLVMGetArrayLength2(self.0) as usize;
                    Some(vec![Self(LLVMGetElementType(self.0)); count])
                }
                LLVMStructTypeKind => {
                    let fields = 0..LLVMCountStructElementTypes(self.0);
                    Some(fields.map(|at| Self(LLVMStructGetTypeAtIndex(self.0, at))).collect())
                }
                _ => None,
            }
        }
    }

    /// The same struct or array, with other members. Any other type goes through `change` itself.
    pub fn map_parts(self, change: &impl Fn(Self) -> Self) -> Self {
        // SAFETY: each kind is asked for what it has, and the list of fields is copied.
        unsafe {
            if self.kind() == LLVMArrayTypeKind {
                let element = Self(LLVMGetElementType(self.0)).map_parts(change);
                return Self(LLVMArrayType2(element.0, LLVMGetArrayLength2(self.0)));
            }
            let Some(fields) = self.members() else { return change(self) };
            let mut fields: Vec<_> = fields.iter().map(|it| it.map_parts(change).0).collect();
            let context = LLVMGetTypeContext(self.0);
            Self(LLVMStructTypeInContext(context, fields.as_mut_ptr(), fields.len() as u32, 0))
        }
    }

    pub fn holds_pointers(self) -> bool {
        match self.members() {
            Some(mut members) => {
                members.dedup();
                members.into_iter().any(Self::holds_pointers)
            }
            None => self.scalar().is_pointer(),
        }
    }

    pub(super) fn parts(self, layout: LLVMTargetDataRef) -> Vec<Part> {
        let Some(members) = self.members() else {
            return vec![Part { path: Vec::new(), ty: self, offset: 0 }];
        };
        let parts = members.into_iter().zip(0..).flat_map(|(member, index)| {
            // SAFETY: the layout is live, and the struct has a field of this index.
            let start = unsafe {
                match self.kind() {
                    LLVMStructTypeKind => LLVMOffsetOfElement(layout, self.0, index),
                    _ => u64::from(index) * LLVMABISizeOfType(layout, member.0),
                }
            };
            member.parts(layout).into_iter().map(move |Part { path, ty, offset }| Part {
                path: [&[index], &path[..]].concat(),
                ty,
                offset: start + offset,
            })
        });
        parts.collect()
    }
}
