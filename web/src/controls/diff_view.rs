//! The diff of any two texts.

use super::{IrView, Shown};
use crate::latest::Latest;
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use leptos::prelude::*;
use lowerdeck_listing::{Diff, Syntax};
use std::sync::Arc;

/// How long a diff may keep the page from drawing.
const TURN_MS: f64 = 12.0;

/// Takes turns with the page, and ends when its future is dropped.
pub async fn diff(old: Arc<str>, new: Arc<str>) -> Arc<Diff> {
    let mut resumed = Date::now();
    let pause = async move || {
        if Date::now() - resumed > TURN_MS {
            TimeoutFuture::new(0).await;
            resumed = Date::now();
        }
    };
    Arc::new(Diff::paced(old, new, pause).await)
}

/// `texts` are the old one and the new one. The last diff stays until the next is ready.
#[component]
pub fn TextDiff(
    label: &'static str,
    #[prop(into)] texts: Signal<Option<([Arc<str>; 2], Syntax)>>,
    #[prop(into)] side_by_side: Signal<bool>,
    #[prop(into)] wrap: Signal<bool>,
    /// Is set to each diff as it is shown.
    #[prop(default = RwSignal::new(None))]
    made: RwSignal<Option<Arc<Diff>>>,
) -> impl IntoView {
    let shown = RwSignal::new(None);
    let task = Latest::scoped();
    Effect::new(move || {
        let Some(([old, text], syntax)) = texts.get() else { return };
        task.start(async move {
            let diff = Some(diff(old, text.clone()).await);
            made.set(diff.clone());
            shown.set(Some(Shown { name: String::new(), text, syntax, diff }));
        });
    });
    view! { <IrView label shown side_by_side wrap /> }
}

#[component]
pub fn DiffSize(diff: Arc<Diff>) -> impl IntoView {
    match [diff.added(), diff.removed()] {
        [0, 0] if diff.old == diff.new => "no change".into_any(),
        [0, 0] => "only names or indentation changed".into_any(),
        [added, removed] => {
            view! { <ins>"+" {added}</ins> " " <del>"−" {removed}</del> }.into_any()
        }
    }
}
