//! The commands. `docs/cli.md` is their manual.

mod access;
mod c_header;
mod client;
mod command;
mod doctor;
mod environment;
mod expect;
mod fetch;
mod figures;
mod generate;
mod index;
mod limits;
mod links;
mod local;
mod manual;
mod nats;
mod npy;
mod profile;
mod progress;
mod replay;
mod report;
mod request;
mod rewrites;
mod run;
mod serve;
mod service;
mod share;
mod source;
mod static_library;
mod storage;
mod studies;
mod terminal;
mod toolchains;
mod user_folders;
mod worker;

pub use command::Command;
