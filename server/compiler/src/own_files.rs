//! Our own definitions and the headers generated from them, for the codebase browser.
