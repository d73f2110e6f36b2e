//! The whole trace of an example or of an answer: the viewer, in a dialog over the lesson.

use crate::{
    client,
    controls::sentence,
    latest::Latest,
    on_demand::on_demand,
    viewer::{Frame, PassList, StepPane, Viewer, keys},
};
use leptos::{ev, html::Dialog, prelude::*};
use lowerdeck_api::Request;
use lowerdeck_model::trace::{Compiled, Look, Standing, Viewing};
use std::sync::Arc;

#[derive(Clone, Copy, Default)]
pub struct Explorer {
    request: RwSignal<Option<Arc<Request>>>,
    viewing: RwSignal<Viewing>,
}

impl Explorer {
    pub fn open(self, request: &Request, viewing: Viewing) {
        // The steps need the inputs only if they are specialized to them.
        let run = request.run.clone().filter(|_| request.specialize);
        self.viewing.set(Viewing { wrap: true, ..viewing });
        self.request.set(Some(Arc::new(Request { run, inline_text: false, ..request.clone() })));
    }

    pub fn dialog(self) -> impl IntoView {
        move || {
            let (explorer, request) = (self, self.request.get()?);
            Some(on_demand!(tools, |explorer: Explorer, request: Arc<Request>| {
                explorer.opened(request)
            }))
        }
    }

    fn opened(self, request: Arc<Request>) -> impl IntoView {
        let (shown, failure) = (RwSignal::new(None), RwSignal::new(None));
        Latest::scoped().start(async move {
            match client::compile(&request).await {
                Ok(trace) => {
                    shown.set(Some(Arc::new(Compiled::new(request, trace, Standing::Finished))))
                }
                Err(error) => failure.set(Some(sentence(&error.to_string()))),
            }
        });
        let on_look = Callback::new(move |look| _ = self.viewing.write().apply(look));
        let viewer = Viewer::start(Frame::new(shown.into(), self.viewing.into(), on_look));
        // Escape lets go of what is chosen, before it closes the dialog.
        keys::listen(viewer, move |key| {
            let Viewing { op, value, .. } = self.viewing.get_untracked();
            let lets_go = key == "Escape" && op.or(value).is_some();
            lets_go.then(|| viewer.look(Look::ChooseNothing)).is_some()
        });
        let dialog = NodeRef::<Dialog>::new();
        dialog.on_load(|dialog| request_animation_frame(move || _ = dialog.show_modal()));
        let close = move |_| dialog.get_untracked().iter().for_each(|it| it.close());
        let status = move || failure.get().or(shown.read().is_none().then(|| "Compiling…".into()));
        view! {
            <dialog
                node_ref=dialog
                class="explorer"
                aria-label="All steps"
                on:close=move |_: ev::Event| self.request.set(None)
            >
                <PassList viewer />
                <StepPane viewer>
                    <span class="purpose warning" role="status">{status}</span>
                    <button autofocus on:click=close>"Back to the lesson"</button>
                </StepPane>
            </dialog>
        }
    }
}
