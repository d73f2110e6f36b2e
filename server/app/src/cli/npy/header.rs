//! What comes before a `.npy` file's data: a version, and a Python dictionary of three keys.

use crate::cli::terminal::printable;
use anyhow::{Context, anyhow, bail, ensure};
use std::io::{self, Read};

pub const MAGIC: &[u8; 6] = b"\x93NUMPY";
/// NumPy itself reads no more than 10,000 bytes unless it is told to.
const MAX_BYTES: u32 = 1 << 20;

pub struct Header {
    /// With its byte order: `<f4`. `None` for records.
    pub descr: Option<String>,
    pub is_fortran: bool,
    pub shape: Vec<u64>,
}

impl Header {
    pub fn read(file: &mut impl Read) -> anyhow::Result<Self> {
        let mut start = Vec::new();
        file.take(MAGIC.len() as u64).read_to_end(&mut start).context("cannot read it")?;
        ensure!(start == MAGIC, "it is not a .npy file");
        let mut fill = |bytes: &mut [u8]| {
            file.read_exact(bytes).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => anyhow!("it is cut short, inside its header"),
                _ => anyhow!(error).context("cannot read it"),
            })
        };
        let (mut version, mut length) = ([0; 2], [0; 4]);
        fill(&mut version)?;
        match version {
            [1, 0] => fill(&mut length[..2])?,
            [2 | 3, 0] => fill(&mut length)?,
            [major, minor] => bail!("it is a .npy file of the unknown version {major}.{minor}"),
        }
        let length = u32::from_le_bytes(length);
        ensure!(length <= MAX_BYTES, "it is not a .npy file of numbers (its header is too long)");
        let mut text = vec![0; length as usize];
        fill(&mut text)?;
        let text = String::from_utf8_lossy(&text);
        Self::parse(&text).with_context(|| {
            format!("it is not a .npy file of numbers ({:.100})", printable(text.trim()))
        })
    }

    fn parse(text: &str) -> Option<Self> {
        let text: String = text.replace('"', "'").split_whitespace().collect();
        let fields = text.strip_prefix('{')?.strip_suffix('}')?;
        let value = |key: &str| Some(fields.split_once(&format!("'{key}':"))?.1);
        let descr = match value("descr")? {
            list if list.starts_with('[') => None,
            plain => Some(plain.strip_prefix('\'')?.split_once('\'')?.0),
        };
        // The data of Python's objects is a pickle.
        if descr.is_some_and(|it| !it.starts_with(['<', '>', '|']) || it.contains('O')) {
            return None;
        }
        let is_fortran = match value("fortran_order")?.split(',').next()? {
            "True" => true,
            "False" => false,
            _ => return None,
        };
        let sizes = value("shape")?.strip_prefix(['(', '['])?.split_once([')', ']'])?.0;
        // Python 2 wrote `3L`.
        let shape = sizes.split_terminator(',').map(|it| it.trim_end_matches('L').parse().ok());
        Some(Self {
            descr: descr.map(Into::into),
            is_fortran,
            shape: shape.collect::<Option<_>>()?,
        })
    }
}
