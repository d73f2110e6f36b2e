//! The commands of the studies.

mod chart;
mod flags;
mod plot;
mod roofline;
mod speed;
mod sweep;
mod tune;

pub use plot::PlotCommand;
pub use roofline::RooflineCommand;
pub use speed::SpeedCommand;
pub use sweep::SweepCommand;
pub use tune::TuneCommand;
