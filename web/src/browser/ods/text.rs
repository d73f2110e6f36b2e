//! The text of the ODS playground, which its address and its drafts follow.

use crate::{
    browser::navigation::Navigation,
    site::{Address, drafts::Drafts, history},
};
use leptos::prelude::*;
use lowerdeck_model::{
    drafts::{Work, is_written_over},
    packing,
    visit::{LONG, Openings},
};
use std::sync::Arc;

pub const SECTION: &str = "ods";
/// Each with its fragment of the address. With no draft, the page opens at the first.
pub const EXAMPLES: [(&str, &str, &str); 2] = [
    ("an op", "example=op", include_str!("example.td")),
    ("a rewrite", "example=rewrite", include_str!("rewrite.td")),
];

/// A text, or why the address gives none.
pub type Source = Result<Arc<str>, &'static str>;

#[derive(Clone, Copy)]
pub struct Text {
    /// As it was at the last pause in typing.
    pub settled: RwSignal<Option<Source>>,
    pub drafts: Drafts,
    typed: StoredValue<Arc<str>>,
    openings: StoredValue<Openings<Arc<str>>>,
    navigation: Navigation,
}

impl Text {
    pub fn start(navigation: Navigation) -> Self {
        let (settled, typed, openings) = Default::default();
        let text = Self { settled, drafts: Drafts::of(SECTION), typed, openings, navigation };
        text.drafts.connect(Box::new(move || {
            text.keep();
            text.settle();
        }));
        on_cleanup(move || {
            text.keep_last_keys();
            text.drafts.close();
        });
        text
    }

    pub fn edit(self, text: Arc<str>) {
        if is_written_over(&self.typed.read_value(), &text) {
            self.drafts.let_go();
        }
        self.typed.set_value(text);
        self.drafts.save_soon();
    }

    pub fn open(self, content: &str) {
        self.navigation.follow(Address::new(SECTION, "").at(content.trim_start_matches('#')));
    }

    /// After a link, Back or Forward. Gives the text to show.
    pub fn arrive(self) -> Arc<str> {
        self.keep_last_keys();
        let before = self.typed.get_value();
        let latest = self.openings.write_value().turn(before.clone(), history::opening());
        let address = self.navigation.address.get_untracked();
        // The page's own tab leads here too, and then the text stays.
        let is_bare = address == Address::new(SECTION, "");
        let known = latest.or(is_bare.then_some(before)).filter(|it| !it.is_empty());
        let source = known.map(Ok).unwrap_or_else(|| {
            let newest = is_bare.then(|| self.drafts.newest()).flatten();
            source_in(newest.unwrap_or(address.fragment).trim_start_matches('#'))
        });
        let text = source.clone().unwrap_or_default();
        self.drafts.arrive(&text, "");
        self.typed.set_value(text.clone());
        match source {
            Ok(_) => self.settle(),
            Err(_) => self.settled.set(Some(source)),
        }
        text
    }

    /// Changes the address, unless that has become another page's.
    pub fn replace(self, change: impl FnOnce(Address) -> Address) {
        if Address::current().section == SECTION {
            self.navigation.replace(change);
        }
    }

    fn settle(self) {
        let text = self.typed.get_value();
        let example = EXAMPLES.iter().find(|it| *it.2 == *text);
        let fragment = example.map_or_else(|| spelled(&text), |it| it.1.into());
        // A new address forgets how far the panes were scrolled.
        if fragment != self.navigation.address.read_untracked().fragment {
            self.replace(|it| it.at(fragment));
        }
        self.settled.set(Some(Ok(text)));
    }

    /// Only as a draft, since the address is another entry's by now.
    fn keep_last_keys(self) {
        if self.drafts.cancel() {
            self.keep();
        }
    }

    fn keep(self) {
        let text = self.typed.get_value();
        if !text.trim().is_empty() && EXAMPLES.iter().all(|it| *it.2 != *text) {
            let content = format!("#{}", spelled(&text));
            self.drafts.keep(&Work { text: &text, content, ..Work::default() });
        }
    }
}

fn spelled(text: &str) -> String {
    format!("source={}", packing::pack(text))
}

fn source_in(fragment: &str) -> Source {
    match fragment.split_once('=') {
        Some(("source", packed)) => packing::unpack(packed)
            .map(Arc::from)
            .ok_or("The text in the address is damaged or cut short."),
        Some((LONG, _)) => Err("This address does not hold its text, which was too long \
                                       for it. If the text is yours, look under Drafts."),
        _ => Ok(EXAMPLES.iter().find(|it| it.1 == fragment).unwrap_or(&EXAMPLES[0]).2.into()),
    }
}
