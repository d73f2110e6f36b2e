//! The codebase browser.
