//! The element types of tensors and templates.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub enum ElemType {
    I1,
    I8,
    I16,
    I32,
    I64,
    Ui8,
    Ui16,
    Ui32,
    Ui64,
    F16,
    Bf16,
    F32,
    F64,
    C64,
    C128,
    String,
    Variant,
    F8E3M4,
    F8E4M3,
    F8E4M3Fn,
    F8E4M3Fnuz,
    F8E4M3B11Fnuz,
    F8E5M2,
    F8E5M2Fnuz,
    F8E8M0Fnu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeClass {
    Bool,
    Signed,
    Unsigned,
    Float,
    Complex,
    /// Strings and variants. Compiled code holds a handle to each.
    Bytes,
}

struct Row {
    elem: ElemType,
    name: &'static str,
    mlir: &'static str,
    numpy: &'static str,
    class: TypeClass,
    bytes: usize,
}

const ROWS: [Row; 25] = {
    use {ElemType::*, TypeClass::*};
    const fn row(elem: ElemType, names: [&'static str; 3], class: TypeClass, bytes: usize) -> Row {
        Row { elem, name: names[0], mlir: names[1], numpy: names[2], class, bytes }
    }
    [
        row(I1, ["i1", "i1", "bool"], Bool, 1),
        row(I8, ["i8", "i8", "int8"], Signed, 1),
        row(I16, ["i16", "i16", "int16"], Signed, 2),
        row(I32, ["i32", "i32", "int32"], Signed, 4),
        row(I64, ["i64", "i64", "int64"], Signed, 8),
        row(Ui8, ["ui8", "ui8", "uint8"], Unsigned, 1),
        row(Ui16, ["ui16", "ui16", "uint16"], Unsigned, 2),
        row(Ui32, ["ui32", "ui32", "uint32"], Unsigned, 4),
        row(Ui64, ["ui64", "ui64", "uint64"], Unsigned, 8),
        row(F16, ["f16", "f16", "float16"], Float, 2),
        row(Bf16, ["bf16", "bf16", "bfloat16"], Float, 2),
        row(F32, ["f32", "f32", "float32"], Float, 4),
        row(F64, ["f64", "f64", "float64"], Float, 8),
        row(C64, ["c64", "complex<f32>", "complex64"], Complex, 8),
        row(C128, ["c128", "complex<f64>", "complex128"], Complex, 16),
        row(String, ["string", "!tf_type.string", "bytes"], Bytes, 8),
        row(Variant, ["variant", "!tf_type.variant", "variant"], Bytes, 8),
        row(F8E3M4, ["f8e3m4", "f8E3M4", "float8_e3m4"], Float, 1),
        row(F8E4M3, ["f8e4m3", "f8E4M3", "float8_e4m3"], Float, 1),
        row(F8E4M3Fn, ["f8e4m3fn", "f8E4M3FN", "float8_e4m3fn"], Float, 1),
        row(F8E4M3Fnuz, ["f8e4m3fnuz", "f8E4M3FNUZ", "float8_e4m3fnuz"], Float, 1),
        row(F8E4M3B11Fnuz, ["f8e4m3b11fnuz", "f8E4M3B11FNUZ", "float8_e4m3b11fnuz"], Float, 1),
        row(F8E5M2, ["f8e5m2", "f8E5M2", "float8_e5m2"], Float, 1),
        row(F8E5M2Fnuz, ["f8e5m2fnuz", "f8E5M2FNUZ", "float8_e5m2fnuz"], Float, 1),
        row(F8E8M0Fnu, ["f8e8m0fnu", "f8E8M0FNU", "float8_e8m0fnu"], Float, 1),
    ]
};

impl ElemType {
    /// The types that kernels compute with: all but strings, variants and floats of 8 bits.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::with_bytes().filter(|elem| !elem.is_bytes() && !elem.is_small_float())
    }

    pub fn is_small_float(self) -> bool {
        self.class() == TypeClass::Float && self.bytes() == 1
    }

    /// NumPy has no such type by itself, so files have it as `f32`, which holds it exactly.
    pub fn is_widened_in_files(self) -> bool {
        self == Self::Bf16 || self.is_small_float()
    }

    /// Every type that a tensor may have.
    pub fn with_bytes() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.elem)
    }

    pub fn is_bytes(self) -> bool {
        self.class() == TypeClass::Bytes
    }

    #[inline]
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The short name, as in requests and kernel names: `c64`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The type as MLIR spells it: `complex<f32>`.
    pub fn mlir(self) -> &'static str {
        self.row().mlir
    }

    pub fn class(self) -> TypeClass {
        self.row().class
    }

    /// The size of one element in memory.
    #[inline]
    pub fn bytes(self) -> usize {
        self.row().bytes
    }

    /// The type of each part of a complex number; any other type is its own.
    pub fn real(self) -> Self {
        match self {
            Self::C64 => Self::F32,
            Self::C128 => Self::F64,
            other => other,
        }
    }

    /// The least and the greatest value of an integer or boolean type.
    pub fn int_range(self) -> Option<(i128, i128)> {
        let bits = 8 * self.bytes();
        match self.class() {
            TypeClass::Bool => Some((0, 1)),
            TypeClass::Signed => Some((-(1 << (bits - 1)), (1 << (bits - 1)) - 1)),
            TypeClass::Unsigned => Some((0, (1 << bits) - 1)),
            TypeClass::Float | TypeClass::Complex | TypeClass::Bytes => None,
        }
    }
}

impl FromStr for ElemType {
    type Err = String;

    /// Takes the short name, MLIR's or NumPy's, in any letter case.
    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim();
        let row = ROWS.iter().find(|row| {
            [row.name, row.mlir, row.numpy].iter().any(|it| it.eq_ignore_ascii_case(name))
        });
        row.map(|row| row.elem).ok_or_else(|| {
            let names: Vec<_> = Self::with_bytes().map(Self::name).collect();
            format!("`{text}` is not an element type. The types are {}", names.join(", "))
        })
    }
}

impl TryFrom<String> for ElemType {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<ElemType> for &'static str {
    fn from(elem: ElemType) -> Self {
        elem.name()
    }
}

impl fmt::Display for ElemType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_reads_back() {
        for elem in ElemType::with_bytes() {
            assert_eq!(elem.name().to_uppercase().parse(), Ok(elem));
            assert_eq!(elem.mlir().parse(), Ok(elem));
        }
        assert_eq!(" Float32 ".parse(), Ok(ElemType::F32));
        assert!("f33".parse::<ElemType>().unwrap_err().contains("bf16, f32"));
    }
}
