//! Gives a renamed function of the runner libraries its present name.

use super::Advice;
use crate::{Rehearsal, Settings, compile};
use itertools::Itertools;
use lowerdeck_api::{Fix, Position, Request};
use lowerdeck_runtime::{missing_symbols, successor};
use lowerdeck_text::words;

fn missing_in(request: &Request, settings: &Settings) -> Option<Vec<String>> {
    let program = compile(request, settings, Rehearsal::default(), &mut drop);
    program.ok().map(|program| missing_symbols(&program))
}

pub fn rename(request: &Request, settings: &Settings) -> Option<Advice> {
    let renamed =
        missing_in(request, settings)?.iter().filter_map(|name| successor(name)).collect_vec();
    let (submitted, (first, new)) = (request.source.as_deref()?, renamed.first()?);
    let source = renamed.iter().fold(submitted.to_owned(), |text, (old, new)| {
        let symbol = words::regex(&format!(r"@(_mlir_ciface_)?{}(?-u:\b)", regex::escape(old)));
        symbol.replace_all(&text, format!("@${{1}}{new}")).into_owned()
    });
    let source = Some(source);
    missing_in(&Request { source: source.clone(), ..request.clone() }, settings)
        .filter(Vec::is_empty)?;

    let symbol = format!("@{first}");
    let lines = submitted.trim_start_matches('\u{feff}').lines().zip(1..);
    let position =
        lines.filter(|(text, _)| !text.trim_start().starts_with("//")).find_map(|(text, line)| {
            Some(Position { line, column: text[..text.find(&symbol)?].chars().count() + 1 })
        });
    let pairs = renamed.iter().map(|(old, new)| format!("`{old}` to `{new}`"));
    let sentence = format!("Tried: rename {}; then the program links.", words::list(pairs, "and"));
    let label =
        if renamed.len() == 1 { format!("Rename it to {new}") } else { "Rename them".into() };
    Some(Advice { sentence, fix: Fix { label, source, ..Fix::default() }, position })
}
