//! The trace viewer: a list of passes, and the chosen step's IR with all the ways to read it.
//!
//! The playground, a link and a lesson each put a [`Frame`] round it. The frame holds the trace and
//! the state, and the viewer asks it for every change.

mod candidates;
mod dialects;
mod explanation;
mod export;
mod find;
mod frame;
mod graph;
mod handle;
mod inquiry;
mod ir;
pub mod keys;
mod lights;
mod listings;
mod pass_list;
mod pass_rows;
mod registry;
mod step_pane;
mod switch;
mod trail_bar;
mod trails;

pub use export::archive;
pub use frame::{Frame, Today};
pub use handle::Viewer;
pub use inquiry::Answer;
pub use listings::load as load_listing;
pub use pass_list::PassList;
pub use registry::pass_page;
pub use step_pane::StepPane;
pub use switch::{Switch, switch};
