//! The lessons: the built-in ones and a teacher's own. `docs/reference/lessons.md` is their manual.
//!
//! Reading a lesson compiles nothing. Its examples and answers are run by a [`Host`].

#![forbid(unsafe_code)]

mod course;
mod exercise;
mod fault;
mod file;
mod host;
mod markdown;
mod missing;
mod objection;
mod program;
mod reader;
mod rule;
mod settings;
mod tour;

pub use course::{Lessons, LoadError};
pub use exercise::{CheckError, Exercise, Failure};
pub use fault::{Cause, Fault};
pub use file::LessonFile;
pub use host::Host;
pub use tour::Example;
