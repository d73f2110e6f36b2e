//! Has a request's tool do its part. It runs three times side by side, since its flags for printing
//! hold for a whole run: for the parsed module, for the dumps, and for the module to hand over.

use super::{
    offered::{Toolchains, unusable},
    opened::Opened,
};
use crate::{Limits, protocol};
use foldhash::fast::RandomState;
use futures_util::{StreamExt, TryStreamExt, stream};
use lowerdeck_api::{Diagnostic, PrintOptions, Request};
use lowerdeck_compiler::{Errand, Printed, ToolPass, Visit, toolchain_of};
use lowerdeck_text::log::{self, Item};
use moka::sync::Cache;
use std::{
    io,
    sync::{Arc, LazyLock},
    time::Duration,
};

/// A rehearsal, a compile and a twin all need the same visit, one after the other.
static RECENT: LazyLock<Cache<Vec<u8>, Arc<Visit>, RandomState>> = LazyLock::new(|| {
    let weigh =
        |key: &Vec<u8>, it: &Arc<Visit>| u32::try_from(key.len() + it.size()).unwrap_or(u32::MAX);
    Cache::builder()
        .max_capacity(256 << 20)
        .weigher(weigh)
        .time_to_idle(Duration::from_secs(60))
        .build_with_hasher(RandomState::default())
});

const LOCATIONS: &str = "--mlir-print-debuginfo";
const UNREGISTERED: &str = "--allow-unregistered-dialect";
const DUMPS: &str = "--mlir-print-ir-after-all";

/// `None` for a request that needs no tool. With `for_provenance`, the steps come twice.
pub async fn visit(
    request: &Request,
    for_provenance: bool,
    toolchains: &Toolchains,
    limits: &Limits,
) -> Result<Option<Arc<Visit>>, Diagnostic> {
    let Some(name) = toolchain_of(request) else { return Ok(None) };
    let tool = toolchains.open(&name, limits).await?;
    let key = protocol::encode(&(&tool.info, for_provenance, request))
        .map_err(|it| unusable(&name, it))?;
    if let Some(known) = RECENT.get(&key) {
        return Ok(Some(known));
    }
    let errand = lowerdeck_compiler::errand(request, &name, &tool.passes)?;
    if errand.entries.len() > limits.passes {
        let message =
            format!("The pipeline is over the limit of {} passes (`--max-passes`).", limits.passes);
        return Err(Diagnostic::over(lowerdeck_api::Limit::Passes, message));
    }
    let visit = Arc::new(
        run(&tool, errand, for_provenance, limits).await.map_err(|it| unusable(&name, it))?,
    );
    RECENT.insert(key, Arc::clone(&visit));
    Ok(Some(visit))
}

fn printing(PrintOptions { generic, locations, elide }: PrintOptions, input: &str) -> Vec<String> {
    let resources = elide.filter(|_| lowerdeck_text::has(input, "dialect_resources"));
    let flags = [
        generic.then(|| "--mlir-print-op-generic".into()),
        locations.then(|| LOCATIONS.into()),
        elide.map(|it| format!("--mlir-elide-elementsattrs-if-larger={}", it.min(1 << 31))),
        resources
            .map(|it| format!("--mlir-elide-resource-strings-if-larger={}", 8 * it.min(1 << 28))),
    ];
    flags.into_iter().flatten().collect()
}

async fn run(
    tool: &Opened,
    errand: Errand,
    for_provenance: bool,
    limits: &Limits,
) -> io::Result<Visit> {
    let Errand {
        mut input,
        shown_input,
        entries,
        print,
        is_serialized,
        is_handed_generic,
        allows_unregistered,
    } = errand;
    let mut visit = Visit { toolchain: tool.info.clone(), ..Visit::default() };
    if is_serialized && let Some(stablehlo) = deserialize(tool, &input, limits).await? {
        input = stablehlo;
    }
    let resolved = stream::iter(entries).map(|it| tool.resolve(it, limits)).buffered(4);
    for (entry, passes) in resolved.try_collect::<Vec<_>>().await? {
        visit.passes.extend(passes.into_iter().map(|pass| {
            ToolPass {
                entry: visit.entries.len(),
                summary: tool
                    .passes
                    .iter()
                    .find(|it| it.name == pass.name)
                    .map(|it| it.summary.clone())
                    .unwrap_or_default(),
                text: pass.to_string(),
                is_nested: !pass.path.is_empty(),
                name: pass.name,
            }
        }));
        visit.entries.push(entry.to_string());
    }

    let passes = format!("--pass-pipeline=builtin.module({})", visit.entries.join(","));
    let run = async |input: &str, print, more: &[&str]| {
        let more = more.iter().copied().chain(allows_unregistered.then_some(UNREGISTERED));
        let flags = printing(print, input).into_iter().chain(more.map(String::from));
        tool.run(&flags.collect::<Vec<_>>(), input.as_bytes(), limits).await
    };
    let (shown, whole) = (
        shown_input.as_ref().unwrap_or(&input),
        PrintOptions { generic: is_handed_generic, locations: true, elide: None },
    );
    let (dumping, handing) = ([&passes, DUMPS, "--mlir-timing"], [&*passes]);
    (visit.parsed, visit.dumped, visit.handed) = tokio::try_join!(
        run(shown, print, &[]),
        run(shown, print, &dumping),
        run(&input, whole, &handing)
    )?;
    visit.dumped.stdout = String::new();
    if for_provenance {
        let (print, in_line) =
            (PrintOptions { locations: true, ..print }, "--mlir-print-local-scope");
        let (parsing, dumping) = ([in_line], [in_line, &passes, DUMPS]);
        visit.located = Some(
            tokio::try_join!(run(&input, print, &parsing), run(&input, print, &dumping))?.into(),
        );
    }
    Ok(visit)
}

/// VHLO as StableHLO. `iree-opt` has the passes for that only at the head of a pipeline, so this
/// takes the dump before the first that it has by name, and leaves what becomes of the rest.
async fn deserialize(tool: &Opened, input: &str, limits: &Limits) -> io::Result<Option<String>> {
    let flags = [
        "--pass-pipeline=builtin.module(iree-stablehlo-input-transformation-pipeline)",
        "--mlir-print-ir-before=chlo-legalize-to-stablehlo",
        "--mlir-print-ir-module-scope",
        LOCATIONS,
        UNREGISTERED,
    ];
    let (Printed { stderr, .. }, mut first) =
        (tool.run(&flags.map(String::from), input.as_bytes(), limits).await?, None);
    log::read(&stderr, &mut |item| {
        if let (Item::Step(step), None) = (item, &first) {
            first = step.text.map(|it| it.to_string());
        }
    });
    Ok(first)
}
