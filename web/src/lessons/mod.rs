//! The lessons: their list, and each lesson's page. The server has rendered and resolved it all.

mod attempt;
mod code;
mod example;
mod exercise;
mod explorer;
mod list;
mod page;
mod place;
mod progress;
mod results;
mod walk;

pub use page::LessonsPage;
