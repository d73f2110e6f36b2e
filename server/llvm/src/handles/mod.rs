//! Handles to LLVM's IR, for code that rewrites it. They are good while their module lives.

mod build;
mod module;
mod types;
mod values;

pub use build::Build;
pub use llvm_sys::{
    LLVMIntPredicate as IntTest, LLVMOpcode as Opcode, LLVMRealPredicate as FloatTest,
};
pub use types::{Part, Ty};
pub use values::Val;
