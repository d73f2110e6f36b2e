//! The selected step: its IR, or its diff from the step before.

use crate::{
    code::Viewer,
    controls::CopyButton,
    playground::model::{Listing, Listings, Phase, Playground, Visit, steps},
    units,
};
use leptos::{html::Div, prelude::*};
use lowerdeck_api::StepKind;
use lowerdeck_listing::{Change, Syntax};
use std::sync::Arc;

#[component]
pub fn StepPane(page: Playground) -> impl IntoView {
    let listings = Listings::follow(page);
    let current = listings.current;
    let wrap = Memo::new(move |_| page.state.read().wrap);
    let follow = Memo::new(move |_| page.state.read().follow.clone());
    let set_follow = move |event| {
        page.change(Visit::Same, |state| state.follow = event_target_value(&event));
    };
    let host = NodeRef::<Div>::new();
    Effect::new(move || {
        let Some(viewer) = host.get().map(|host| Viewer::new(&host, "IR")) else { return };
        let [wrapper, follower] = [viewer.clone(), viewer.clone()];
        Effect::new(move || follower.follow(&follow.read()));
        Effect::new(move || wrapper.wrap(wrap.get()));
        Effect::new(move |before: Option<Option<Arc<Listing>>>| {
            current.get().inspect(|listing| show(&viewer, listing, before.flatten().as_deref()))
        });
    });

    let of = move |part: fn(&Listing) -> String| move || current.read().as_deref().map(part);
    let continuable = move || {
        // Text whose constants were elided is no longer the program.
        let listing = current.get().filter(|it| it.compiled.request.print.elide.is_none());
        listing.filter(|it| it.compiled.finished && it.step().kind == StepKind::Mlir)
    };
    let continue_here = move |_| {
        if let Some(listing) = continuable() {
            page.continue_from(&listing.compiled.trace, listing.index, listing.text.clone());
        }
    };
    let warning = move || {
        let is_stale = matches!(page.compilation.phase.get(), Phase::Unparsed | Phase::Unanswered);
        let stale = match current.read().is_some() {
            true => "Showing the last good trace.",
            false => "The passes appear here once the source compiles.",
        };
        listings.failure.get().or(is_stale.then(|| stale.to_owned()))
    };
    view! {
        <section class="pane listing" aria-label="Step">
            <header>
                <h2>{of(|listing| listing.step().name.clone())}</h2>
                <span class="spacer" />
                <button
                    title="Show what this pass changed (D)"
                    aria-pressed=move || page.state.read().diff.to_string()
                    on:click=move |_| page.change(Visit::New, |state| state.diff ^= true)
                >
                    "Diff"
                </button>
                <button
                    title="Print ops in MLIR's generic form (G)"
                    aria-pressed=move || page.state.read().options.print.generic.to_string()
                    on:click=move |_| page.change(Visit::New, |it| it.options.print.generic ^= true)
                >
                    "Generic"
                </button>
                <button
                    title="Wrap long lines (W)"
                    aria-pressed=move || wrap.get().to_string()
                    on:click=move |_| page.change(Visit::Same, |state| state.wrap ^= true)
                >
                    "Wrap"
                </button>
                <button
                    title="Edit this IR, with the remaining passes as the pipeline"
                    disabled=move || continuable().is_none()
                    on:click=continue_here
                >
                    "Continue from here"
                </button>
            </header>
            <div class="about">
                <Show when=move || warning().is_none() fallback=move || view! {
                    <span class="summary warning">{warning}</span>
                }>
                    <span class="summary" title=of(summary)>{of(summary)}</span>
                </Show>
                <span class="size">
                    {move || current.get().map(|it| size(&it, page.state.read().diff))}
                </span>
                <input
                    type="text"
                    aria-label="Follow"
                    title="Every step opens at its first line with this text"
                    placeholder="follow text"
                    spellcheck="false"
                    prop:value=move || follow.get()
                    on:input=set_follow
                />
                <CopyButton
                    what="the IR"
                    text=move || of(|listing| listing.text.to_string())().unwrap_or_default()
                />
            </div>
            <div class="viewer" node_ref=host />
        </section>
    }
}

fn show(viewer: &Viewer, listing: &Listing, before: Option<&Listing>) {
    // While steps stream in, the same text comes again and again. A selection in it must last.
    if before.is_some_and(|before| before.text == listing.text && before.diff == listing.diff) {
        return;
    }
    // After an edit, a person wants to see what became of the lines that they were reading.
    let keep_place = before.is_some_and(|before| {
        before.key() == listing.key() && before.diff.is_some() == listing.diff.is_some()
    });
    let syntax = match listing.step().kind {
        StepKind::Source | StepKind::Mlir => Syntax::Mlir,
        StepKind::LlvmIr => Syntax::LlvmIr,
        StepKind::Asm | StepKind::Ptx => Syntax::Assembly,
    };
    match &listing.diff {
        Some(diff) => viewer.show_diff(diff.clone(), syntax, keep_place),
        None => viewer.show_text(&listing.text, syntax, keep_place),
    }
}

fn summary(listing: &Listing) -> String {
    listing.step().summary.clone()
}

fn size(listing: &Listing, wants_diff: bool) -> AnyView {
    let step = listing.step();
    let Some(diff) = &listing.diff else {
        let lines = units::count(step.lines, "line");
        let has_diff = steps::has_diff(&listing.compiled.trace.steps, listing.index);
        let lack = if wants_diff && !has_diff { "nothing to compare with · " } else { "" };
        return format!("{lack}{lines}").into_any();
    };
    match [Change::Added, Change::Removed].map(|change| diff.count(change)) {
        [0, 0] if step.changed => "only names or indentation changed".into_any(),
        [0, 0] => "no change".into_any(),
        [added, removed] => {
            view! { <ins>"+" {added}</ins> " " <del>"−" {removed}</del> }.into_any()
        }
    }
}
