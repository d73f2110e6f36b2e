//! The codebase browser's data.
