//! Small controls that any page may use.

mod chart;
mod copy_button;
mod picker;
mod splitter;

pub use chart::{Chart, ChartAxis, ChartSpec, Marks, Series};
pub use copy_button::CopyButton;
pub use picker::{Choice, Picker};
pub use splitter::{Axis, Splitter};
