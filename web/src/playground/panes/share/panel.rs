//! The Share button, and its panel.

use super::freeze::{Screen, Shared};
use crate::{
    client::Error,
    code::copy_text,
    controls::{CopyButton, sentence},
    latest::Latest,
    link::notes::{LinesField, NoteForm, NoteList},
    on_demand::on_demand,
    playground::work::Playground,
};
use leptos::{ev, html::Div, prelude::*};
use lowerdeck_api::{Request, link::Note};
use lowerdeck_listing::Lines;
use lowerdeck_model::link::quote;
use std::sync::Arc;

#[derive(Clone, Copy)]
struct Sharing {
    page: Playground,
    shared: RwSignal<Option<Shared>>,
    /// What was last done, or why it was not.
    status: RwSignal<Result<&'static str, String>>,
    /// The last link's notes. They fit the next, as long as it is of the same program.
    kept: StoredValue<Option<(Arc<Request>, Vec<Note>)>>,
    draft: RwSignal<String>,
    task: Latest,
}

impl Sharing {
    fn share(self) {
        let (screen, request) = untrack(|| (Screen::of(self.page), self.program()));
        let kept = self.kept.get_value().filter(|kept| kept.0 == request);
        self.shared.set(None);
        self.await_link(screen.share(kept.map(|kept| kept.1).unwrap_or_default()), || ());
    }

    /// Every log has one request, so its id stands in for its text.
    fn program(self) -> Arc<Request> {
        let log = self.page.state.read_untracked().log.id.clone();
        let log = log.map(|id| Arc::new(Request { source: Some(id), ..Request::default() }));
        log.unwrap_or_else(|| self.page.request.get_untracked())
    }

    fn change_notes(self, change: impl FnOnce(&mut Vec<Note>), done: impl FnOnce() + 'static) {
        let Some(shared) = self.shared.get_untracked() else { return };
        let mut notes = shared.link.notes.clone();
        change(&mut notes);
        self.await_link(shared.with_notes(notes), done);
    }

    fn await_link(
        self,
        link: impl Future<Output = Result<Shared, Error>> + 'static,
        done: impl FnOnce() + 'static,
    ) {
        let program = self.program();
        self.status.set(Ok("Making a link…"));
        self.task.start(async move {
            match link.await {
                Ok(shared) => {
                    self.kept.set_value(Some((program, shared.link.notes.clone())));
                    self.shared.set(Some(shared));
                    done();
                    self.copy().await;
                }
                Err(error) => {
                    let cause = sentence(&error.to_string());
                    self.status
                        .set(Err(format!("No link was made. {cause} Your work is still here.")));
                }
            }
        });
    }

    async fn copy(self) {
        let Some(url) = self.shared.get_untracked().map(|shared| shared.url()) else { return };
        // Some browsers allow a copy only within the click itself.
        let copied = copy_text(&url).await.is_ok();
        self.status.set(Ok(if copied { "The link is copied." } else { "The link is ready." }));
    }

    fn choose(self, lines: Option<Lines>) {
        self.shared.update(|shared| shared.iter_mut().for_each(|it| it.place.lines = lines));
        // What was copied is no longer this address.
        self.status.set(Ok("The link is ready."));
    }
}

#[component]
pub fn Share(page: Playground) -> impl IntoView {
    let (panel, clicks) = (NodeRef::<Div>::new(), RwSignal::new(0));
    let click = move |_: ev::MouseEvent| {
        // The same click closes a panel that is open.
        if !panel.get_untracked().is_some_and(|it| it.matches(":popover-open") == Ok(true)) {
            *clicks.write() += 1;
        }
    };
    let was_clicked = move || clicks.get() > 0;
    view! {
        <button class="primary share-button" popovertarget="share" on:click=click>"Share"</button>
        <div
            node_ref=panel
            id="share"
            class="export share"
            popover="auto"
            role="group"
            aria-label="Share"
        >
            <Show when=was_clicked>
                {on_demand!(tools, |page: Playground, clicks: RwSignal<u32>| {
                    progress(page, clicks)
                })}
            </Show>
        </div>
    }
}

/// Makes a link at each click.
fn progress(page: Playground, clicks: RwSignal<u32>) -> impl IntoView {
    let (shared, kept, draft, task) = Default::default();
    let sharing = Sharing { page, shared, status: RwSignal::new(Ok("")), kept, draft, task };
    Effect::watch(move || clicks.track(), move |_, _, _| sharing.share(), true);
    let has_link = Memo::new(move |_| shared.read().is_some());
    let has_failed = move || sharing.status.read().is_err();
    view! {
        <p aria-live="polite" class:fault=has_failed>
            {move || sharing.status.get().map_or_else(|cause| cause, Into::into)}
        </p>
        <Show when=move || has_link.get()>
            <Made sharing />
        </Show>
        <Show when=move || has_failed() && !has_link.get()>
            <button on:click=move |_| sharing.share()>"Try again"</button>
        </Show>
    }
}

#[component]
fn Made(sharing: Sharing) -> impl IntoView {
    let Sharing { page, shared, draft, .. } = sharing;
    let url = move || shared.get().map(|it| it.url()).unwrap_or_default();
    let for_review = move || {
        let text =
            |it: Shared| quote::markdown(&it.link.title, &it.listing, it.place.lines, &it.url());
        shared.get_untracked().map(text).unwrap_or_default()
    };
    let holds = move || {
        let shared = shared.get()?;
        let title = quote::title(&shared.link.title, &shared.listing, shared.place.lines);
        Some(match shared.link.trace.run {
            Some(_) => format!("{title}. It keeps every step, and the run's outputs and times."),
            None => format!("{title}. It keeps every step, and no run."),
        })
    };
    let lines = Signal::derive(move || shared.get()?.place.lines);
    let count = Signal::derive(move || shared.get().map_or(0, |it| it.listing.step().lines));
    let pin = move |line, text| {
        let step = shared.get_untracked().map_or(0, |it| it.listing.index);
        let push = |notes: &mut Vec<Note>| notes.push(Note { step, line, text });
        sharing.change_notes(push, move || draft.set(String::new()));
    };
    let open = move |index: usize| {
        if let Some(shared) = shared.get_untracked() {
            page.viewer.select(shared.link.notes[index].step);
            sharing.share();
        }
    };
    let remove = move |index| sharing.change_notes(|notes| drop(notes.remove(index)), || ());
    let link = Memo::new(move |_| shared.get().map(|it| it.link.clone()));
    let notes =
        move || link.get().map(|link| view! { <NoteList link on_open=open on_remove=remove /> });
    let is_writing = RwSignal::new(!draft.read_untracked().is_empty());
    view! {
        <input type="text" readonly aria-label="Link" prop:value=url />
        <p class="hint">{holds}</p>
        <div class="link-actions">
            <CopyButton label="Copy link" text=move || untrack(url) />
            <CopyButton label="Copy for review" text=for_review />
            <a class="button" href=url target="_blank">"Open"</a>
        </div>
        <div class="choosing">
            <LinesField lines count on_change=move |lines| sharing.choose(lines) />
            <button
                aria-expanded=move || is_writing.get().to_string()
                on:click=move |_| is_writing.update(|is| *is ^= true)
            >
                "Add a note"
            </button>
            <Show when=move || is_writing.get()>
                <NoteForm lines text=draft on_pin=pin />
            </Show>
        </div>
        {notes}
    }
}
