//! Loads a compiled program into this process and calls it with tensors.
//!
//! That runs the user's machine code, so everything here but the types belongs in a job process.

mod abi;
mod buffer;
mod call;
pub mod checks;
mod copying;
mod descriptor;
mod fault;
mod flops;
pub mod gpu;
mod inputs;
mod jit;
mod layout;
mod outputs;
pub mod packing;
mod pages;
mod placement;
mod program;
mod sampling;
mod side;
mod symbols;
mod work;

pub use buffer::encode;
pub use call::{Call, summarize};
pub use fault::{Fault, on_fault};
pub use flops::{Flops, Formula, Symbol};
pub use inputs::{input_numbers, input_shape};
pub use jit::{imports, missing_symbols, offsets_of};
pub use layout::{Layout, LayoutMap, Term};
pub use outputs::Results;
pub use pages::HugePages;
pub use program::{
    BAD_RANK, BAD_SHAPES, CONSTRUCTORS, Callable, DESTRUCTORS, LlvmFunction, Program, Slot,
};
pub use symbols::{is_provided, load_libraries, successor};
pub use work::work_of;
