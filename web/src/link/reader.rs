//! An open link, and where its reader is in it. Only this writes the address of a link's page.

use super::{comparison::Other, replay::replay, store};
use crate::{
    controls::sentence,
    latest::Latest,
    site::{Address, history, sections},
    viewer::{Frame, Viewer},
};
use leptos::prelude::*;
use lowerdeck_api::{
    StepIndex,
    link::{Link, Note},
};
use lowerdeck_listing::Lines;
use lowerdeck_model::{link::Place, trace::Compiled, visit::Visit};
use lowerdeck_wire::Move;
use std::sync::Arc;

/// What outlasts the move to a link with other notes.
#[derive(Clone, Copy)]
pub struct Lasting {
    pub address: RwSignal<Address>,
    pub notice: RwSignal<Option<String>>,
    /// The note that is being written.
    pub draft: RwSignal<String>,
}

impl Lasting {
    pub fn start() -> Self {
        let address = RwSignal::new(Address::current());
        history::on_arrival(move || address.set(Address::current()));
        Self { address, notice: RwSignal::default(), draft: RwSignal::default() }
    }

    fn go(self, address: &str, how: Move) {
        history::write(address, how);
        self.notice.set(None);
        self.address.set(Address::relative(address));
    }
}

#[derive(Clone, Copy)]
pub struct Reader {
    pub viewer: Viewer,
    pub place: ReadSignal<Place>,
    pub other: Other,
    /// The line of the rewrites that a diagnostic has led to.
    pub rewrites_line: RwSignal<Option<usize>>,
    pub lasting: Lasting,
    link: StoredValue<Arc<Link>>,
    whereabouts: Whereabouts,
    sharing: Latest,
}

/// The place keeps what the address leaves out while it is out of sight, such as the other link.
#[derive(Clone, Copy)]
struct Whereabouts {
    place: RwSignal<Place>,
    compiled: StoredValue<Arc<Compiled>>,
    lasting: Lasting,
}

impl Whereabouts {
    fn address_in(self, id: &str) -> String {
        format!("{}/{id}{}", sections::LINKS, self.place.read().query(&self.compiled.read_value()))
    }

    fn go(self, change: impl FnOnce(&mut Place) -> Visit) {
        let mut place = self.place.get_untracked();
        let is_new = change(&mut place) == Visit::New && place != *self.place.read_untracked();
        self.place.set(place);
        let address = untrack(|| self.address_in(&self.compiled.read_value().trace.id));
        self.lasting.go(&address, if is_new { Move::Push } else { Move::Replace });
    }
}

impl Reader {
    pub fn start(link: Arc<Link>, lasting: Lasting) -> Self {
        let shown = Arc::new(Compiled::of_link(&link));
        let compiled = StoredValue::new(shown.clone());
        let named = move || {
            let address = Address::current();
            Place::read(&|key| address.get(key), &compiled.read_value())
        };
        let place = RwSignal::new(named());
        history::on_arrival(move || place.set(named()));
        if let Some(fault) = Place::fault(Address::current().get("step"), &shown) {
            lasting.notice.set(Some(fault));
        }
        let whereabouts = Whereabouts { place, compiled, lasting };
        let other = Other::follow(place.read_only());
        let viewing = Signal::derive(move || place.read().viewing.clone());
        let on_look = Callback::new(move |look| whereabouts.go(|place| place.look(look)));
        let frame = Frame::new(Signal::stored(Some(shown)), viewing, on_look);
        let viewer =
            Viewer::start(Frame { other: Some(other.trace.into()), replay: Some(replay), ..frame });
        let (link, rewrites_line) = (StoredValue::new(link), RwSignal::default());
        let (place, sharing) = (place.read_only(), Latest::scoped());
        Self { viewer, place, other, rewrites_line, lasting, link, whereabouts, sharing }
    }

    pub fn link(self) -> Arc<Link> {
        self.link.get_value()
    }

    pub fn compiled(self) -> Arc<Compiled> {
        self.whereabouts.compiled.get_value()
    }

    /// From the site's root, with its step spelled out.
    pub fn address(self) -> String {
        self.whereabouts.address_in(&self.link().id)
    }

    pub fn go(self, visit: Visit, change: impl FnOnce(&mut Place)) {
        self.whereabouts.go(|place| {
            change(place);
            visit
        });
    }

    pub fn go_to_line(self, step: StepIndex, line: usize) {
        self.go(Visit::New, |place| place.go_to_line(self.compiled().key(step), line));
    }

    pub fn choose(self, lines: Option<Lines>) {
        self.go(Visit::Same, |place| place.lines = lines);
    }

    /// Those that the step has.
    pub fn lines(self) -> Option<Lines> {
        self.place.read().lines?.within(self.line_count())
    }

    pub fn line_count(self) -> usize {
        self.viewer.selected.get().map_or(0, |at| self.link().trace.steps[at].lines)
    }

    /// Moves to a new link that differs from this one in its notes.
    pub fn change_notes(self, change: impl FnOnce(&mut Vec<Note>)) {
        let link = self.link();
        let mut notes = link.notes.clone();
        change(&mut notes);
        let is_pinning = notes.len() > link.notes.len();
        self.sharing.start(async move {
            let text = match store::create(&link.id, notes).await {
                Ok(address) => {
                    if is_pinning {
                        self.lasting.draft.set(String::new());
                    }
                    self.lasting
                        .go(&untrack(|| self.whereabouts.address_in(&address.id)), Move::Push);
                    "This is a new link, with these notes. The old one is as it was.".into()
                }
                Err(error) => {
                    format!("The notes were not stored. {}", sentence(&error.to_string()))
                }
            };
            self.lasting.notice.set(Some(text));
        });
    }
}
