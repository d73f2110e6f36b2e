//! A diagnostic's way out, with what it would change.

use crate::{
    controls::{self, with_code},
    latest::Latest,
    playground::work::Playground,
};
use leptos::prelude::*;
use lowerdeck_api::Fix;
use lowerdeck_listing::{Change, Diff, Syntax, pipeline};
use std::sync::Arc;

const MAX_ROWS: usize = 40;

#[component]
pub fn FixOffer(page: Playground, fix: Fix) -> impl IntoView {
    let of_source = RwSignal::new(None);
    if let Some(mended) = fix.source.as_deref().map(Arc::from) {
        let source = page.state.read_untracked().program.source.clone();
        Latest::scoped()
            .start(async move { of_source.set(Some(controls::diff(source, mended).await)) });
    }
    let of_pipeline = fix.pipeline.as_deref().map(|new| {
        let given = page.state.read_untracked().program.options.pipeline.clone();
        let [old, new] =
            pass_lines(untrack(|| page.passes.get()), given.as_deref().unwrap_or("auto"), new);
        changes(&Diff::new(old.into(), new.into()), None)
    });
    let (label, offered) = (with_code(&fix.label), fix.clone());
    view! {
        <button class="fix" disabled=move || !page.offers(&offered) on:click=move |_| page.apply(&fix)>{label}</button>
        {of_pipeline}
        {move || of_source.get().map(|diff| changes(&diff, Some(Syntax::Mlir)))}
    }
}

/// Both pipelines with a pass to a line, and spelled alike as far as the page can read them.
fn pass_lines(read: Option<Vec<pipeline::Pass>>, old: &str, new: &str) -> [String; 2] {
    let lines = |passes: Vec<pipeline::Pass>| {
        passes.iter().filter(|pass| !pass.off).map(|pass| format!("{pass}\n")).collect()
    };
    let flags = |text: &str| {
        let words = text.split([' ', '\n', ',']).filter(|word| !word.is_empty());
        words.map(|word| format!("{}\n", word.trim_start_matches('-'))).collect()
    };
    let read = read.filter(|passes| !passes.is_empty());
    [(read, old), (pipeline::read(new), new)]
        .map(|(read, text)| read.map_or_else(|| flags(text), lines))
}

/// The lines that change, each run of them with one neighbour on either side.
fn changes(diff: &Diff, syntax: Option<Syntax>) -> AnyView {
    let rows = diff.inline();
    let is_change = |at: usize| {
        rows.get(at).is_some_and(|it| matches!(it.change, Change::Added | Change::Removed))
    };
    let is_near = |at: usize| (at.saturating_sub(1)..=at + 1).any(is_change);
    let mut shown: Vec<_> = (rows.iter().enumerate())
        .map(|(at, row)| if is_near(at) { (row.change, &*row.text) } else { (Change::Gap, "⋯") })
        .collect();
    shown.dedup_by(|a, b| a.0 == Change::Gap && b.0 == Change::Gap);
    if shown.len() > MAX_ROWS {
        shown.splice(MAX_ROWS.., [(Change::Gap, "⋯ and more")]);
    }
    controls::excerpt(shown.into_iter(), syntax)
}
