//! Shared links.
