//! `lowerdeck run --expect`

use super::{npy, terminal::printable};
use anyhow::{Context, anyhow};
use clap::Args;
use lowerdeck_api::{
    Input, Tensor,
    agreement::{Agreement, Tolerance},
};
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

#[derive(Args)]
#[command(next_help_heading = "Comparing the outputs, with files or with a link's")]
pub struct ExpectFlags {
    /// A .npy file that an output must agree with, once for each
    #[arg(long, value_name = "FILE", conflicts_with = "no_run")]
    expect: Vec<PathBuf>,
    #[command(flatten)]
    tolerance: ToleranceFlags,
}

#[derive(Args, Clone)]
pub struct ToleranceFlags {
    /// An element may be off by ATOL + RTOL * |expected| [default: a few roundings of its type]
    #[arg(long, allow_negative_numbers = true)]
    rtol: Option<f64>,
    /// [default: for floats, the roundings that larger elements show; for integers, 0]
    #[arg(long, allow_negative_numbers = true)]
    atol: Option<f64>,
}

impl ToleranceFlags {
    pub fn given(&self) -> anyhow::Result<Tolerance> {
        Tolerance::new(self.rtol, self.atol).map_err(|cause| anyhow!(cause))
    }
}

impl ExpectFlags {
    pub fn tolerance(&self) -> anyhow::Result<Tolerance> {
        self.tolerance.given()
    }

    /// Each tensor, under its file's name.
    pub fn read(&self) -> anyhow::Result<Vec<(String, Tensor)>> {
        let named = |path: &PathBuf| {
            let name = path.display().to_string();
            let tensor = tensor_in(path).with_context(|| format!("--expect {name}"))?;
            Ok((name, tensor))
        };
        self.expect.iter().map(named).collect()
    }
}

fn tensor_in(path: &Path) -> anyhow::Result<Tensor> {
    match npy::read(path)? {
        Input { dtype: Some(dtype), shape: Some(shape), data: Some(data), .. } => {
            Ok(Tensor::of_numbers(dtype, shape, data))
        }
        _ => Err(anyhow!("it holds no numbers")),
    }
}

pub fn report(agreement: &Agreement, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", agreement.summary)?;
    agreement.findings.iter().try_for_each(|it| writeln!(out, "  {}", printable(&it.text)))
}
