//! The routes. `docs/reference/api.md` is their manual.

pub mod access;
mod agreement;
mod answer;
mod app;
mod body;
mod budget;
mod compile;
mod error;
mod examples;
mod frames;
mod graphs;
mod headers;
mod inquiries;
mod lessons;
mod links;
mod lookups;
mod metrics;
mod ods;
mod openapi;
mod page;
mod patient;
mod preview;
mod questions;
mod records;
mod router;
mod steps;
mod studies;
mod toolchains;
mod workers;

pub use app::App;
pub use budget::Budget;
pub use error::ApiError;
pub use metrics::Metrics;
pub use page::has_page;
pub use router::router;
