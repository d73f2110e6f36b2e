//! All that a compiled kernel calls: memory, threads, errors and bf16 conversions, behind a C
//! interface. It has no LLVM inside, so that it can be linked into any program.

#![allow(unsafe_code)]

mod cores;
mod error;
mod floats;
mod memory;
mod threads;

pub use error::{lowerdeck_report_error, lowerdeck_take_error};
pub use floats::narrow_to_odd;
pub use memory::{lowerdeck_alloc, lowerdeck_free};
pub use threads::{lowerdeck_parallel_for, lowerdeck_set_threads};

/// The address of each function, by the name under which compiled code asks for it.
pub fn symbols() -> [(&'static str, *const ()); 7] {
    [
        ("_mlir_memref_to_llvm_alloc", memory::_mlir_memref_to_llvm_alloc as _),
        ("_mlir_memref_to_llvm_free", memory::_mlir_memref_to_llvm_free as _),
        ("lowerdeck_parallel_for", lowerdeck_parallel_for as _),
        ("lowerdeck_report_error", lowerdeck_report_error as _),
        ("lowerdeck_take_error", lowerdeck_take_error as _),
        ("__truncsfbf2", floats::__truncsfbf2 as _),
        ("__truncdfbf2", floats::__truncdfbf2 as _),
    ]
}
