//! Keeps the state in the browser's history, and a person's own text in its storage.

use super::{Announcement, Catalog, State, address::Address};
use crate::latest::Latest;
use gloo_timers::future::TimeoutFuture;
use leptos::{ev, prelude::*};
use std::sync::Arc;
use wasm_bindgen::JsValue;
use web_sys::Storage;

const DRAFT_KEY: &str = "lowerdeck.draft";
const UNSAVED_KEY: &str = "lowerdeck.unsaved";
/// Browsers refuse history writes that come as fast as keys repeat.
const SAVE_AFTER_MS: u32 = 350;

#[derive(Clone, Copy, PartialEq)]
pub enum Visit {
    /// Back returns to the state before.
    New,
    Same,
    /// As `Same`, and more is likely to follow at once.
    Typing,
}

#[derive(Clone, Copy)]
pub struct History {
    pub(super) state: RwSignal<State>,
    pub has_draft: RwSignal<bool>,
    catalog: &'static Catalog,
    announcement: RwSignal<Option<Announcement>>,
    /// The text last typed or dropped. Examples and other people's links never replace the draft.
    draft: StoredValue<Option<Arc<str>>>,
    last_visit: StoredValue<Visit>,
    saving: Latest,
}

impl History {
    pub fn start(catalog: &'static Catalog, announcement: RwSignal<Option<Announcement>>) -> Self {
        let history = Self {
            state: RwSignal::default(),
            has_draft: RwSignal::new(stored_draft().is_some()),
            catalog,
            announcement,
            draft: StoredValue::new(None),
            last_visit: StoredValue::new(Visit::New),
            saving: Latest::default(),
        };
        let address = take_unsaved().unwrap_or_else(current_address);
        match address.is_bare().then(|| history.draft()).flatten() {
            Some(draft) => history.state.set(draft),
            None => history.load(&address),
        }
        history.save();
        let listeners = [
            window_event_listener(ev::popstate, move |_| history.load(&current_address())),
            window_event_listener(ev::beforeunload, move |_| history.save_on_leaving()),
            // On the way to the address bar, to copy it.
            window_event_listener(ev::blur, move |_| history.save()),
        ];
        on_cleanup(|| listeners.into_iter().for_each(WindowListenerHandle::remove));
        history
    }

    pub fn change(self, visit: Visit, change: impl FnOnce(&mut State)) {
        let mut state = self.state.get_untracked();
        change(&mut state);
        if state == *self.state.read_untracked() {
            return;
        }
        self.last_visit.set_value(visit);
        if visit == Visit::New {
            self.save();
            self.state.set(state);
            self.write(web_sys::History::push_state_with_url);
            // Back would no longer undo what was announced.
            self.announcement.set(None);
        } else {
            self.state.set(state);
            self.saving.start(async move {
                TimeoutFuture::new(SAVE_AFTER_MS).await;
                self.save();
            });
        }
    }

    pub fn back(self) {
        self.save();
        _ = window().history().and_then(|history| history.back());
    }

    pub fn typed_last(self) -> bool {
        self.last_visit.get_value() == Visit::Typing
    }

    pub fn keep_as_draft(self, source: Arc<str>) {
        self.draft.set_value(Some(source));
    }

    pub fn draft(self) -> Option<State> {
        let (state, _) = stored_draft()?.read(self.catalog);
        self.draft.set_value(Some(state.source.clone()));
        Some(state)
    }

    fn load(self, address: &Address) {
        self.saving.cancel();
        self.last_visit.set_value(Visit::New);
        let (state, faults) = address.read(self.catalog);
        self.state.set(state);
        let text = (!faults.is_empty()).then(|| faults.join(" "));
        self.announcement.set(text.map(|text| Announcement { text, undoable: false }));
    }

    fn save(self) {
        self.write(web_sys::History::replace_state_with_url);
    }

    /// A reload has picked its address by now, and misses the last keys. They go round by storage.
    fn save_on_leaving(self) {
        let stale = current_address();
        self.save();
        let fresh = current_address();
        if let Some(storage) = tab_storage().filter(|_| fresh != stale) {
            _ = storage.set_item(UNSAVED_KEY, &format!("{}\n{}", stale.text, fresh.stored()));
        }
    }

    fn write(
        self,
        how: fn(&web_sys::History, &JsValue, &str, Option<&str>) -> Result<(), JsValue>,
    ) {
        self.saving.cancel();
        let state = self.state.get_untracked();
        let address = Address::of(&state, self.catalog);
        let beside = address.overflow.as_deref().map_or(JsValue::NULL, JsValue::from_str);
        // The page works on if the browser refuses; only Back and reload suffer.
        _ = window().history().and_then(|history| how(&history, &beside, "", Some(&address.text)));

        let is_own = self.catalog.origin_of(&state.source).is_none();
        if is_own && self.draft.read_value().as_ref() == Some(&state.source) {
            let draft = address.stored();
            if storage().is_some_and(|storage| storage.set_item(DRAFT_KEY, &draft).is_ok()) {
                self.has_draft.set(true);
            }
        }
    }
}

fn current_address() -> Address {
    let location = window().location();
    let text = [location.search(), location.hash()].map(Result::unwrap_or_default).concat();
    let beside = window().history().and_then(|history| history.state()).ok();
    Address { text, overflow: beside.and_then(|value| value.as_string()).map(Arc::from) }
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn tab_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

fn stored_draft() -> Option<Address> {
    Address::from_stored(&storage()?.get_item(DRAFT_KEY).ok()??)
}

fn take_unsaved() -> Option<Address> {
    let storage = tab_storage()?;
    let unsaved = storage.get_item(UNSAVED_KEY).ok()??;
    storage.remove_item(UNSAVED_KEY).ok()?;
    let (stale, fresh) = unsaved.split_once('\n')?;
    Address::from_stored(fresh).filter(|_| stale == current_address().text)
}
