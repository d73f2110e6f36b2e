//! The page of the machines that run this server's jobs.

mod page;
mod table;

pub use page::WorkersPage;
