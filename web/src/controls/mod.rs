//! Small controls that any page may use.

mod chart;
mod code_editor;
mod copy_button;
mod diff_view;
mod excerpt;
mod gpu;
mod graph;
mod ir_view;
mod notice;
mod picker;
mod remarks;
mod review;
mod scrolling;
mod splitter;

pub use chart::Chart;
pub use code_editor::CodeEditor;
pub use copy_button::CopyButton;
pub use diff_view::{DiffSize, TextDiff, diff};
pub use excerpt::{Excerpt, excerpt};
pub use gpu::{KernelTable, LaunchMap};
pub use graph::Graph;
pub use ir_view::{Chosen, IrView, Light, Lights, Shown};
pub use notice::Notice;
pub use picker::{Choice, Picker};
pub use remarks::{fault, hint, retry, sentence, unloaded, with_code};
pub use review::Review;
pub use scrolling::bring_into_view;
pub use splitter::{Axis, Splitter};
