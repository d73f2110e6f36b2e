//! Text as it is stored: compressed, and named by its hash.

use crate::{Error, error::damaged};
use sha2::{Digest, Sha256};
use std::io::{self, Cursor, Read};

const CHUNK_BYTES: u64 = 128 << 10;

pub fn hash(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

pub struct Text(pub(crate) Vec<u8>);

impl Text {
    pub(crate) fn pack(text: &str) -> io::Result<Self> {
        let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
        compressor.include_checksum(true)?;
        let mut packed = compressor.compress(text.as_bytes())?;
        packed.shrink_to_fit();
        Ok(Self(packed))
    }

    /// As it is stored, in bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn unpack(&self) -> Result<String, Error> {
        String::from_utf8(zstd::decode_all(&self.0[..]).map_err(damaged)?).map_err(damaged)
    }

    /// A piece at a time, so that many readers of a huge step take little memory.
    pub fn chunks(self) -> Result<impl Iterator<Item = Result<String, Error>> + Send, Error> {
        let mut decoder = zstd::Decoder::with_buffer(Cursor::new(self.0))?;
        let mut split_character = Vec::new();
        let mut next = move || {
            let mut bytes = std::mem::take(&mut split_character);
            let read = decoder.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes);
            if read.map_err(damaged)? == 0 && bytes.is_empty() {
                return Ok(None);
            }
            if let Err(error) = str::from_utf8(&bytes)
                && error.valid_up_to() > 0
            {
                split_character = bytes.split_off(error.valid_up_to());
            }
            String::from_utf8(bytes).map(Some).map_err(damaged)
        };
        Ok(std::iter::from_fn(move || next().transpose()))
    }
}
