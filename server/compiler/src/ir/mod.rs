//! Handles to the IR, for passes to read, build and rewrite it.
//!
//! A process has one context, which is never dropped, so handles carry no lifetime. As in MLIR's
//! C++, a pass must not use the handle of an op that it has erased.

#![allow(unsafe_code)]

mod aliases;
mod attributes;
mod builder;
mod effects;
mod interfaces;
mod layout_maps;
mod op;
mod structured;
mod types;

pub use aliases::BufferExt;
pub use attributes::*;
pub use builder::{Builder, Mapping};
pub use effects::Effect;
pub use interfaces::{Access, missing_resource};
pub use layout_maps::{layout_map, postfix, results_of};
pub use melior::ir::{Region, ValueLike};
pub use op::{Block, Op, ValueExt, ValueKey};
pub use structured::{Loop, Structured};
pub use types::{MemRef, TypeExt, integer_type, layout_of, signless, strided, ty};

use melior::{
    Context,
    dialect::{DialectHandle, DialectRegistry},
    utility,
};

pub type AffineMap = melior::ir::AffineMap<'static>;
pub type Attribute = melior::ir::Attribute<'static>;
pub type Location = melior::ir::Location<'static>;
pub type Module = melior::ir::Module<'static>;
pub type Type = melior::ir::Type<'static>;
pub type Value = melior::ir::Value<'static, 'static>;

/// Loaded up front, so that no job pays for it. Any other dialect loads when it is first met:
/// `canonicalize` gathers the patterns of every loaded dialect each time that it runs.
const COMMON_DIALECTS: &str = "affine arith bufferization cf complex func index linalg llvm math \
                               memref scf tensor tf ub vector";

unsafe extern "C" {
    safe fn mlirGetDialectHandle__tf__() -> mlir_sys::MlirDialectHandle;
    safe fn mlirGetDialectHandle__tfg__() -> mlir_sys::MlirDialectHandle;
}

pub fn context() -> &'static Context {
    thread_local!(static CONTEXT: &'static Context = Box::leak(Box::new(new_context())));
    CONTEXT.with(|context| *context)
}

fn new_context() -> Context {
    let registry = DialectRegistry::new();
    utility::register_all_dialects(&registry);
    for handle in [mlirGetDialectHandle__tf__(), mlirGetDialectHandle__tfg__()] {
        // SAFETY: the handle points to static data of our C++.
        unsafe { DialectHandle::from_raw(handle) }.insert_dialect(&registry);
    }
    // No threads: the process forks.
    let context = Context::new_with_registry(&registry, false);
    utility::register_all_llvm_translations(&context);
    for dialect in COMMON_DIALECTS.split_whitespace() {
        context.get_or_load_dialect(dialect);
    }
    context
}

/// A location that MLIR lent to a callback, to keep.
pub fn keep(location: melior::ir::Location<'_>) -> Location {
    // SAFETY: the context owns every location, and is never dropped.
    unsafe { Location::from_raw(location.to_raw()) }
}

/// Raises an error as MLIR's own passes do.
pub fn emit_error(location: Location, message: &str) {
    let message = std::ffi::CString::new(message.replace('\0', "")).unwrap_or_default();
    // SAFETY: the text outlives the call.
    unsafe { mlir_sys::mlirEmitError(location.to_raw(), message.as_ptr()) }
}
