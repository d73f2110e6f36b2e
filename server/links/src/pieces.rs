//! JSON that is too long to hold whole, written and read a piece at a time.

use crate::{Error, error::damaged};
use serde::{Serialize, de::DeserializeOwned};
use std::io::{self, BufReader, Cursor, Read, Write};

const PIECE_BYTES: usize = 2 << 20;

/// Gives what `keep` makes of each piece.
pub fn write<T>(
    value: &impl Serialize,
    mut keep: impl FnMut(&str) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let mut kept = Vec::new();
    let keep = |piece: &str| keep(piece).map(|it| kept.push(it));
    let mut cutter = Cutter { piece: Vec::new(), keep };
    serde_json::to_writer(&mut cutter, value).map_err(io::Error::from)?;
    cutter.flush()?;
    Ok(kept)
}

struct Cutter<F> {
    piece: Vec<u8>,
    keep: F,
}

impl<F: FnMut(&str) -> Result<(), Error>> Write for Cutter<F> {
    /// serde writes whole characters, so between two writes is a place to cut.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.piece.len() >= PIECE_BYTES {
            self.flush()?;
        }
        self.piece.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let piece = str::from_utf8(&self.piece).map_err(damaged);
        piece.and_then(&mut self.keep).map_err(io::Error::other)?;
        self.piece.clear();
        Ok(())
    }
}

/// JSON that `T` does not take is from a later version.
pub fn read<T: DeserializeOwned>(
    pieces: impl Iterator<Item = Result<String, Error>>,
) -> Result<T, Error> {
    let mut joiner = Joiner { pieces, piece: Cursor::default(), failure: None };
    let value = serde_json::from_reader(BufReader::new(&mut joiner));
    joiner.failure.map_or(value.map_err(|_| Error::Newer), Err)
}

struct Joiner<I> {
    pieces: I,
    piece: Cursor<String>,
    failure: Option<Error>,
}

impl<I: Iterator<Item = Result<String, Error>>> Read for Joiner<I> {
    fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
        while self.failure.is_none() && self.piece.position() == self.piece.get_ref().len() as u64 {
            match self.pieces.next() {
                Some(Ok(piece)) => self.piece = Cursor::new(piece),
                Some(Err(error)) => self.failure = Some(error),
                None => break,
            }
        }
        self.piece.read(to)
    }
}
