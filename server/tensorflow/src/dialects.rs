//! Safe calls into the C++ that is generated from our TableGen.

#![allow(unsafe_code)]

use lowerdeck_mlir::{Attribute, Op, add_dialect, context};
use melior::dialect::DialectHandle;
use mlir_sys::{MlirAttribute, MlirDialectHandle, MlirOperation};

unsafe extern "C" {
    safe fn mlirGetDialectHandle__tf__() -> MlirDialectHandle;
    safe fn mlirGetDialectHandle__tfg__() -> MlirDialectHandle;
    safe fn mlirGetDialectHandle__mhlo__() -> MlirDialectHandle;
    safe fn mlirGetDialectHandle__chlo__() -> MlirDialectHandle;
    fn lowerdeckDerivedAttributes(op: MlirOperation) -> MlirAttribute;
}

/// Makes them known to this thread's context.
pub fn add_dialects() {
    for handle in [
        mlirGetDialectHandle__tf__(),
        mlirGetDialectHandle__tfg__(),
        mlirGetDialectHandle__mhlo__(),
        mlirGetDialectHandle__chlo__(),
    ] {
        // SAFETY: the handle points to static data of our C++.
        add_dialect(unsafe { DialectHandle::from_raw(handle) });
    }
    context().get_or_load_dialect("tf");
}

/// The dictionary of what a verified op derives from its types.
pub fn derived(op: Op) -> Attribute {
    // SAFETY: the op is live, and the context owns the dictionary.
    unsafe { Attribute::from_raw(lowerdeckDerivedAttributes(op.raw())) }
}
