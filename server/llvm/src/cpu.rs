//! The CPU that code is made for.

use crate::strings::take_message;
use llvm_sys::{target::*, target_machine::*};
use lowerdeck_api::Diagnostic;
use lowerdeck_mlir::targets;
use lowerdeck_text::words;
use std::sync::{LazyLock, Once};

const TRIPLES: [&str; 2] = ["x86_64-pc-linux-gnu", "aarch64-unknown-linux-gnu"];

/// How the names of the features begin that LLVM uses without being asked. A virtual machine hides
/// many others, which would make the host look unable to run code made for its own model.
const CODEGEN_FEATURES: &str =
    "sse ssse3 avx fma f16c bmi lzcnt popcnt movbe gfni xop tbm egpr ndd sve sme fullfp16 lse";

#[derive(Clone)]
pub struct Cpu {
    pub triple: String,
    pub name: String,
    /// `+avx2,-avx512f`, on top of what the name implies.
    pub features: String,
    pub vector_bits: u32,
    pub has_scalable_vectors: bool,
    /// How many threads a schedule plans for.
    pub cores: usize,
    /// Why the host cannot run this CPU's code, if it cannot.
    pub obstacle: Option<String>,
}

pub fn initialize() {
    static ONCE: Once = Once::new();
    // SAFETY: these only fill LLVM's registry of targets.
    ONCE.call_once(|| unsafe {
        LLVMInitializeX86TargetInfo();
        LLVMInitializeX86Target();
        LLVMInitializeX86TargetMC();
        LLVMInitializeX86AsmPrinter();
        LLVMInitializeX86AsmParser();
        LLVMInitializeAArch64TargetInfo();
        LLVMInitializeAArch64Target();
        LLVMInitializeAArch64TargetMC();
        LLVMInitializeAArch64AsmPrinter();
        LLVMInitializeAArch64AsmParser();
        LLVMInitializeNVPTXTargetInfo();
        LLVMInitializeNVPTXTarget();
        LLVMInitializeNVPTXTargetMC();
        LLVMInitializeNVPTXAsmPrinter();
    });
}

static HOST: LazyLock<Cpu> = LazyLock::new(|| {
    // SAFETY: each call returns a string for us to free.
    let [triple, name, features] = unsafe {
        [LLVMGetDefaultTargetTriple(), LLVMGetHostCPUName(), LLVMGetHostCPUFeatures()]
            .map(|message| take_message(message))
    };
    let vector_bits =
        vector_bits(|feature| features.split(',').any(|f| f == format!("+{feature}")));
    let has_scalable_vectors = features.contains("+sve");
    Cpu { triple, name, features, vector_bits, has_scalable_vectors, cores: 1, obstacle: None }
});

fn vector_bits(has: impl Fn(&str) -> bool) -> u32 {
    let widths = [("avx512f", 512), ("avx", 256)];
    widths.into_iter().find(|(feature, _)| has(feature)).map_or(128, |(_, bits)| bits)
}

impl Cpu {
    pub fn host() -> Self {
        HOST.clone()
    }

    /// A CPU by LLVM's name for it; with no name, the host's.
    pub fn named(name: Option<&str>) -> Result<Self, Diagnostic> {
        let name = name.unwrap_or_default().trim().to_lowercase();
        if matches!(&*name, "" | "native" | "host") {
            return Ok(Self::host());
        }
        let is_host = |triple: &str| triple.split('-').next() == HOST.triple.split('-').next();
        let mut known = TRIPLES.map(|triple| (triple, targets::list_cpus(triple)));
        known.sort_by_key(|(triple, _)| !is_host(triple));
        let Some(&(triple, _)) = known.iter().find(|(_, names)| names.contains(&name)) else {
            let names = known.iter().flat_map(|(_, names)| names).map(String::as_str);
            let near = words::did_you_mean(&name, names);
            return Err(Diagnostic::bad_setting(
                "cpu",
                format!("LLVM knows no x86-64 or AArch64 CPU `{name}`.{near}"),
            ));
        };
        let features = targets::cpu_features(triple, &name);
        let has = |feature: &str| features.iter().any(|own| own == feature);
        if triple.starts_with("x86") && !has("64bit") {
            return Err(Diagnostic::bad_setting(
                "cpu",
                format!("`{name}` is a 32-bit CPU, and Lowerdeck makes 64-bit code."),
            ));
        }
        let matters = |feature: &&str| CODEGEN_FEATURES.split(' ').any(|f| feature.starts_with(f));
        let absent = HOST.features.split(',').filter_map(|feature| feature.strip_prefix('-'));
        let missing = absent.filter(matters).filter(|feature| has(feature)).min();
        let obstacle = match is_host(triple) {
            true => missing.map(|feature| format!("it lacks {feature}")),
            false => Some("it is of another architecture".into()),
        };
        let obstacle = obstacle.map(|cause| {
            format!("The code is for `{name}`, and this `{}` cannot run it: {cause}.", HOST.name)
        });
        let (triple, vector_bits) = (triple.to_owned(), vector_bits(has));
        let (features, has_scalable_vectors) = (String::new(), has("sve"));
        Ok(Self { triple, name, features, vector_bits, has_scalable_vectors, cores: 1, obstacle })
    }

    pub fn vector_registers(&self) -> u32 {
        if self.triple.starts_with("x86") && self.vector_bits < 512 { 16 } else { 32 }
    }
}
