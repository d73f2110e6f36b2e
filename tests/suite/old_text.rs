//! Older syntax.
