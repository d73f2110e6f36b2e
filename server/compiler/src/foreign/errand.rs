//! Which tool a request needs, and what that is to do. Nothing here touches MLIR.

use crate::toolchain;
use itertools::Itertools;
use lowerdeck_api::{
    Diagnostic, Kind, Language, PassInfo, PrintOptions, Request, Rewrites, Toolchain,
};
use lowerdeck_text::{
    frameworks::{self, dialects_in},
    has,
    pipeline::{self, Entry, Reading},
    source::Source,
    tool::without_locations,
    upgrade::upgrade,
    words,
};

/// What `auto` and `plain` have a tool do to a text that has one of some words, as far as the tool
/// has these passes. What StableHLO is left after them, `stablehlo-to-linalg` takes.
#[rustfmt::skip]
const PREPARATIONS: &[(&[&str], &str)] = &[
    (&["chlo.", "vhlo."], "func.func(chlo-legalize-to-stablehlo)"),
    (&["hlo.einsum"], "func.func(iree-stablehlo-preprocessing-einsum-to-dot-general)"),
    (&["hlo.batch_norm"], "func.func(iree-stablehlo-preprocessing-unfuse-batch-norm)"),
    (&["tuple<"], "inline,iree-stablehlo-preprocessing-flatten-cfg-tuples,\
        func.func(iree-stablehlo-legalize-control-flow),\
        iree-stablehlo-preprocessing-flatten-scf-tuples,func.func(iree-stablehlo-canonicalize)"),
    (&["hlo."], "inline,symbol-dce"),
    (&["torch.", "tm_tensor."], "torchdynamo-export-to-torch-backend-pipeline,\
        torch-backend-to-linalg-on-tensors-backend-pipeline,\
        func.func(torch-iree-tm-tensor-to-linalg-ext,\
        iree-linalg-ext-decompose-aggregated-ops{filter-ops=iree_linalg_ext.attention}),\
        one-shot-bufferize{dialect-filter=iree_linalg_ext allow-unknown-ops copy-before-write \
        unknown-type-conversion=identity-layout-map},\
        func.func(iree-linalg-ext-to-loops),canonicalize,symbol-dce"),
];

/// `None` for the MLIR inside.
pub fn toolchain_of(request: &Request) -> Option<String> {
    let source = request.source.as_deref().filter(|_| request.language == Language::Mlir)?;
    match request.toolchain.as_deref().map(str::trim).filter(|it| !it.is_empty()) {
        Some(name) => Some(name.to_ascii_lowercase()).filter(|it| it != Toolchain::BUILTIN),
        // Such a request is for a look at ops in generic form, which takes no tool.
        None if request.allow_unregistered => None,
        None => {
            let dialects = dialects_in(source);
            // Templates have dialects of ours, as StableHLO has no tensors of unknown rank.
            let is_template = || {
                dialects.iter().all(|it| matches!(*it, "mhlo" | "chlo"))
                    && (request.elem_type.is_some()
                        || has(source, "tensor<*x")
                        || has(source, "elem_type"))
            };
            (!dialects.is_empty() && !is_template()).then(|| Toolchain::FOR_FRAMEWORKS.into())
        }
    }
}

/// A pipeline's entries for the tool, and then those for us, if the tool is to hand over. It does
/// so at the first pass that is ours alone, if not sooner.
pub fn split(mut entries: Vec<Entry>) -> (Vec<Entry>, Option<Vec<Entry>>) {
    let due = (entries.first().is_some_and(Entry::applies_rewrites)).then(|| entries.remove(0));
    let is_ours = |it: &Entry| {
        [Toolchain::HAND_OVER, Rewrites::PASS].contains(&&*it.name) || toolchain::is_own(&it.name)
    };
    let ours = entries.iter().position(is_ours).map(|at| entries.split_off(at));
    let ours = (ours.is_some() || due.is_some()).then(|| {
        own_part(
            due.into_iter()
                .chain(ours.into_iter().flatten())
                .sorted_by_key(|it| it.name != Toolchain::HAND_OVER)
                .collect(),
        )
    });
    (entries, ours)
}

/// The entries after `hand-over`, or all if there is none.
pub fn own_part(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.split_off(
        entries.iter().rposition(|it| it.name == Toolchain::HAND_OVER).map_or(0, |at| at + 1),
    )
}

/// The tool for frameworks has no MHLO, so that is given to it as StableHLO.
pub fn source_for_tool(mut source: Source, toolchain: &str) -> Source {
    if toolchain == Toolchain::FOR_FRAMEWORKS && dialects_in(&source.text).contains("mhlo") {
        source.upgrade(&frameworks::as_stablehlo(&source.text));
        source.upgrade(&upgrade(&source.text));
    }
    source
}

pub struct Errand {
    /// What the tool reads. Each op's location will be its place in this.
    pub input: String,
    /// What it reads for the steps instead, if they are to show the text's own locations.
    pub shown_input: Option<String>,
    pub entries: Vec<Entry>,
    pub print: PrintOptions,
    /// The module is in VHLO, which has to become StableHLO first.
    pub is_serialized: bool,
    /// StableHLO is handed over in generic form, as we have no parser for its own.
    pub is_handed_generic: bool,
    /// Exports carry attributes of dialects that say nothing of the result, such as shardings.
    pub allows_unregistered: bool,
}

impl Errand {
    /// `passes` are those that the tool has.
    pub fn new(
        reading: Reading,
        source: Source,
        name: &str,
        passes: &[PassInfo],
    ) -> Result<Self, Diagnostic> {
        let is_known = |entry: &Entry| passes.iter().any(|it| it.name == entry.name);
        let names_the_place = reading.entries.iter().any(|it| it.name == Toolchain::HAND_OVER);
        let (mut entries, _) = split(reading.entries);
        if let Some(Entry { name: pass, .. }) = entries.iter().find(|it| !is_known(it)) {
            let near = words::did_you_mean(pass, passes.iter().map(|it| &*it.name));
            let message = format!("There is no pass `{pass}` in the toolchain `{name}`.{near}");
            return Err(Diagnostic::error(Kind::UnknownPass, message).of_pass(pass));
        }
        let Request { print, allow_unregistered, .. } = reading.request;
        let text = source.text;
        let dialects = dialects_in(&text);
        let is_hlo = dialects.iter().any(|it| it.ends_with("hlo"));
        if reading.rest.is_some() && !names_the_place && !dialects.is_empty() {
            let applies = |words: &[&str]| {
                is_hlo != words.contains(&"torch.") && words.iter().any(|it| has(&text, it))
            };
            let rows = PREPARATIONS.iter().filter(|(words, _)| applies(words));
            entries.extend(
                pipeline::parse(&rows.map(|it| it.1).join(","))?.into_iter().filter(is_known),
            );
        }
        let (input, is_serialized) = (without_locations(&text), dialects.contains("vhlo"));
        let shown_input = (print.locations && !is_serialized).then_some(text);
        Ok(Self {
            input,
            shown_input,
            entries,
            print,
            is_serialized,
            is_handed_generic: is_hlo,
            allows_unregistered: is_hlo || allow_unregistered,
        })
    }
}
