//! Small controls that any page may use.

mod chart;
mod copy_button;
mod diff_view;
mod graph;
mod ir_view;
mod picker;
mod splitter;

pub use chart::{Chart, ChartAxis, ChartSpec, Marks, Series};
pub use copy_button::CopyButton;
pub use diff_view::{DiffSize, TextDiff, diff};
pub use graph::Graph;
pub use ir_view::{Chosen, IrView, Light, Lights, Shown};
pub use picker::{Choice, Picker};
pub use splitter::{Axis, Splitter};
