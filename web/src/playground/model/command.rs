//! The `mlir-opt` command that makes the same steps.

use super::{Compiled, steps};
use lowerdeck_api::{PassInfo, Request, Trace};
use lowerdeck_listing::pipeline::{self, shell_word};

const UNREGISTERED: &str = "allow-unregistered-dialect";
const GENERIC: &str = "mlir-print-op-generic";
const LOCATIONS: &str = "mlir-print-debuginfo";
const ELIDE: &str = "mlir-elide-elementsattrs-if-larger";
const SPLIT: &str = "split-input-file";

/// The request with the fields set that flags in its pipeline stand for.
pub fn with_flags(request: &Request, source: &str) -> Request {
    let text = request.pipeline.as_deref().unwrap_or_default();
    let words = text.split([' ', '\n', '\t', '=', '"', '\'']).filter(|word| !word.is_empty());
    let words: Vec<_> = words.map(|word| word.trim_start_matches('-')).collect();
    let value =
        |flag| Some(*words.get(words.iter().position(|it| *it == flag)? + 1).unwrap_or(&""));
    let is_on = |flag| value(flag).is_some_and(|value| !matches!(value, "false" | "0"));
    let mut request = request.clone();
    request.allow_unregistered |= is_on(UNREGISTERED);
    request.print.generic |= is_on(GENERIC);
    request.print.locations |= is_on(LOCATIONS);
    request.print.elide = request.print.elide.or_else(|| value(ELIDE)?.parse().ok());
    request.part = request.part.or((is_on(SPLIT) && source.contains("// -----")).then_some(1));
    request
}

pub struct Command {
    pub text: String,
    /// Why it would not give these steps as it stands.
    pub caveats: Vec<String>,
}

impl Command {
    pub fn of(compiled: &Compiled, registry: &[PassInfo]) -> Self {
        let source = compiled.request.source.as_deref().unwrap_or_default();
        let (request, trace) = (with_flags(&compiled.request, source), &compiled.trace);
        let pipeline = Trace::pipeline_of(&trace.passes);
        let flags = [
            request.allow_unregistered.then(|| UNREGISTERED.into()),
            request.print.generic.then(|| GENERIC.into()),
            request.print.locations.then(|| LOCATIONS.into()),
            request.print.elide.map(|limit| format!("{ELIDE}={limit}")),
            request.part.map(|_| SPLIT.into()),
            Some(format!("pass-pipeline={}", shell_word(&pipeline))),
        ];
        let flags: String = flags.into_iter().flatten().map(|it| format!(" --{it}")).collect();

        let passes = pipeline::read(&pipeline).unwrap_or_default();
        let own = registry.iter().filter(|it| it.own && passes.iter().any(|of| of.name == it.name));
        let own = own.map(|pass| &*pass.name).collect::<Vec<_>>().join(", ");
        let is_upgraded = trace.steps.iter().any(|step| step.name == steps::UPGRADE);
        let caveats = [
            (!own.is_empty())
                .then(|| format!("mlir-opt lacks these passes, which are Lowerdeck's own: {own}.")),
            request.elem_type.map(|_| {
                "mlir-opt reads no templates and no tf ops. Continue from a step after the last of \
                 Lowerdeck's passes, and export from there."
                    .into()
            }),
            is_upgraded.then(|| {
                format!(
                    "The source is in old syntax: give mlir-opt the text of {}.",
                    steps::UPGRADE
                )
            }),
            request.part.map(|part| format!("mlir-opt runs every part, and this is part {part}.")),
        ];
        let caveats = caveats.into_iter().flatten().collect();
        Self { text: format!("mlir-opt input.mlir{flags}"), caveats }
    }
}

/// The address of the zip of all steps, with their reproducer.
pub fn archive(trace: &Trace) -> String {
    format!("api/v1/traces/{}/archive", trace.id)
}
