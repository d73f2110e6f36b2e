//! What the card itself can do, through NVIDIA's libraries and none of Lowerdeck's code.

#![allow(unsafe_code)]

use anyhow::{Context, Result, ensure};
use libloading::Library;

const REPEAT: usize = 20;
/// The driver's numbers for the two parts of a compute capability.
const CAPABILITY: [usize; 2] = [75, 76];
const CUBLAS: [&str; 4] = ["libcublas.so", "libcublas.so.13", "libcublas.so.12", "libcublas.so.11"];

pub struct Card(Library);

/// Each of these functions takes integers and pointers, and in C's conventions on 64-bit Linux it
/// ignores any words past its own.
fn call(library: &Library, name: &str, arguments: &[usize]) -> Result<()> {
    #[rustfmt::skip]
    type Function = unsafe extern "C" fn(
        usize, usize, usize, usize, usize, usize, usize, usize, usize, usize, usize, usize, usize, usize,
    ) -> i32;
    let [a, b, c, d, e, f, g, h, i, j, k, l, m, n] =
        std::array::from_fn(|at| arguments.get(at).copied().unwrap_or(0));
    // SAFETY: each caller passes what NVIDIA's manual says of that function.
    let code = unsafe {
        library.get::<Function>(name.as_bytes())?(a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    };
    ensure!(code == 0, "{name} gave the error {code}");
    Ok(())
}

/// For a function that fills in its first argument.
fn fetch(library: &Library, name: &str, arguments: &[usize]) -> Result<usize> {
    let mut result = 0usize;
    call(library, name, &[&[&raw mut result as usize], arguments].concat())?;
    Ok(result)
}

fn open(name: &str) -> Result<Library> {
    // SAFETY: NVIDIA's libraries do nothing until they are called.
    Ok(unsafe { Library::new(name) }?)
}

impl Card {
    pub fn open() -> Result<Self> {
        let driver = open("libcuda.so.1").context("NVIDIA's driver is not installed")?;
        call(&driver, "cuInit", &[0])?;
        call(&driver, "cuCtxSetCurrent", &[fetch(&driver, "cuDevicePrimaryCtxRetain", &[0])?])?;
        Ok(Self(driver))
    }

    pub fn arch(&self) -> Result<String> {
        let [major, minor] = CAPABILITY.map(|it| fetch(&self.0, "cuDeviceGetAttribute", &[it, 0]));
        Ok(format!("sm_{}{}", major?, minor?))
    }

    /// The median, each between two events as Lowerdeck times a kernel. The work gets buffers of ones.
    fn seconds<const N: usize>(
        &self,
        floats: usize,
        work: impl Fn([usize; N]) -> Result<()>,
    ) -> Result<f64> {
        let (driver, mut buffers, mut times) = (&self.0, [0; N], Vec::new());
        for buffer in &mut buffers {
            *buffer = fetch(driver, "cuMemAlloc_v2", &[4 * floats])?;
            call(driver, "cuMemsetD32_v2", &[*buffer, 1f32.to_bits() as usize, floats])?;
        }
        let events = [fetch(driver, "cuEventCreate", &[0])?, fetch(driver, "cuEventCreate", &[0])?];
        for _ in 0..=REPEAT {
            call(driver, "cuEventRecord", &[events[0]])?;
            work(buffers)?;
            call(driver, "cuEventRecord", &[events[1]])?;
            call(driver, "cuCtxSynchronize", &[])?;
            times.push(f32::from_bits(fetch(driver, "cuEventElapsedTime", &events)? as u32));
        }
        buffers.iter().try_for_each(|&it| call(driver, "cuMemFree_v2", &[it]))?;
        times[1..].sort_by(f32::total_cmp);
        Ok(f64::from(times[1 + REPEAT / 2]) / 1e3)
    }

    pub fn seconds_per_copy(&self, floats: usize) -> Result<f64> {
        self.seconds(floats, |[to, from]| call(&self.0, "cuMemcpy", &[to, from, 4 * floats]))
    }

    /// In f32, with no tensor cores, which is cuBLAS's default. `None` if it is not installed.
    pub fn seconds_per_matmul(&self, side: usize) -> Result<Option<f64>> {
        let Some(cublas) = CUBLAS.into_iter().find_map(|it| open(it).ok()) else { return Ok(None) };
        let (handle, scales) = (fetch(&cublas, "cublasCreate_v2", &[])?, [1f32, 0.0]);
        let [one, zero] = [&scales[0], &scales[1]].map(|it| &raw const *it as usize);
        let seconds = self.seconds(side * side, |[a, b, c]| {
            let arguments = [handle, 0, 0, side, side, side, one, a, side, b, side, zero, c, side];
            call(&cublas, "cublasSgemm_v2", &arguments)
        })?;
        call(&cublas, "cublasDestroy_v2", &[handle])?;
        std::mem::forget(cublas);
        Ok(Some(seconds))
    }
}
