//! A step's text, or its diff.

use super::{Switch, Viewer, inquiry::Question, lights};
use crate::{
    controls::{Choice, Chosen, IrView, KernelTable, Picker, Review, Shown},
    on_demand::on_demand,
};
use leptos::prelude::*;
use lowerdeck_api::{DeviceCode, Folds, StepKind};
use lowerdeck_model::trace::{Look, Spot, Toggle, View, steps};

#[component]
pub fn StepIr(viewer: Viewer, review: Option<Review>) -> impl IntoView {
    let shown = Signal::derive(move || {
        let listing = viewer.listing.get()?;
        let (syntax, diff) = (listing.syntax(), listing.base.as_ref().map(|it| it.diff.clone()));
        let base = listing.base.as_ref().map(|it| it.index).filter(|at| at + 1 != listing.index);
        let name = format!("{} {base:?}", listing.key());
        Some(Shown { name, text: listing.text.clone(), syntax, diff })
    });
    let choose = move |Chosen { side, line, value }| {
        let Some(listing) = viewer.listing.get_untracked() else { return };
        let Some((_, index, text)) = listing.sides().find(|it| it.0 == side) else { return };
        if !text.lines().nth(line - 1).is_some_and(|text| text.contains(char::is_alphabetic)) {
            return viewer.look(Look::ChooseNothing);
        }
        // A register, for one, is no value.
        let value = value.filter(|name| listing.outline(side).value(line, name).is_some());
        viewer.matched.set(0);
        viewer.look(Look::Choose(Spot { step: listing.compiled.key(index), line, value }));
    };
    let resources = move || {
        let listing = viewer.listing.get().filter(|it| it.step().kind == StepKind::Ptx)?;
        listing
            .compiled
            .trace
            .gpu
            .clone()
            .map(|code| on_demand!(extras, |code: DeviceCode| view! { <KernelTable code /> }))
    };
    // A step that changed nothing has the ops of the last that did.
    let derived = Signal::derive(move || {
        let Some(listing) = viewer.listing.get() else { return Vec::new() };
        let step = listing.compiled.trace.steps[..=listing.index].iter().rfind(|it| it.changed);
        step.map(|step| step.derived.clone()).unwrap_or_default()
    });
    let shares = Signal::derive(move || {
        let (listing, profile) = (viewer.listing.get(), viewer.frame.profile.get());
        match listing.map(|it| it.step().kind).zip(profile) {
            Some((StepKind::Source, profile)) => profile.source.clone(),
            Some((StepKind::Asm, profile)) => profile.assembly.clone(),
            _ => Vec::new(),
        }
    });
    let answer = viewer.inquirer.ask::<Folds>(0, move || {
        let listing =
            viewer.listing.get().filter(|it| it.base.is_none() && it.compiled.is_finished())?;
        listing.compiled.trace.steps[..=listing.index]
            .iter()
            .find(|it| it.name == steps::BROADCAST)?;
        let (id, shapes) = (&listing.compiled.trace.id, viewer.frame.shapes.get()?);
        Some(Question::Route(format!("traces/{id}/steps/{}/folds?shapes={shapes}", listing.index)))
    });
    let folds = Signal::derive(move || {
        answer.read().given().map(|it| it.folds.clone()).unwrap_or_default()
    });
    view! {
        {resources}
        <Show when=move || viewer.shows_diff() && viewer.viewing.read().view != View::Compare>
            <DiffBar viewer />
        </Show>
        <IrView
            label="IR"
            shown
            side_by_side=viewer.is_on(Toggle::SideBySide)
            wrap=viewer.is_on(Toggle::Wrap)
            lights=lights::follow(viewer)
            review
            derived
            shares
            folds
            on_choose=choose
        />
    }
}

#[component]
fn DiffBar(viewer: Viewer) -> impl IntoView {
    let syntax = Memo::new(move |_| Some(viewer.frame.shown.get()?.syntax(viewer.selected.get()?)));
    let base = Memo::new(move |_| {
        let shown = viewer.frame.shown.get()?;
        let base = steps::exactly(&shown.trace.steps, &viewer.viewing.read().against)?;
        (Some(shown.syntax(base)) == syntax.get()).then_some(base)
    });
    let choices = Signal::derive(move || {
        let mut choices = vec![Choice::new("", "the step before")];
        let Some(shown) = viewer.frame.shown.get() else { return choices };
        let listed = shown.listed(base.get(), false).into_iter();
        let alike = listed.filter(|&at| Some(shown.syntax(at)) == syntax.get());
        let label = |at: usize| format!("{at}. {}", shown.trace.steps[at].name);
        choices.extend(alike.map(|at| Choice::new(at.to_string(), label(at))));
        choices
    });
    let value = Signal::derive(move || base.get().map(|at| at.to_string()).unwrap_or_default());
    let pick = move |at: String| {
        viewer.look(Look::Against(at.parse().map(|at| viewer.key(at)).unwrap_or_default()))
    };
    view! {
        <div class="bar-of-view">
            <Picker label="Against" choices value on_pick=pick />
            <span class="spacer" />
            {Switch::SIDE_BY_SIDE.button(viewer)}
        </div>
    }
}
