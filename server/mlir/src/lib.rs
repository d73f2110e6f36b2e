//! The safe layer over melior and MLIR's C++: all that a pass sees.
//!
//! It has typed views of types and attributes, MLIR's answers on effects and aliases, builders, and
//! handles that cannot reach a freed op.

#![allow(unsafe_code)]

mod aliases;
mod attributes;
mod bridge;
mod builder;
mod context;
mod diagnostics;
pub mod drivers;
mod effects;
mod emit;
mod erasing;
mod handles;
mod interfaces;
mod layout_maps;
mod module;
mod op;
mod pass;
mod structured;
mod symbols;
pub mod targets;
mod types;
pub mod upstream;
mod value;

pub use attributes::*;
pub use builder::{Builder, Mapping, Region};
pub use context::{AffineMap, Attribute, Location, Type, add_dialect, context, has_dialect};
pub use diagnostics::{Listener, Raised, emit_error, intercept, listen, silently, survive};
pub use effects::Effect;
pub use emit::*;
pub use handles::{Block, Module, Op, Value};
pub use interfaces::{Access, missing_resource};
pub use layout_maps::{layout_map, postfix, results_of};
pub use melior::ir::{AffineExpr, AttributeLike, TypeLike};
pub use module::Origins;
pub use op::signature_of;
pub use pass::{Failure, Options, Pass};
pub use structured::{Loop, Structured};
pub use symbols::{RENAMED, Symbols, default_entry, definitions};
pub use types::{
    MemRef, TypeExt, integer_type, layout_of, llvm_array, llvm_struct, signless, strided, ty,
};
pub use upstream::NativePass;
