//! Tests of the built binary, through its HTTP API and its command line.

mod api;
mod assistant;
mod auto;
mod browser;
mod cli;
mod corpus;
mod generate;
mod goldens;
mod inquiries;
mod limits;
mod links;
mod logs;
mod network;
mod old_text;
mod passes;
mod pipelines;
mod properties;
mod provenance;
mod running;
mod sandbox;
mod server;
mod sources;
mod templates;
mod ulp;
