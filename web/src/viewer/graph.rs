//! The dataflow of one function of the step.

use super::Viewer;
use crate::controls::{Choice, Graph, Picker};
use leptos::prelude::*;
use lowerdeck_listing::{Side, find};
use lowerdeck_model::{
    trace::{Look, Spot},
    units,
};
use std::sync::Arc;

/// More can be neither laid out at once nor read.
const MAX_NODES: usize = 150;

#[component]
pub fn StepGraph(viewer: Viewer) -> impl IntoView {
    let lit = Memo::new(move |_| {
        let Some(listing) = viewer.listing.get() else { return Vec::new() };
        let op = viewer.viewing.read().op.clone().filter(|op| op.step == listing.key());
        viewer.trails.lines(listing.index, op.map(|op| op.line))
    });
    let sought = viewer.sought;
    let centre = Memo::new(move |_| {
        let found = || find(&viewer.listing.get()?.text, &sought.read().0, sought.read().1).next();
        lit.read().first().copied().or_else(|| Some(found()?.line))
    });
    let functions = Memo::new(move |_| {
        viewer.listing.get().map(|it| it.outline(Side::New).functions()).unwrap_or_default()
    });
    let function = Memo::new(move |_| {
        let (functions, viewing) = (functions.read(), viewer.viewing.read());
        let named = functions.iter().find(|it| it.name == viewing.function);
        let around =
            || functions.iter().find(|it| centre.get().is_some_and(|at| it.lines.contains(&at)));
        named.or_else(around).or(functions.first()).cloned()
    });
    let whole = Memo::new(move |_| {
        let flow = viewer
            .listing
            .get()
            .zip(function.get())
            .map(|(it, of)| it.outline(Side::New).dataflow(&of));
        Arc::new(flow.unwrap_or_default())
    });
    let flow = Memo::new(move |_| match whole.get() {
        whole if whole.nodes.len() <= MAX_NODES => whole,
        whole => Arc::new(whole.around(centre.get().unwrap_or(0), MAX_NODES)),
    });
    let remark = move || {
        let (count, constants) = (whole.read().nodes.len(), whole.read().constants);
        let nodes = units::count(count, "node");
        match (count, constants) {
            (0, _) => "This step has no function with ops to draw.".to_owned(),
            _ if count > MAX_NODES => format!(
                "Too large to draw whole: these are {MAX_NODES} of {nodes}. \
                 Click an op to see those around it."
            ),
            (_, 0) => nodes,
            _ => format!("{nodes}, without {}", units::count(constants, "constant")),
        }
    };
    let choose = move |line| {
        if let Some(listing) = viewer.listing.get_untracked() {
            viewer.look(Look::Choose(Spot { step: listing.key(), line, value: None }));
        }
    };
    let choices = move || functions.read().iter().map(|it| Choice::plain(&it.name)).collect();
    let in_sight =
        move || if lit.read().is_empty() { centre.get().into_iter().collect() } else { lit.get() };
    view! {
        <div class="bar-of-view">
            <Picker
                label="Function"
                bare=true
                choices=Signal::derive(choices)
                value=Signal::derive(move || function.get().map(|it| it.name).unwrap_or_default())
                on_pick=move |name| viewer.look(Look::Draw(name))
            />
            <span class="remark" title=remark>{remark}</span>
        </div>
        <Graph flow lit=Signal::derive(in_sight) on_choose=choose />
    }
}
