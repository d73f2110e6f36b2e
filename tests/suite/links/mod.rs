//! Shared links and their stores.
