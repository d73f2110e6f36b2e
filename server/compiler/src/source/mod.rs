//! From the submitted text to a verified module.

mod explain;
mod parse;
mod text;

pub use parse::parse;
pub use text::{Placeholders, Source, count_parts, expand};
