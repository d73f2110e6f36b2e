//! What the page has to say of the last thing that happened.

use leptos::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Announcement {
    pub text: String,
    /// Back undoes what it tells of.
    pub undoable: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Announcer(RwSignal<Option<Announcement>>);

impl Announcer {
    pub fn latest(self) -> Option<Announcement> {
        self.0.get()
    }

    pub fn say(self, text: impl Into<String>) {
        self.0.set(Some(Announcement { text: text.into(), undoable: false }));
    }

    pub fn say_undoable(self, text: String) {
        self.0.set(Some(Announcement { text, undoable: true }));
    }

    pub fn dismiss(self) {
        self.0.set(None);
    }
}
