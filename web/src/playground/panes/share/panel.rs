//! The Share button, and its panel.

use super::freeze::{Screen, Shared};
use crate::{
    client::Error,
    code::copy_text,
    controls::{CopyButton, sentence},
    latest::Latest,
    link::{
        deletion::delete_button,
        notes::{LinesField, NoteForm, NoteList},
    },
    on_demand::on_demand,
    playground::work::Playground,
};
use leptos::{ev, html::Div, prelude::*};
use lowerdeck_api::{Request, link::Note};
use lowerdeck_listing::Lines;
use lowerdeck_model::{link::quote, units};
use std::sync::Arc;

#[derive(Clone, Copy)]
struct Sharing {
    page: Playground,
    shared: RwSignal<Option<Shared>>,
    /// What was last done, or why it was not.
    status: RwSignal<Result<&'static str, String>>,
    /// The last link to each program, the newest last. Its notes and lines fit the next.
    kept: RwSignal<Vec<(Arc<Request>, Shared)>>,
    /// The notes of a link that is on its way, or that could not be made.
    pending: StoredValue<Option<(Arc<Request>, Vec<Note>)>>,
    draft: RwSignal<String>,
    task: Latest,
}

impl Sharing {
    fn share(self) {
        let (screen, notes) = untrack(|| (Screen::of(self.page), self.notes()));
        let last = self.last();
        self.shared.set(None);
        let link = async move {
            let mut shared = screen.share(notes).await?;
            // Lines that were typed here stay, until others are chosen in the text.
            let spot = |it: &Shared| {
                (it.listing.index, it.place.viewing.op.clone(), it.place.viewing.value.clone())
            };
            if let Some(last) = last.filter(|it| spot(it) == spot(&shared)) {
                shared.place.lines = last.place.lines;
            }
            Ok(shared)
        };
        self.await_link(link, || ());
    }

    fn last(self) -> Option<Shared> {
        let program = self.program();
        self.kept.read_untracked().iter().find(|it| it.0 == program).map(|it| it.1.clone())
    }

    fn notes(self) -> Vec<Note> {
        let pending = self.pending.get_value().filter(|it| it.0 == self.program());
        pending.map(|it| it.1).or_else(|| Some(self.last()?.link.notes.clone())).unwrap_or_default()
    }

    fn show(self, program: Arc<Request>, shared: Shared) {
        self.kept.update(|kept| {
            kept.retain(|it| it.0 != program && !it.1.link.notes.is_empty());
            kept.push((program, shared.clone()));
        });
        self.shared.set(Some(shared));
    }

    fn forget(self) {
        let program = self.program();
        self.kept.update(|kept| kept.retain(|it| it.0 != program));
        self.shared.set(None);
        self.status.set(Ok("The link is deleted."));
    }

    /// Every log has one request, so its id stands in for its text.
    fn program(self) -> Arc<Request> {
        let log = self.page.state.read_untracked().log.id.clone();
        let log = log.map(|id| Arc::new(Request { source: Some(id), ..Request::default() }));
        log.unwrap_or_else(|| self.page.request.get_untracked())
    }

    fn change_notes(self, change: impl FnOnce(&mut Vec<Note>), done: impl FnOnce() + 'static) {
        let Some(shared) = self.shared.get_untracked() else { return };
        let mut notes = self.notes();
        change(&mut notes);
        self.pending.set_value(Some((self.program(), notes.clone())));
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
                    self.pending.set_value(None);
                    // Lines may have been chosen meanwhile.
                    let place =
                        self.shared.get_untracked().map_or(shared.place.clone(), |it| it.place);
                    self.show(program, Shared { place, ..shared });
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
        let Some(mut shared) = self.shared.get_untracked() else { return };
        shared.place.lines = lines;
        self.show(self.program(), shared);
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
    let (shared, kept, pending, draft, task) = Default::default();
    let sharing =
        Sharing { page, shared, status: RwSignal::new(Ok("")), kept, pending, draft, task };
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
        let push = |notes: &mut Vec<Note>| {
            let note = Note { step, line, text };
            notes.retain(|it| *it != note);
            notes.push(note);
        };
        sharing.change_notes(push, move || draft.set(String::new()));
    };
    let open = move |index: usize| {
        if let Some(shared) = shared.get_untracked() {
            page.viewer.select(shared.link.notes[index].step);
            sharing.share();
        }
    };
    let remove = move |index: usize| {
        let note = shared.get_untracked().map(|it| it.link.notes[index].clone());
        sharing.change_notes(|notes| notes.retain(|it| Some(it) != note.as_ref()), || ());
    };
    let link = Memo::new(move |_| shared.get().map(|it| it.link.clone()));
    let notes =
        move || link.get().map(|link| view! { <NoteList link on_open=open on_remove=remove /> });
    let delete =
        move || delete_button(link.get()?.id.clone(), Callback::new(move |()| sharing.forget()));
    // A note is on a line of a step, which an edit may have moved or changed.
    let earlier = move || {
        let id = link.get()?.id.clone();
        let (_, last) = sharing.kept.get().into_iter().rfind(|it| it.1.link.id != id)?;
        let notes = format!(
            "The link before this edit has {}",
            units::count(last.link.notes.len(), "note")
        );
        Some(view! { <p class="hint"><a href=last.url() target="_blank">{notes}</a> "."</p> })
    };
    let is_writing = RwSignal::new(!draft.read_untracked().is_empty());
    view! {
        <input type="text" readonly aria-label="Link" prop:value=url />
        <p class="hint">{holds}</p>
        <div class="link-actions">
            <CopyButton label="Copy link" text=move || untrack(url) />
            <CopyButton label="Copy for review" text=for_review />
            <a class="button" href=url target="_blank">"Open"</a>
            {delete}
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
        {earlier}
    }
}
