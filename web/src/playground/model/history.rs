//! Keeps the state in the browser's history, and a person's own work among the drafts.

use super::{
    Announcement, Catalog, State,
    address::{self, Lack, Reading},
    draft,
};
use crate::site::{
    drafts::Drafts,
    entry::{self, Move, Openings},
};
use leptos::{ev, prelude::*};

#[derive(Clone, Copy, PartialEq)]
pub enum Visit {
    /// Back returns to the state before.
    New,
    /// As `New`, to another program.
    Open,
    /// As `New`, by a control that edits a text and does not replace it.
    Edit,
    Same,
    /// As `Same`, and more is likely to follow at once.
    Typing,
}

#[derive(Clone, Copy)]
pub struct History {
    pub(super) state: RwSignal<State>,
    pub drafts: Drafts,
    /// Until the page has a program, its address stays as it came.
    pub lack: RwSignal<Option<Lack>>,
    /// The address bar has too little room for the state.
    pub is_long: RwSignal<bool>,
    catalog: &'static Catalog,
    announcement: RwSignal<Option<Announcement>>,
    openings: StoredValue<Openings<State>>,
    last_visit: StoredValue<Visit>,
}

impl History {
    pub fn start(catalog: &'static Catalog, announcement: RwSignal<Option<Announcement>>) -> Self {
        let drafts = Drafts::of("playground");
        let history = Self {
            state: RwSignal::default(),
            drafts,
            lack: RwSignal::default(),
            is_long: RwSignal::default(),
            catalog,
            announcement,
            openings: StoredValue::default(),
            last_visit: StoredValue::new(Visit::New),
        };
        drafts.connect(Box::new(move || history.save(Move::Replace)));
        draft::inherit(drafts, catalog);
        history.arrive();
        let listener = window_event_listener(ev::popstate, move |_| history.arrive());
        on_cleanup(|| listener.remove());
        history
    }

    pub fn change(self, visit: Visit, change: impl FnOnce(&mut State)) {
        let before = self.state.get_untracked();
        let mut state = before.clone();
        change(&mut state);
        if state != before {
            self.move_on(visit, before, state);
        }
    }

    fn move_on(self, visit: Visit, before: State, state: State) {
        let is_another_text =
            (&state.source, &state.options.rewrites) != (&before.source, &before.options.rewrites);
        let how = match visit {
            Visit::Same | Visit::Typing => None,
            Visit::New | Visit::Edit if !is_another_text => Some(Move::Push),
            _ => Some(Move::Open),
        };
        let leaves_draft = match visit {
            Visit::Open => true,
            Visit::New | Visit::Same => draft::loses_text(&before, &state, self.catalog),
            Visit::Edit => false,
            Visit::Typing => draft::is_written_over(&before, &state),
        };
        if how.is_some() {
            self.drafts.flush();
        }
        if leaves_draft {
            self.drafts.let_go();
        }
        // Leafing through kernels makes no drafts, though rewrites or a comparison come along.
        if visit == Visit::Open && self.catalog.origin_of(&state.source).is_some() {
            self.drafts.arrive(&state.source, &draft::settings(&state));
        }
        if visit == Visit::Open || is_another_text {
            self.lack.set(None);
        }
        self.last_visit.set_value(visit);
        self.state.set(state);
        let Some(how) = how else { return self.drafts.save_soon() };
        self.save(how);
        self.openings.write_value().turn_from(before);
        // Back would no longer undo what was announced.
        self.announcement.set(None);
    }

    pub fn back(self) {
        self.drafts.flush();
        _ = window().history().and_then(|history| history.back());
    }

    pub fn typed_last(self) -> bool {
        self.last_visit.get_value() == Visit::Typing
    }

    pub fn draft(self, content: &str) -> State {
        address::read(content, self.catalog).state
    }

    pub fn newest_draft(self) -> Option<State> {
        Some(self.draft(&self.drafts.newest()?))
    }

    /// At the page's start, and after Back, Forward or an address that was typed.
    fn arrive(self) {
        let before = self.state.get_untracked();
        // The address is another entry's by now.
        if self.drafts.cancel() {
            self.keep(&before, None);
        }
        let address = address::current();
        let newest = address::is_bare(&address).then(|| self.drafts.newest()).flatten();
        let Reading { mut state, faults, mut lack } =
            address::read(&newest.unwrap_or(address), self.catalog);
        let latest = self.openings.write_value().turn_from(before.clone());
        let is_same_opening = latest.as_ref() == Some(&before);
        if let Some(latest) = latest {
            lack.take_if(|_| !latest.source.is_empty());
            (state.source, state.options.rewrites) = (latest.source, latest.options.rewrites);
        }
        let goes_on = is_same_opening && !draft::loses_text(&before, &state, self.catalog);
        if !goes_on {
            self.drafts.arrive(&state.source, &draft::settings(&state));
        }
        self.lack.set(lack);
        self.last_visit.set_value(Visit::New);
        self.state.set(state.clone());
        let address = self.write(&state, Move::Replace);
        if goes_on {
            self.keep(&state, address);
        }
        let text = (!faults.is_empty()).then(|| faults.join(" "));
        self.announcement.set(text.map(|text| Announcement { text, undoable: false }));
    }

    fn save(self, how: Move) {
        let state = self.state.get_untracked();
        let address = self.write(&state, how);
        self.keep(&state, address);
    }

    /// Gives the address, if it has every text spelled out: packing a large source takes time.
    fn write(self, state: &State, how: Move) -> Option<String> {
        if self.lack.get_untracked().is_some() {
            self.is_long.set(false);
            return None;
        }
        let address = address::write(state, Some(self.catalog));
        entry::write(&address, how);
        self.is_long.set(entry::is_long());
        let is_alone = state.baseline.is_none() && state.options.rewrites.is_none();
        (is_alone && self.catalog.origin_of(&state.source).is_none()).then_some(address)
    }

    fn keep(self, state: &State, address: Option<String>) {
        if draft::is_own(state, self.catalog) {
            let content = address.unwrap_or_else(|| address::write(state, None));
            self.drafts.keep(&draft::work(state, content));
        }
    }
}
