//! The one owner of the playground's address. It keeps the state in the browser's history, and a
//! person's own work among the drafts.

use super::{
    Action, Catalog, Program, State,
    address::{self, Lack, Reading},
    draft,
};
use crate::{
    drafts::Work,
    visit::{Openings, Visit},
};
use lowerdeck_wire::Move;

/// What a session needs of a tab. None of it calls back.
pub trait Browser {
    /// From `?` or `#` on.
    fn address(&self) -> String;
    fn write_address(&mut self, address: &str, how: Move);
    /// Entries of the history have the same if no other text was opened between them.
    fn opening(&self) -> f64;

    /// Asks for [`Session::save`]: after a pause, or before the work could be lost.
    fn save_soon(&mut self);
    /// Gives whether a save was waiting.
    fn cancel_save(&mut self) -> bool;

    /// The page shows what came from elsewhere. It becomes a draft once it is changed, and if it is
    /// a draft already, editing goes on in that.
    fn meet_draft(&mut self, text: &str, settings: &str);
    /// Replaces the draft that is open.
    fn keep_draft(&mut self, work: &Work);
    /// The open draft stays as it is. What is kept next is another.
    fn leave_draft(&mut self);
    /// Its content.
    fn newest_draft(&self) -> Option<String>;
}

pub struct Session<B> {
    pub browser: B,
    catalog: &'static Catalog,
    state: State,
    /// Until the page has a program, its address stays as it came.
    lack: Option<Lack>,
    last_visit: Visit,
    openings: Openings<State>,
}

impl<B: Browser> Session<B> {
    /// It has no program until it [arrives](Self::arrive): at `given`, or else at the address.
    pub fn new(mut browser: B, catalog: &'static Catalog, given: Option<&State>) -> Self {
        if let Some(given) = given {
            browser.write_address(&address::write(given, Some(catalog)), Move::Replace);
        }
        let (state, lack, openings) = Default::default();
        Self { browser, catalog, state, lack, last_visit: Visit::New, openings }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn lack(&self) -> Option<Lack> {
        self.lack
    }

    pub fn typed_last(&self) -> bool {
        self.last_visit == Visit::Typing
    }

    /// Gives what it did to the history, or nothing if the state is as it was.
    pub fn act(&mut self, action: Action) -> Option<Move> {
        let (next, visit) = self.state.after(action, self.catalog);
        if next == self.state {
            return None;
        }
        let is_another_text = texts(&next.program) != texts(&self.state.program);
        let how = match visit {
            Visit::Same | Visit::Typing => Move::Replace,
            Visit::New | Visit::Edit if !is_another_text => Move::Push,
            _ => Move::Open,
        };
        let leaves_draft = match visit {
            Visit::Open => true,
            Visit::New | Visit::Same => draft::loses_text(&self.state, &next, self.catalog),
            Visit::Edit => false,
            Visit::Typing => draft::is_written_over(&self.state.program, &next.program),
        };
        if (how != Move::Replace || leaves_draft) && self.browser.cancel_save() {
            self.save();
        }
        if leaves_draft {
            self.browser.leave_draft();
        }
        // Leafing through kernels makes no drafts, though rewrites or a comparison come along.
        if visit == Visit::Open && self.catalog.origin_of(&next.program.source).is_some() {
            self.browser.meet_draft(&next.program.source, &draft::settings(&next));
        }
        self.lack.take_if(|_| visit == Visit::Open || is_another_text);
        self.last_visit = visit;
        let before = std::mem::replace(&mut self.state, next);
        if how == Move::Replace {
            self.browser.save_soon();
        } else {
            let address = self.write(how);
            self.keep(address);
            self.openings.turn(before, self.browser.opening());
        }
        Some(how)
    }

    /// At the page's start, and after Back, Forward or an address that was typed. Gives what the
    /// address had that is wrong.
    pub fn arrive(&mut self) -> Vec<String> {
        // Only as a draft, since the address is another entry's by now.
        if self.browser.cancel_save() {
            self.keep(None);
        }
        let address = self.browser.address();
        let newest = address::is_bare(&address).then(|| self.browser.newest_draft()).flatten();
        let Reading { mut state, faults, mut lack } =
            address::read(&newest.unwrap_or(address), self.catalog);
        let latest = self.openings.turn(self.state.clone(), self.browser.opening());
        let is_same_opening = latest.as_ref() == Some(&self.state);
        if let Some(Program { source, options }) = latest.map(|it| it.program) {
            lack.take_if(|_| !source.is_empty());
            (state.program.source, state.program.options.rewrites) = (source, options.rewrites);
        }
        let goes_on = is_same_opening && !draft::loses_text(&self.state, &state, self.catalog);
        if !goes_on {
            self.browser.meet_draft(&state.program.source, &draft::settings(&state));
        }
        (self.state, self.lack, self.last_visit) = (state, lack, Visit::New);
        let address = self.write(Move::Replace);
        if goes_on {
            self.keep(address);
        }
        faults
    }

    pub fn save(&mut self) {
        let address = self.write(Move::Replace);
        self.keep(address);
    }

    /// Gives the address, if it has every text spelled out: packing a large source takes time.
    fn write(&mut self, how: Move) -> Option<String> {
        if self.lack.is_some() {
            return None;
        }
        let address = address::write(&self.state, Some(self.catalog));
        self.browser.write_address(&address, how);
        let State { program, baseline, .. } = &self.state;
        let is_alone = baseline.is_none() && program.options.rewrites.is_none();
        (is_alone && self.catalog.origin_of(&program.source).is_none()).then_some(address)
    }

    fn keep(&mut self, address: Option<String>) {
        if draft::is_own(&self.state, self.catalog) {
            let content = address.unwrap_or_else(|| address::write(&self.state, None));
            self.browser.keep_draft(&draft::work(&self.state, content));
        }
    }
}

/// What Back leaves as it was last typed.
fn texts(program: &Program) -> impl PartialEq {
    (&program.source, &program.options.rewrites)
}
