//! Searches the sizes of a transform script for the quickest that gives the same answer.

mod pipelines;
mod search;
mod tuner;

pub use tuner::Tuner;
