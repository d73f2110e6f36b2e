//! Small controls that any page may use.

mod copy_button;
mod picker;
mod splitter;

pub use copy_button::CopyButton;
pub use picker::{Choice, Picker};
pub use splitter::{Axis, Splitter};
