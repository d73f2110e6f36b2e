//! A browser's tab in memory. Its drafts follow the rules of `static/drafts/shelf.ts`.

use crate::samples::CATALOG;
use lowerdeck_model::{
    drafts::Work,
    playground::{Browser, Session, State, address},
};
use lowerdeck_wire::Move;

/// A draft's text and its settings.
type Key = [String; 2];

#[derive(Default)]
pub struct Tab {
    /// Each with its opening.
    pub entries: Vec<(String, f64)>,
    at: usize,
    openings: f64,
    is_save_waiting: bool,
    /// Each with its content, the newest last.
    drafts: Vec<(Key, String)>,
    held: Option<Key>,
    untouched: Option<Key>,
}

pub fn open(address: &str) -> Session<Tab> {
    load(Tab { entries: vec![(address.into(), 0.0)], ..Tab::default() })
}

fn load(tab: Tab) -> Session<Tab> {
    let mut session = Session::new(Tab { held: None, untouched: None, ..tab }, &CATALOG, None);
    session.arrive();
    session
}

pub fn pause(session: &mut Session<Tab>) {
    if session.browser.cancel_save() {
        session.save();
    }
}

pub fn reload(mut session: Session<Tab>) -> Session<Tab> {
    pause(&mut session);
    load(session.browser)
}

/// Back or Forward, by the browser's own button: a save that is waiting comes too late.
pub fn go(session: &mut Session<Tab>, entries: isize) {
    let tab = &mut session.browser;
    if let Some(at) = tab.at.checked_add_signed(entries).filter(|&at| at < tab.entries.len()) {
        tab.at = at;
        session.arrive();
    }
}

impl Tab {
    pub fn drafts(&self) -> Vec<State> {
        self.drafts.iter().map(|draft| address::read(&draft.1, &CATALOG).state).collect()
    }
}

impl Browser for Tab {
    fn address(&self) -> String {
        self.entries[self.at].0.clone()
    }

    fn write_address(&mut self, address: &str, how: Move) {
        self.openings += 1.0;
        let opening = if how == Move::Open { self.openings } else { self.opening() };
        if how == Move::Replace {
            self.entries[self.at] = (address.into(), opening);
        } else {
            self.at += 1;
            self.entries.splice(self.at.., [(address.into(), opening)]);
        }
    }

    fn opening(&self) -> f64 {
        self.entries[self.at].1
    }

    fn save_soon(&mut self) {
        self.is_save_waiting = true;
    }

    fn cancel_save(&mut self) -> bool {
        std::mem::take(&mut self.is_save_waiting)
    }

    fn meet_draft(&mut self, text: &str, settings: &str) {
        let key = [text, settings].map(String::from);
        let is_draft = self.drafts.iter().any(|draft| draft.0 == key);
        (self.held, self.untouched) = if is_draft { (Some(key), None) } else { (None, Some(key)) };
    }

    fn keep_draft(&mut self, work: &Work) {
        let key = [work.text, &work.settings].map(String::from);
        if self.untouched.as_ref() != Some(&key) {
            self.drafts.retain(|draft| draft.0 != key && Some(&draft.0) != self.held.as_ref());
            self.drafts.push((key.clone(), work.content.clone()));
            (self.held, self.untouched) = (Some(key), None);
        }
    }

    fn leave_draft(&mut self) {
        assert!(!self.is_save_waiting, "in a browser, that save would call back");
        (self.held, self.untouched) = (None, None);
    }

    fn newest_draft(&self) -> Option<String> {
        self.drafts.last().map(|draft| draft.1.clone())
    }
}
