//! The server's index of names, as the search box and the codebase browser both ask it.

pub mod fetch;
pub mod kinds;
pub mod status;
