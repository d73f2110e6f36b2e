//! NumPy's names for the element types.

use lowerdeck_api::{ElemType, TypeClass};

/// Without the byte order: `f4`. There is none for strings.
pub fn code(dtype: ElemType) -> Option<String> {
    let kind = match dtype.class() {
        // NumPy knows nothing of ml_dtypes' bfloat16 but its size.
        _ if dtype == ElemType::Bf16 => 'V',
        TypeClass::Bool => 'b',
        TypeClass::Signed => 'i',
        TypeClass::Unsigned => 'u',
        TypeClass::Float => 'f',
        TypeClass::Complex => 'c',
        TypeClass::Bytes => return None,
    };
    Some(format!("{kind}{}", dtype.bytes()))
}
