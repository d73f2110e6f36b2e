//! `lowerdeck plot`, `speed` and `sweep`

mod chart;
mod figures;
mod flags;
mod plot;
mod speed;
mod sweep;

pub use plot::PlotCommand;
pub use speed::SpeedCommand;
pub use sweep::SweepCommand;
