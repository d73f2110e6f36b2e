//! Checks the names in a pipeline, and puts each pass at the level where it runs.

use super::registry;
use lowerdeck_api::{Diagnostic, Trace};
use lowerdeck_mlir::{context, upstream};
use lowerdeck_text::{
    pipeline::{Entry, MODULE, bad_pipeline, parse, successor},
    words,
};

/// The ops that passes are nested under, commonest first.
const ANCHORS: [&str; 5] = ["func.func", MODULE, "gpu.module", "llvm.func", "gpu.func"];

/// Checks every name and level, and nests what was written as a flag.
pub fn resolve(mut entries: Vec<Entry>) -> Result<Vec<Entry>, Diagnostic> {
    let mut misplaced = None;
    for entry in &mut entries {
        if registry::summary(&entry.name).is_none() {
            return Err(registry::unknown(&entry.name));
        }
        entry.path.iter().try_for_each(|anchor| check_anchor(anchor))?;
        if let Some(message) = place(entry) {
            misplaced.get_or_insert(bad_pipeline(message).of_pass(&entry.name));
        }
    }
    misplaced.map_or(Ok(entries), Err)
}

/// The sound entries that come closest to one that may be misspelled, outdated or misplaced.
pub fn nearest(entry: &Entry) -> Vec<Entry> {
    let renamed = |name: &str| Entry { name: name.into(), ..entry.clone() };
    let mut entries =
        match successor(&entry.name).filter(|_| registry::summary(&entry.name).is_none()) {
            Some(passes) if passes.contains([',', '{']) => parse(passes).unwrap_or_default(),
            Some(pass) => vec![renamed(pass)],
            None if registry::summary(&entry.name).is_some() => vec![entry.clone()],
            None => registry::meant(&entry.name).map(renamed).into_iter().collect(),
        };
    for entry in &mut entries {
        // Such as the `func(...)` of old.
        entry.path.retain(|anchor| check_anchor(anchor).is_ok());
        place(entry);
    }
    entries
}

fn check_anchor(anchor: &str) -> Result<(), Diagnostic> {
    if let Some((dialect, _)) = anchor.split_once('.') {
        context().get_or_load_dialect(dialect);
    }
    let known = anchor == "any" || context().is_registered_operation(anchor);
    if known || (anchor.contains('.') && context().allow_unregistered_dialects()) {
        return Ok(());
    }
    let advice = match registry::summary(anchor) {
        Some(_) => format!(" A pass takes its options in braces: `{anchor}{{...}}`."),
        None => words::did_you_mean(anchor, ANCHORS.into_iter()),
    };
    Err(bad_pipeline(format!("The pipeline nests under `{anchor}`, which is no op.{advice}")))
}

/// Moves an entry to where it can run. Says so, unless `mlir-opt` would have done the same.
fn place(entry: &mut Entry) -> Option<String> {
    let level = entry.path.last().map_or(MODULE, String::as_str).to_owned();
    let name = entry.name.clone();
    let ours = registry::own(&name).is_some()
        || name == registry::TEST_LOWER_TO_LLVM
        || entry.applies_rewrites();
    let own_anchor = if ours { Some(MODULE.to_owned()) } else { upstream::pass_anchor(&name) };
    let fits = match &own_anchor {
        _ if ours => entry.path.is_empty(),
        _ if level == "any" => true,
        Some(anchor) => *anchor == level,
        None => upstream::pass_runs_on(&name, &level),
    };
    if fits {
        return None;
    }
    let nests_itself = entry.implicit && own_anchor.is_some();
    let first_fit = || ANCHORS.into_iter().find(|op| upstream::pass_runs_on(&name, op));
    let home = own_anchor.or_else(|| first_fit().map(str::to_owned))?;
    if home == MODULE {
        entry.path.clear();
    } else {
        entry.path.pop_if(|level| !level.ends_with(".module"));
        entry.path.push(home.clone());
    }
    let written = Trace::pipeline_of(&[entry.to_string()]);
    (!nests_itself)
        .then(|| format!("`{name}` runs on `{home}`, not on `{level}`: write `{written}`."))
}
