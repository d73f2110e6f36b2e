//! `auto` and `plain`: they choose each pass from the ops that are present at that point.

mod choice;
mod detours;
mod ranks;
mod rules;
mod search;

pub use choice::Planner;
pub use ranks::{passes_for, rank, rank_of};
pub use rules::CLEAN_UP;
pub use search::{descend, search};
