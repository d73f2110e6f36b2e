//! NumPy's `.npy` and `.npz` files, as inputs and outputs.

mod code;
mod header;
mod read;
mod write;

pub use read::{is_file_name, read};
pub use write::write_all;
