//! A thread's one context. It is never dropped, so what it owns needs no lifetime.

use melior::{
    Context,
    dialect::{DialectHandle, DialectRegistry},
    utility,
};

pub type AffineMap = melior::ir::AffineMap<'static>;
pub type Attribute = melior::ir::Attribute<'static>;
pub type Location = melior::ir::Location<'static>;
pub type Type = melior::ir::Type<'static>;

/// Loaded up front, so that no job pays for it. Any other dialect loads when it is first met:
/// `canonicalize` gathers the patterns of every loaded dialect each time that it runs.
const COMMON_DIALECTS: &str = "affine arith bufferization cf complex func index linalg llvm math \
                               memref scf tensor ub vector";

pub fn context() -> &'static Context {
    thread_local!(static CONTEXT: &'static Context = Box::leak(Box::new(new_context())));
    CONTEXT.with(|context| *context)
}

fn new_context() -> Context {
    let registry = DialectRegistry::new();
    utility::register_all_dialects(&registry);
    // No threads: the process forks.
    let context = Context::new_with_registry(&registry, false);
    utility::register_all_llvm_translations(&context);
    for dialect in COMMON_DIALECTS.split_whitespace() {
        context.get_or_load_dialect(dialect);
    }
    context
}

/// Makes a dialect known that is not upstream's.
pub fn add_dialect(dialect: DialectHandle) {
    dialect.register_dialect(context());
}

/// Loads it, if there is one of this name.
pub fn has_dialect(name: &str) -> bool {
    // SAFETY: the name outlives the call.
    let found = unsafe {
        mlir_sys::mlirContextGetOrLoadDialect(
            context().to_raw(),
            melior::StringRef::new(name).to_raw(),
        )
    };
    !found.ptr.is_null()
}
