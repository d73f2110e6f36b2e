//! NumPy's `.npy` files, as inputs and outputs.

use anyhow::{Context, bail, ensure};
use lowerdeck_api::{ElemType, Element, Input, Tensor, TypeClass, element_count};
use lowerdeck_runtime::encode;
use npyz::{DType, NpyHeader, Order};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// NumPy's code for a type, without the byte order: `f4`. It has none for bf16 or strings.
fn code(dtype: ElemType) -> Option<String> {
    let kind = match dtype.class() {
        TypeClass::Bool => 'b',
        TypeClass::Signed => 'i',
        TypeClass::Unsigned => 'u',
        TypeClass::Float => 'f',
        TypeClass::Complex => 'c',
        TypeClass::Bytes => return None,
    };
    (dtype != ElemType::Bf16).then(|| format!("{kind}{}", dtype.bytes()))
}

pub fn read(path: &Path) -> anyhow::Result<Input> {
    let mut file = fs::read(path).context("cannot read it")?;
    let mut rest = &file[..];
    let header = NpyHeader::from_reader(&mut rest).context("it is not a .npy file")?;
    let (start, shape) = (file.len() - rest.len(), header.shape().to_vec());
    let DType::Plain(plain) = header.dtype() else { bail!("it holds records, not numbers") };
    let plain = plain.to_string();
    let dtype = ElemType::all().find(|&dtype| code(dtype).as_deref() == plain.get(1..));
    let dtype =
        dtype.with_context(|| format!("its type `{plain}` is not one that MLIR takes here"))?;

    let bytes = &mut file[start..];
    let size = element_count(&shape).and_then(|count| count.checked_mul(dtype.bytes() as u64));
    ensure!(
        size == Some(bytes.len() as u64),
        "its {} bytes of data do not fit {shape:?}",
        bytes.len()
    );
    if plain.starts_with('>') {
        bytes.chunks_mut(dtype.real().bytes()).for_each(<[u8]>::reverse);
    }
    let place = |index: usize| match header.order() {
        Order::C => index,
        // The last axis is the fastest in `index`, and the slowest in the file.
        Order::Fortran => {
            let step = |(rest, place), &size: &u64| {
                (rest / size as usize, place * size as usize + rest % size as usize)
            };
            shape.iter().rfold((index, 0), step).1
        }
    };
    let element =
        |index| Element::from_bytes(&bytes[place(index) * dtype.bytes()..][..dtype.bytes()], dtype);
    let data = Some((0..bytes.len() / dtype.bytes()).map(element).collect());
    Ok(Input { dtype: Some(dtype), shape: Some(shape), data, ..Input::default() })
}

pub fn write_all(files: &[PathBuf], outputs: &[Tensor]) -> anyhow::Result<()> {
    ensure!(
        files.len() <= outputs.len(),
        "--output is given {} times, and the run has {} outputs",
        files.len(),
        outputs.len()
    );
    for (path, tensor) in files.iter().zip(outputs) {
        fs::write(path, to_bytes(tensor)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// bf16 is saved as f32, which holds it exactly.
fn to_bytes(tensor: &Tensor) -> anyhow::Result<Vec<u8>> {
    ensure!(
        !tensor.dtype.is_bytes(),
        "a .npy file cannot hold a {} tensor. --json gives it in base64",
        tensor.dtype
    );
    let dtype = if code(tensor.dtype).is_some() { tensor.dtype } else { ElemType::F32 };
    let order = if dtype.bytes() == 1 { '|' } else { '<' };
    let (code, sizes) = (code(dtype).unwrap_or_default(), tensor.shape.iter());
    let shape: String = sizes.map(|size| format!("{size}, ")).collect();
    // npyz writes only Rust's own element types. The data starts at a multiple of 64 bytes.
    let header =
        format!("{{'descr': '{order}{code}', 'fortran_order': False, 'shape': ({shape})}}");
    let width = (header.len() + 11).next_multiple_of(64) - 11;
    let length = u16::try_from(width + 1)?.to_le_bytes();
    let mut bytes =
        [b"\x93NUMPY\x01\x00", &length[..], format!("{header:width$}\n").as_bytes()].concat();
    let start = bytes.len();
    bytes.resize(start + tensor.elements().len() * dtype.bytes(), 0);
    for (element, slot) in tensor.elements().iter().zip(bytes[start..].chunks_mut(dtype.bytes())) {
        encode(element, dtype, slot);
    }
    Ok(bytes)
}
