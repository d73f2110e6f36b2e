//! Notes under a text's lines, and numbers that choose a range of them.

use crate::code::TextView;
use leptos::prelude::*;
use lowerdeck_api::link::Note;
use lowerdeck_listing::{Lines, Row, Rows};
use lowerdeck_wire::{NoteRow, json};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[derive(Clone, Copy)]
pub struct Review {
    /// Of the text that is shown.
    pub notes: Signal<Vec<Note>>,
    pub lines: Signal<Option<Lines>>,
    on_pick: Callback<Option<Lines>>,
    /// What was last chosen in the text, and the line that a shift-click reaches from.
    picked: StoredValue<Option<(Lines, usize)>>,
}

impl Review {
    pub fn new(
        notes: Signal<Vec<Note>>,
        lines: Signal<Option<Lines>>,
        on_pick: Callback<Option<Lines>>,
    ) -> Self {
        Self { notes, lines, on_pick, picked: StoredValue::default() }
    }

    /// Lines that were chosen in the text itself are not to scroll it.
    pub(super) fn was_picked(self, lines: Lines) -> bool {
        self.picked.get_value().is_some_and(|it| it.0 == lines)
    }

    /// For each text that the view shows.
    pub(super) fn attach(self, view: &TextView, rows: Option<Rc<[Row]>>, has_notes: bool) {
        let notes = self.notes.get_untracked().into_iter().filter(|_| has_notes);
        let notes = notes.map(|Note { line, text, .. }| NoteRow {
            row: Rows(rows.as_deref()).nearest(line),
            line,
            text,
        });
        let notes = json(&*notes.collect::<Vec<_>>());
        let pick = move |from, to, extends, is_tap| {
            if let [Some(from), Some(to)] = [from, to].map(|it| Rows(rows.as_deref()).line_at(it)) {
                self.pick(from, to, extends, is_tap);
            }
        };
        view.review(
            &notes,
            &Closure::<dyn Fn(usize, usize, bool, bool)>::new(pick).into_js_value(),
        );
    }

    fn pick(self, from: usize, to: usize, extends: bool, is_tap: bool) {
        let now = self.lines.get_untracked();
        let anchor = now.filter(|now| extends || (is_tap && now.first == now.last)).map(|now| {
            self.picked.get_value().filter(|it| it.0 == now).map_or(now.first, |it| it.1)
        });
        let from = anchor.unwrap_or(from);
        let chosen = Lines::between(from, to);
        self.picked.set_value(Some((chosen, from)));
        self.on_pick.run((extends || now != Some(chosen)).then_some(chosen));
    }
}
