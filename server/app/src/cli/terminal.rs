//! Keeps other people's text from steering a terminal.

use crate::marks::steers;
use std::io::{self, IsTerminal, Write};

/// With whatever could steer a terminal spelled out, as `\u{1b}`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if steers(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// Takes text in whole characters. A terminal gets it [`printable`], and a file or a pipe as it is.
pub struct Guarded<W> {
    out: W,
    is_terminal: bool,
}

pub fn guarded<W: Write + IsTerminal>(out: W) -> Guarded<W> {
    Guarded { is_terminal: out.is_terminal(), out }
}

impl<W: Write> Write for Guarded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return self.out.write(bytes);
        }
        self.out.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
