//! The GPU architecture that PTX is made for.

use crate::initialize;
use lowerdeck_api::{DeviceCode, Diagnostic, Request};
use lowerdeck_mlir::{Op, targets};
use lowerdeck_text::words;

pub const TRIPLE: &str = "nvptx64-nvidia-cuda";

#[derive(Clone)]
pub struct Arch {
    /// `sm_80`.
    pub name: String,
    /// The version of PTX, as LLVM spells it: `+ptx78`.
    pub features: String,
}

impl Default for Arch {
    fn default() -> Self {
        Self::known(DeviceCode::DEFAULT_ARCH.into())
    }
}

impl Arch {
    /// Left to itself, LLVM takes the oldest PTX that knows the architecture. That of CUDA 11.8 is
    /// the oldest with all of bf16, and later architectures bring a later one.
    /// So does `sm_88`, which came years after its neighbours.
    fn known(name: String) -> Self {
        let number = name.trim_matches(|c: char| !c.is_ascii_digit()).parse::<u32>();
        let features = if number.is_ok_and(|number| number < 88) { "+ptx78" } else { "" };
        Self { name, features: features.into() }
    }

    /// Takes `sm_90`, `SM90`, `compute_90`, `90` or `9.0`.
    fn named(given: &str) -> Result<Self, Diagnostic> {
        let lower = given.trim().to_lowercase().replace(['.', '_'], "");
        let name = format!("sm_{}", lower.trim_start_matches("sm").trim_start_matches("compute"));
        initialize();
        if targets::list_cpus(TRIPLE).contains(&name) {
            return Ok(Self::known(name));
        }
        let common = words::list(DeviceCode::COMMON_ARCHS.map(String::from), "or");
        Err(Diagnostic::bad_setting(
            "gpu_arch",
            format!(
                "LLVM knows no GPU architecture `{given}`. Set `gpu_arch` to one such as {common}."
            ),
        ))
    }

    pub fn requested(request: &Request) -> Result<Option<Self>, Diagnostic> {
        let name = request.gpu_arch.as_deref().filter(|name| !name.trim().is_empty());
        name.map(Self::named).transpose()
    }

    /// The request's if it has one, else that of the `gpu.module`'s first target.
    pub fn of(module: Op, request: &Request) -> Result<Self, Diagnostic> {
        let targets = module.attribute("targets").map(|it| it.to_string()).unwrap_or_default();
        let first = targets.split('>').next().unwrap_or_default();
        let field = |name: &str| first.split_once(&format!("{name} = \""))?.1.split('"').next();
        let own = field("chip").map(Self::named).transpose()?.unwrap_or_default();
        let own = Self { features: field("features").map_or(own.features, String::from), ..own };
        Ok(Self::requested(request)?.filter(|arch| arch.name != own.name).unwrap_or(own))
    }
}
