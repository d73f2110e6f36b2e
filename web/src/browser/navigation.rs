//! Follows links without loading the page again, and returns to the same spot on Back.

use crate::site::{Address, history, sections};
use leptos::{ev, prelude::*};
use lowerdeck_wire::Move;
use std::collections::BTreeMap;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlAnchorElement};

/// How far each pane is scrolled, in a unit of its own.
type Spots = BTreeMap<String, f64>;

#[derive(Clone, Default, PartialEq)]
struct Visit {
    address: Address,
    arrivals: u32,
}

#[derive(Clone, Copy)]
pub struct Navigation {
    pub address: Memo<Address>,
    arrivals: Memo<u32>,
    visit: RwSignal<Visit>,
    spots: StoredValue<Spots>,
    /// The spots at which this entry of the history was left.
    recalled: StoredValue<Spots>,
}

impl Navigation {
    pub fn start() -> Self {
        let visit = RwSignal::<Visit>::default();
        let navigation = Self {
            address: Memo::new(move |_| visit.read().address.clone()),
            arrivals: Memo::new(move |_| visit.read().arrivals),
            visit,
            spots: StoredValue::default(),
            recalled: StoredValue::default(),
        };
        navigation.arrive();
        history::on_arrival(move || navigation.arrive());
        let listeners = [
            window_event_listener(ev::beforeunload, move |_| navigation.save_spots()),
            window_event_listener(ev::click, move |event| {
                let address = clicked_link(&event).and_then(|link| Address::of_url(&link.href()));
                if let Some(address) =
                    address.filter(|address| sections::is_browser(&address.section))
                {
                    event.prevent_default();
                    navigation.follow(address);
                }
            }),
        ];
        on_cleanup(|| listeners.into_iter().for_each(WindowListenerHandle::remove));
        navigation
    }

    /// For a view that is replaced when `key` changes: it never sees its successor's address.
    pub fn while_same(self, key: fn(&Address) -> String) -> Self {
        let own = key(&self.address.read_untracked());
        let visit = Memo::new(move |last: Option<&Visit>| {
            let now = Visit { address: self.address.get(), arrivals: self.arrivals.get() };
            last.filter(|_| key(&now.address) != own).cloned().unwrap_or(now)
        });
        visit.read_untracked();
        let address = Memo::new(move |_| visit.read().address.clone());
        Self { address, arrivals: Memo::new(move |_| visit.read().arrivals), ..self }
    }

    /// Runs the calling effect again when a link or Back leads somewhere, so that its pane scrolls.
    /// A view that only changes how it shows the same place makes no arrival.
    pub fn track_arrivals(self) {
        // A memo that is tracked but never read does not follow its sources.
        self.arrivals.read();
    }

    /// One parameter of the query.
    pub fn parameter(self, key: &'static str) -> Memo<String> {
        Memo::new(move |_| self.address.read().get(key).to_owned())
    }

    /// Changes the view, so that Back undoes it.
    pub fn push(self, change: impl FnOnce(Address) -> Address) {
        self.go(Move::Push, change(self.address.get_untracked()));
    }

    pub fn replace(self, change: impl FnOnce(Address) -> Address) {
        self.write(Move::Replace, change(self.address.get_untracked()));
    }

    pub fn keep_spot(self, pane: &str, spot: f64) {
        self.spots.write_value().insert(pane.into(), spot);
    }

    pub fn recalled_spot(self, pane: &str) -> Option<f64> {
        self.recalled.read_value().get(pane).copied()
    }

    /// As a click on a link does.
    pub fn follow(self, to: Address) {
        let from = self.address.get_untracked();
        let place = |it: &Address| (it.section.clone(), it.name.clone(), it.fragment.clone());
        let stays = place(&to) == place(&from) && to != from;
        self.go(if stays { Move::Push } else { Move::Open }, to);
        if !stays {
            self.spots.set_value(Spots::new());
            self.recalled.set_value(Spots::new());
            self.visit.update(|visit| visit.arrivals += 1);
        }
    }

    fn go(self, how: Move, address: Address) {
        if address != self.visit.read_untracked().address {
            self.save_spots();
            self.write(how, address);
        }
    }

    fn arrive(self) {
        let spots = history::spots().and_then(|spots| serde_json::from_str(&spots).ok());
        self.recalled.set_value(spots.unwrap_or_default());
        self.spots.set_value(self.recalled.get_value());
        self.visit.update(|visit| {
            *visit = Visit { address: Address::current(), arrivals: visit.arrivals + 1 };
        });
    }

    fn save_spots(self) {
        let spots = serde_json::to_string(&*self.spots.read_value()).expect("plain data");
        history::note_spots(&spots);
    }

    fn write(self, how: Move, address: Address) {
        address.put_in_history(how);
        self.recalled.set_value(Spots::new());
        self.visit.update(|visit| visit.address = address);
    }
}

/// The link under a plain click. With a modifier, a click is the browser's to handle.
pub fn clicked_link(event: &ev::MouseEvent) -> Option<HtmlAnchorElement> {
    let modified = event.ctrl_key() || event.meta_key() || event.shift_key() || event.alt_key();
    if modified || event.default_prevented() {
        return None;
    }
    let target = event.target()?.dyn_into::<Element>().ok()?;
    target.closest("a[href]:not([target])").ok()??.dyn_into().ok()
}
