//! What a job for a GPU needs beyond one for a CPU: NVIDIA's toolkit, and a card.

mod occupancy;
mod probe;
mod profile;
mod ptxas;
mod report;
mod toolkit;

pub use lowerdeck_runtime::gpu::cuda::Card;
pub use occupancy::add_occupancy;
pub use probe::card;
pub(crate) use profile::open_card;
pub(crate) use ptxas::assemble;
pub use report::no_card;
pub(crate) use report::{is_sound, label};
pub use toolkit::{HOW_TO_INSTALL, libdevice, ptxas};
pub(crate) use toolkit::{Variables, choice_of_card, environment};
