//! A line on standard error that says how far a command is, if a person is watching.

use std::io::{self, IsTerminal, Write};

const BAR: usize = 24;
/// So that the line fits a terminal, and can be taken back.
const MAX_LABEL: usize = 36;

/// The line goes when this is dropped.
pub struct Progress {
    total: usize,
}

impl Progress {
    pub fn of(total: usize) -> Self {
        Self { total }
    }

    pub fn show(&self, done: usize, label: &str) {
        Self::show_once(done, self.total, label);
    }

    /// For work whose total changes. The line stays until some [`Self::clear`].
    pub fn show_once(done: usize, total: usize, label: &str) {
        let full = (BAR * done / total.max(1)).min(BAR);
        let bar = "█".repeat(full) + &"░".repeat(BAR - full);
        replace_line(&format!("{bar} {done}/{total} {label:.MAX_LABEL$}"));
    }

    /// Makes way for a message, until the next [`Self::show`].
    pub fn clear(&self) {
        replace_line("");
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

fn replace_line(text: &str) {
    let is_dumb = std::env::var_os("TERM").is_none_or(|name| name == "dumb");
    if io::stderr().is_terminal() && !is_dumb {
        // A terminal that has gone is no reason to stop the work.
        let _ = write!(io::stderr(), "\r\x1b[K{text}");
    }
}
