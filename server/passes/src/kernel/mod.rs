//! The passes that make a kernel of elementwise ops, for any back end.

pub mod check_integers;
pub mod free_temporaries;
pub mod fuse;
pub mod inline_math;
pub mod return_errors;
