//! Gives a trace's PTX to NVIDIA's assembler, for its verdict and what each kernel takes.

use super::toolkit::{self, HOW_TO_INSTALL};
use crate::{
    Limits,
    tool::{Output, Tool},
};
use lowerdeck_api::{DeviceCode, Diagnostic, KernelResources, Kind, StepKind, Trace};
use std::{io, path::PathBuf};
use tokio::{sync::OnceCell, time::timeout};

/// Of what `ptxas` says, in a diagnostic.
const MAX_LINES: usize = 20;
/// How it refuses an architecture, or a version of PTX, that came after it or that it has dropped.
const UNKNOWN_TO_IT: [&str; 2] = ["for option 'gpu-name'", "Unsupported .version"];

type Field = fn(&mut KernelResources) -> &mut u64;

/// By the words after the number. The cumulative size comes later, and counts the functions called.
const FIGURES: [(&str, Field); 6] = [
    ("registers", |it| &mut it.registers),
    ("bytes stack frame", |it| &mut it.stack_bytes),
    ("bytes cumulative stack size", |it| &mut it.stack_bytes),
    ("bytes spill stores", |it| &mut it.spill_store_bytes),
    ("bytes spill loads", |it| &mut it.spill_load_bytes),
    ("bytes smem", |it| &mut it.shared_bytes),
];

/// Fills in `trace.gpu`, if the trace has PTX. Each such step is one module. False if time ran out.
pub async fn assemble(trace: &mut Trace, limits: &Limits) -> bool {
    let steps = trace.steps.iter().enumerate().filter(|(_, step)| step.kind == StepKind::Ptx);
    let modules: Vec<_> =
        steps.filter_map(|(index, step)| Some((index, step.text.as_deref()?))).collect();
    let Some((first, ptx)) = modules.first() else { return true };
    let code = trace.gpu.insert(DeviceCode { arch: arch(ptx).into(), kernels: Vec::new() });
    let Some(ptxas) = toolkit::ptxas() else {
        let note = no_figures(&format!("`ptxas` is not installed. To get it, {HOW_TO_INSTALL}"));
        trace.diagnostics.push(Diagnostic { step: Some(*first), ..note });
        return true;
    };
    let all = async {
        for (index, ptx) in &modules {
            let at_its_step = |it| Diagnostic { step: Some(*index), ..it };
            let output = run(ptxas.clone(), ptx, limits).await;
            let output = output.map_err(|error| no_figures(&format!("`ptxas` failed: {error}")));
            let report = output.and_then(accepted).map_err(at_its_step)?;
            code.kernels.extend(resources(&report));
        }
        Ok(())
    };
    let late = |_| Diagnostic { step: Some(*first), ..no_figures("`ptxas` ran out of time") };
    let outcome = timeout(limits.time, all).await;
    let is_in_time = outcome.is_ok();
    trace.diagnostics.extend(outcome.map_err(late).flatten().err());
    is_in_time
}

fn arch(ptx: &str) -> &str {
    let target = ptx.lines().find_map(|line| line.strip_prefix(".target ")).unwrap_or_default();
    target.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_')).next().unwrap_or_default()
}

async fn run(program: PathBuf, ptx: &str, limits: &Limits) -> io::Result<Output> {
    static PTXAS: OnceCell<Tool> = OnceCell::const_new();
    let ptxas = PTXAS.get_or_try_init(|| Tool::find(program)).await?;
    // It reads its input twice, and would make a file of a pipe.
    let file = tempfile::NamedTempFile::new()?;
    tokio::fs::write(&file, ptx).await?;
    let path = file.path().canonicalize()?;
    let name = path.display().to_string();
    let arguments =
        ["--verbose", "--output-file=/dev/null", &format!("--gpu-name={}", arch(ptx)), &name];
    let output = ptxas.run(&arguments.map(String::from), vec![&path], limits).await?;
    Ok(Output { stderr: output.stderr.replace(&format!("ptxas {name}, "), ""), ..output })
}

fn no_figures(cause: &str) -> Diagnostic {
    Diagnostic::note(format!("Registers and spills are not shown: {cause}."))
}

/// Its report, or why there is none.
fn accepted(Output { stderr, failure, .. }: Output) -> Result<String, Diagnostic> {
    let Some(failure) = failure else { return Ok(stderr) };
    if let Some(line) = stderr.lines().find(|line| UNKNOWN_TO_IT.iter().any(|it| line.contains(it)))
    {
        let words = line.split_once(": ").map_or(line, |(_, words)| words);
        return Err(no_figures(&format!("this `ptxas` does not know the architecture ({words})")));
    }
    let errors =
        stderr.lines().filter(|line| line.contains("error   :") || line.contains("fatal   :"));
    let errors = errors.filter(|line| !line.ends_with("aborted due to errors")).take(MAX_LINES);
    match errors.map(|line| line.replacen("   :", ":", 1)).collect::<Vec<_>>().join("\n") {
        errors if errors.is_empty() => Err(no_figures(&format!("`ptxas` {failure}"))),
        // Not an error: the steps stand, and the simulation does not use the PTX.
        errors => {
            Err(Diagnostic::warning(Kind::Codegen, format!("`ptxas` refuses the PTX:\n{errors}")))
        }
    }
}

/// In the order of their names. It reports on device functions too, after their kernel.
fn resources(report: &str) -> Vec<KernelResources> {
    let (mut kernels, mut is_kernel) = (Vec::<KernelResources>::new(), false);
    for line in report.lines() {
        let line = line.split_once(": ").map_or(line, |(_, words)| words).trim();
        if let Some(quoted) = line.strip_prefix("Compiling entry function '") {
            let name = quoted.split('\'').next().unwrap_or_default().into();
            kernels.push(KernelResources { name, ..KernelResources::default() });
        }
        let Some(kernel) = kernels.last_mut() else { continue };
        if let Some(name) = line.strip_prefix("Function properties for ") {
            is_kernel = name == kernel.name;
        }
        let items = line.trim_start_matches("Used ").split(", ").filter(|_| is_kernel);
        for (number, words) in items.filter_map(|item| item.split_once(' ')) {
            let field = FIGURES.iter().find(|(known, _)| *known == words);
            if let (Ok(number), Some((_, field))) = (number.parse(), field) {
                *field(kernel) = number;
            }
        }
    }
    kernels.sort_by(|a, b| a.name.cmp(&b.name));
    kernels
}
