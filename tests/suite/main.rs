//! Tests of the built binary, through its HTTP API and its command line.

mod api;
mod auto;
mod cli;
mod corpus;
mod generate;
mod goldens;
mod passes;
mod pipelines;
mod running;
mod sandbox;
mod server;
mod sources;
mod templates;
mod ulp;
