//! From outputs to files.

use super::{code::code, header::MAGIC};
use anyhow::{Context, ensure};
use lowerdeck_api::{ElemType, Element, Tensor};
use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

const WIDENED_AT_ONCE: usize = 1 << 16;

pub fn write_all(files: &[PathBuf], outputs: &[Tensor]) -> anyhow::Result<()> {
    ensure!(
        files.len() <= outputs.len(),
        "--output is given {} times, and the run has {} outputs",
        files.len(),
        outputs.len()
    );
    files.iter().zip(outputs).try_for_each(|(path, tensor)| {
        write(path, tensor).with_context(|| format!("cannot write {}", path.display()))
    })
}

fn write(path: &Path, tensor: &Tensor) -> anyhow::Result<()> {
    let is_widened = tensor.dtype.is_widened_in_files();
    let header = header(if is_widened { ElemType::F32 } else { tensor.dtype }, &tensor.shape)?;
    let data = tensor.data.as_ref().and_then(|data| data.typed());
    let (_, bytes) = data.context("the run gave only a summary of this output")?;
    let mut file = File::create(path)?;
    file.write_all(&header)?;
    if !is_widened {
        return Ok(file.write_all(bytes)?);
    }
    let width = tensor.dtype.bytes();
    let widen = |narrow: &[u8]| {
        (Element::from_bytes(narrow, tensor.dtype).as_complex().0 as f32).to_le_bytes()
    };
    for piece in bytes.chunks(WIDENED_AT_ONCE * width) {
        let singles: Vec<_> = piece.chunks(width).map(widen).collect();
        file.write_all(singles.as_flattened())?;
    }
    Ok(())
}

/// The data starts at a multiple of 64 bytes.
fn header(dtype: ElemType, shape: &[u64]) -> anyhow::Result<Vec<u8>> {
    let code = code(dtype).with_context(|| {
        format!("a .npy file cannot hold a {dtype} tensor. --json gives it in base64")
    })?;
    let order = if dtype.bytes() == 1 { '|' } else { '<' };
    let shape: String = shape.iter().map(|size| format!("{size}, ")).collect();
    let fields =
        format!("{{'descr': '{order}{code}', 'fortran_order': False, 'shape': ({shape})}}");
    let width = (fields.len() + 11).next_multiple_of(64) - 11;
    let length = u16::try_from(width + 1)?.to_le_bytes();
    Ok([&MAGIC[..], &[1, 0], &length, format!("{fields:width$}\n").as_bytes()].concat())
}
