//! The `mlir-opt` command that makes the same steps.

use itertools::Itertools;
use lowerdeck_api::{OptCommand, OptFlags, PassList, Request, Toolchain, Trace};
use lowerdeck_compiler::read_pipeline;

const UPGRADE: &str = "upgrade-syntax";

pub fn opt_command(request: &Request, trace: &Trace, registry: &PassList) -> OptCommand {
    let flags = flags_of(request);
    let OptFlags { allow_unregistered, print, part, .. } = flags;
    let marker = flags.split_marker.as_ref().map(|it| format!("='{}'", it.replace('\'', r"'\''")));
    // One command is of one program, so it ends where a tool hands over.
    let mut parts = trace.passes.split(|it| it == Toolchain::HAND_OVER);
    let pipeline = Trace::pipeline_of(parts.next().unwrap_or_default());
    let goes_on = parts.any(|it| !it.is_empty());
    let words = [
        allow_unregistered.then(|| "allow-unregistered-dialect".into()),
        print.generic.then(|| "mlir-print-op-generic".into()),
        print.locations.then(|| "mlir-print-debuginfo".into()),
        print.elide.map(|limit| format!("mlir-elide-elementsattrs-if-larger={limit}")),
        part.map(|_| format!("split-input-file{}", marker.unwrap_or_default())),
        Some(format!("pass-pipeline='{}'", pipeline.replace('\'', r"'\''"))),
    ];
    let text = format!("mlir-opt input.mlir --{}", words.into_iter().flatten().join(" --"));

    let ran = read_pipeline(&Request { pipeline: Some(pipeline), ..Request::default() });
    let ran = ran.map(|reading| reading.entries).unwrap_or_default();
    let own = registry.passes.iter().filter(|it| it.own && ran.iter().any(|of| of.name == it.name));
    let own = own.map(|pass| &pass.name).join(", ");
    let caveats = [
        trace.tool.as_ref().map(|Toolchain { name, version, .. }| {
            format!("In place of mlir-opt, run the program of the toolchain `{name}`: {version}.")
        }),
        goes_on.then(|| format!("It makes the steps before {}.", Toolchain::HAND_OVER)),
        (!own.is_empty())
            .then(|| format!("mlir-opt lacks these passes, which are Lowerdeck's own: {own}.")),
        (request.elem_type.is_some() || request.kernel.is_some()).then(|| {
            "mlir-opt reads no templates and no tf ops. Continue from a step after the last of \
             Lowerdeck's passes, and export from there."
                .into()
        }),
        (trace.steps.iter().any(|step| step.name == UPGRADE))
            .then(|| format!("The source is in old syntax: give mlir-opt the text of {UPGRADE}.")),
        part.map(|part| format!("mlir-opt runs every part, and this is part {part}.")),
    ];
    OptCommand { text, caveats: caveats.into_iter().flatten().collect(), flags }
}

/// A pipeline that cannot be read sets nothing.
fn flags_of(request: &Request) -> OptFlags {
    let reading = read_pipeline(request).ok();
    let read = reading.as_ref().map_or(request, |reading| &reading.request);
    let Request { allow_unregistered, print, part, opt_level, .. } = *read;
    let (split_marker, llvm_passes) = (read.split_marker.clone(), read.llvm_passes.clone());
    OptFlags { allow_unregistered, print, part, split_marker, opt_level, llvm_passes }
}
