//! Runs the model's session in this tab, and makes signals of it.

use super::announcement::Announcer;
use crate::site::{
    drafts::{self, Drafts},
    history,
};
use leptos::prelude::*;
use lowerdeck_model::{
    drafts::Work,
    playground::{
        Action, Browser, Catalog, Session, State,
        address::{self, Lack},
        draft,
    },
};
use lowerdeck_wire::Move;

#[derive(Clone, Copy)]
pub struct History {
    pub drafts: Drafts,
    pub lack: RwSignal<Option<Lack>>,
    /// The address bar has too little room for the state.
    pub is_long: RwSignal<bool>,
    state: RwSignal<State>,
    session: StoredValue<Session<Tab>>,
    announcer: Announcer,
}

impl History {
    pub fn start(catalog: &'static Catalog, given: Option<State>, announcer: Announcer) -> Self {
        let drafts = Drafts::of("playground");
        let former = drafts::stored(draft::FORMAT_1_KEY);
        if let Some(state) = former.and_then(|it| draft::of_format_1(&it, catalog)) {
            drafts.inherit(draft::FORMAT_1_KEY, &draft::work(&state, address::write(&state, None)));
        }
        let session = StoredValue::new(Session::new(Tab(drafts), catalog, given.as_ref()));
        let (lack, is_long, state) = Default::default();
        let this = Self { drafts, lack, is_long, state, session, announcer };
        drafts.connect(Box::new(move || {
            session.write_value().save();
            this.publish_address();
        }));
        this.arrive();
        history::on_arrival(move || this.arrive());
        this
    }

    pub fn state(self) -> ReadSignal<State> {
        self.state.read_only()
    }

    pub fn act(self, action: Action) {
        let Some(how) = self.session.write_value().act(action) else { return };
        self.publish();
        // Back would no longer undo what was announced.
        if how != Move::Replace {
            self.announcer.dismiss();
        }
    }

    pub fn back(self) {
        self.drafts.flush();
        history::back();
    }

    pub fn typed_last(self) -> bool {
        self.session.read_value().typed_last()
    }

    fn arrive(self) {
        let faults = self.session.write_value().arrive();
        self.publish();
        match faults.is_empty() {
            true => self.announcer.dismiss(),
            false => self.announcer.say(faults.join(" ")),
        }
    }

    fn publish(self) {
        self.state.set(self.session.read_value().state().clone());
        self.publish_address();
    }

    fn publish_address(self) {
        let lack = self.session.read_value().lack();
        self.lack.set(lack);
        self.is_long.set(lack.is_none() && history::is_long());
    }
}

struct Tab(Drafts);

impl Browser for Tab {
    fn address(&self) -> String {
        let address = history::address();
        address[address.find(['?', '#']).unwrap_or(address.len())..].into()
    }

    fn write_address(&mut self, address: &str, how: Move) {
        history::write(address, how);
    }

    fn opening(&self) -> f64 {
        history::opening()
    }

    fn save_soon(&mut self) {
        self.0.save_soon();
    }

    fn cancel_save(&mut self) -> bool {
        self.0.cancel()
    }

    fn meet_draft(&mut self, text: &str, settings: &str) {
        self.0.arrive(text, settings);
    }

    fn keep_draft(&mut self, work: &Work) {
        self.0.keep(work);
    }

    /// The session has done any save that was waiting, so this calls for none.
    fn leave_draft(&mut self) {
        self.0.let_go();
    }

    fn newest_draft(&self) -> Option<String> {
        self.0.newest()
    }
}
