//! What the codebase browser's routes answer.
