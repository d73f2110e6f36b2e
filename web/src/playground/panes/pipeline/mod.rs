//! The choice of passes: automatic, from the source's `RUN:` line, or written out.

mod editor;
mod options;
mod picker;
mod search;
mod text;

pub use editor::PassEditor;
pub use picker::PipelinePicker;
pub use text::PipelineText;
