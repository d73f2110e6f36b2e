//! A trace as files: its steps, numbered, and what `mlir-opt` needs to do the same again.

use lowerdeck_api::{Language, Request, Rewrites, Step, StepKind, Toolchain, Trace};
use std::{
    borrow::Cow,
    io::{Cursor, Write},
};
use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

type File<'a> = (String, Cow<'a, str>);

/// Each step, the rewrites, and `reproducer.mlir` if there is a module to make it from.
pub fn step_files<'a>(request: &Request, trace: &'a Trace) -> Vec<File<'a>> {
    let width = trace.steps.len().to_string().len().max(2);
    let steps = trace.steps.iter().enumerate().map(|(index, step)| {
        let extension = match step.kind {
            StepKind::Source if request.language == Language::Graphdef => "pbtxt",
            StepKind::Source | StepKind::Mlir => "mlir",
            StepKind::Cpp => "cpp",
            StepKind::LlvmIr => "ll",
            StepKind::Asm => "s",
            StepKind::Ptx => "ptx",
        };
        // The name comes from the job, so it must not be able to name a path.
        let name =
            step.name.chars().take(80).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' });
        let name = format!("{index:0width$}-{}.{extension}", name.collect::<String>());
        (name, step.text.as_deref().unwrap_or_default().into())
    });
    let reproducer = reproducer(request, trace).map(|text| ("reproducer.mlir".into(), text.into()));
    let rewrites = rewrites_file(request).map(|(name, text)| (name, text.to_owned().into()));
    steps.chain(rewrites).chain(reproducer).collect()
}

fn rewrites_file(request: &Request) -> Option<(String, &str)> {
    let rewrites = request.rewrites.as_ref().filter(|it| !it.is_blank())?;
    Some((format!("rewrites.{}", rewrites.language.extension()), &rewrites.text))
}

pub fn zip(request: &Request, trace: &Trace) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let json = serde_json::to_string_pretty(request).map_err(std::io::Error::other)?;
    let request_file =
        (request.language != Language::Log).then(|| ("request.json".into(), json.into()));
    for (name, text) in step_files(request, trace).into_iter().chain(request_file) {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1)))?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

/// In the form that `mlir-opt --run-reproducer` takes. After a pass that failed or crashed, it is
/// the IR just before that pass, and that pass alone. Otherwise it is the whole lowering, or what
/// follows the rewrites or another toolchain, which `mlir-opt` cannot stand in for.
fn reproducer(request: &Request, trace: &Trace) -> Option<String> {
    if request.language == Language::Log {
        return None;
    }
    let is_module = |index: &usize| trace.steps[*index].kind == StepKind::Mlir;
    let last = (0..trace.steps.len()).rev().find(is_module)?;
    let (step, passes) = match trace.passes_after(last).first() {
        Some(at_fault) => (last, vec![at_fault.clone()]),
        None => {
            let goes_on = trace.steps[last].name != Toolchain::HAND_OVER;
            let is_start = |step: &Step| {
                step.pass_index.is_none()
                    || step.name == Rewrites::PASS
                    || (goes_on && step.name == Toolchain::HAND_OVER)
            };
            let start = trace.steps[..=last].iter().rposition(is_start)?;
            let passes = trace.passes_after(start).into_iter();
            (start, passes.filter(|it| it != Toolchain::HAND_OVER).collect())
        }
    };
    let pipeline = Trace::pipeline_of(&passes).replace('\\', "\\\\").replace('"', "\\22");
    let unregistered =
        if request.allow_unregistered { " --allow-unregistered-dialect" } else { "" };
    let ir = trace.steps[step].text.as_deref()?.trim_end();
    if let Some((file, _)) = rewrites_file(request).filter(|_| passes == [Rewrites::PASS]) {
        let flags = format!("--rewrites {file} --pipeline {}{unregistered}", Rewrites::PASS);
        return Some(format!("// lowerdeck run reproducer.mlir {flags}\n{ir}\n"));
    }
    Some(format!(
        "// mlir-opt --run-reproducer{unregistered} reproducer.mlir\n{ir}\n\n{{-#\n  \
         external_resources: {{\n    mlir_reproducer: {{\n      pipeline: \"{pipeline}\",\n      \
         disable_threading: true,\n      verify_each: true\n    }}\n  }}\n#-}}\n"
    ))
}
