//! From a file to an input.

use super::{code::code, header::Header};
use crate::cli::terminal::printable;
use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use lowerdeck_api::{ElemType, Input, Numbers, element_count};
use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    mem::replace,
    path::Path,
};
use zip::ZipArchive;

const TYPES: &str = "It must hold booleans, integers, floats of up to 64 bits or complex numbers";

/// `x.npy`, `x.npz`, or `x.npz:NAME` for one of its arrays.
pub fn is_file_name(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    // Strings and JSON may hold anything.
    text.ends_with(".npy")
        || text.ends_with(".npz")
        || (text.contains(".npz:") && !text.contains('"'))
}

pub fn read(path: &Path) -> anyhow::Result<Input> {
    let text = path.to_str().unwrap_or_default();
    let (path, name) = match text.to_ascii_lowercase().rfind(".npz:") {
        Some(at) => (Path::new(&text[..at + 4]), Some(&text[at + 5..])),
        None => (path, None),
    };
    let mut file = BufReader::new(File::open(path).context("cannot read it")?);
    if name.is_none() && !file.fill_buf().context("cannot read it")?.starts_with(b"PK") {
        return array(file);
    }
    let mut archive = ZipArchive::new(file).context("it is cut short, or is not a .npz file")?;
    let names = archive.file_names().filter_map(|it| it.strip_suffix(".npy")).collect_vec();
    let listed = || printable(&names.iter().join(", "));
    let name = match (name, &names[..]) {
        (_, []) => bail!("it is a zip file with no arrays in it"),
        (None, &[only]) => only,
        (Some(name), _) if names.contains(&name) => name,
        (Some(name), _) => bail!("it has no array `{name}`. Its arrays are {}", listed()),
        (None, [first, ..]) => bail!(
            "it has the arrays {}. Name one, as in {}:{}",
            listed(),
            path.display(),
            printable(first)
        ),
    };
    let member = format!("{name}.npy");
    array(archive.by_name(&member)?)
}

fn array(mut file: impl Read) -> anyhow::Result<Input> {
    let Header { descr, is_fortran, shape } = Header::read(&mut file)?;
    let Some(plain) = descr else { bail!("it holds records. {TYPES}") };
    let dtype = ElemType::all().find(|&dtype| code(dtype).as_deref() == plain.get(1..));
    let dtype = dtype.with_context(|| format!("its type is `{}`. {TYPES}", printable(&plain)))?;

    let mut bytes = data(file, &shape, dtype)?;
    if plain.starts_with('>') {
        bytes.chunks_exact_mut(dtype.real().bytes()).for_each(<[u8]>::reverse);
    }
    if dtype == ElemType::I1 {
        bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
    }
    if is_fortran && !bytes.is_empty() {
        let axes = shape.iter().map(|&size| size as usize).filter(|&size| size > 1);
        let axes = axes.scan(dtype.bytes(), |next, size| Some((size, replace(next, *next * size))));
        let mut rows = Vec::with_capacity(bytes.len());
        gather(&bytes, &axes.collect_vec(), dtype.bytes(), &mut rows);
        bytes = rows;
    }
    let data = Some(Numbers::from_bytes(dtype, bytes));
    Ok(Input { dtype: Some(dtype), shape: Some(shape), data, ..Input::default() })
}

/// All that follows the header, which must be what the header promised.
fn data(mut file: impl Read, shape: &[u64], dtype: ElemType) -> anyhow::Result<Vec<u8>> {
    let size = element_count(shape).and_then(|count| count.checked_mul(dtype.bytes() as u64));
    let mut bytes = Vec::new();
    let size = size.filter(|&size| bytes.try_reserve_exact(size as usize).is_ok());
    let size = size.with_context(|| format!("its shape {shape:?} is too large for memory"))?;
    let found = file.by_ref().take(size).read_to_end(&mut bytes).context("cannot read it")?;
    ensure!(
        found as u64 == size,
        "it is cut short: its {found} bytes of data do not fit {shape:?} of {dtype}, which takes \
         {size}"
    );
    // An archive checks its checksum only at the end.
    let beyond = file.read(&mut [0]).context("cannot read it")?;
    ensure!(beyond == 0, "it has more data than the {size} bytes that {shape:?} of {dtype} takes");
    Ok(bytes)
}

/// Appends the elements in row-major order. An axis is a size, and a stride in bytes.
fn gather(from: &[u8], axes: &[(usize, usize)], width: usize, to: &mut Vec<u8>) {
    match axes {
        [] => to.extend_from_slice(&from[..width]),
        [(size, stride), inner @ ..] => {
            (0..*size).for_each(|index| gather(&from[index * stride..], inner, width, to));
        }
    }
}
