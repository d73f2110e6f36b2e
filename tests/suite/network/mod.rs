//! A server on a network: who may ask, how much, and how it stops.

mod access;
mod bodies;
mod busy;
pub mod operating;
mod proxy;

const COMPILE: &str = "/api/v1/compile";

/// The least that there is to compile.
const EMPTY: &str = r#"{"source": "", "until": "source"}"#;
