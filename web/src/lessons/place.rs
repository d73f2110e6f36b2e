//! Where a reader is in a lesson. The address holds it: `?example=2&stop=3&present=1`.

use crate::site::{self, Address, history, sections};
use leptos::{ev, prelude::*};
use lowerdeck_wire::Move;

/// All from 1. Before any example has been touched, `example` is 0.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    example: usize,
    stop: usize,
    presenting: bool,
}

#[derive(Clone, Copy)]
pub struct Reading {
    place: RwSignal<Place>,
    presenting: Memo<bool>,
    /// Every example's stops, in order.
    slides: StoredValue<Vec<(usize, usize)>>,
}

impl Reading {
    /// `lengths` are the numbers of the examples' stops.
    pub fn start(lengths: Vec<usize>) -> Self {
        let slides = lengths.into_iter().zip(1..);
        let slides = slides.flat_map(|(stops, example)| (1..=stops).map(move |it| (example, it)));
        let slides = StoredValue::new(slides.collect::<Vec<_>>());
        let place = RwSignal::new(Place::in_address(&slides.read_value()));
        let reading =
            Self { place, presenting: Memo::new(move |_| place.read().presenting), slides };
        history::on_arrival(move || place.set(Place::in_address(&slides.read_value())));
        // It lasts as long as the page does.
        window_event_listener(ev::keydown, move |event| reading.press(&event));
        reading
    }

    fn press(self, event: &ev::KeyboardEvent) {
        let is_taken = site::is_command(event) || event.alt_key() || event.shift_key();
        if is_taken
            || !self.place.read_untracked().presenting
            || site::is_within(event, "dialog, input")
        {
            return;
        }
        // A presenter's clicker sends the page keys.
        match &*event.key() {
            "ArrowRight" | "PageDown" => self.step_by(1),
            "ArrowLeft" | "PageUp" => self.step_by(-1),
            "ArrowDown" if !event.default_prevented() => self.step_by(1),
            "ArrowUp" if !event.default_prevented() => self.step_by(-1),
            "Escape" if !event.default_prevented() => self.present(false),
            _ => return,
        }
        event.prevent_default();
    }

    pub fn is_presenting(self) -> bool {
        self.presenting.get()
    }

    pub fn example(self) -> usize {
        self.place.read().example
    }

    pub fn is_at(self, example: usize) -> bool {
        self.place.read_untracked().example == example
    }

    /// An example stays at its stop while the reader is at another.
    pub fn stop_of(self, example: usize) -> Signal<usize> {
        let stop = Memo::new(move |before| match self.place.get() {
            place if place.example == example => place.stop,
            _ => before.copied().unwrap_or(1),
        });
        stop.into()
    }

    fn slide(self, Place { example, stop, .. }: Place) -> usize {
        self.slides.read_value().iter().position(|&it| it == (example, stop)).unwrap_or(0)
    }

    /// `3 / 14`
    pub fn count(self) -> String {
        format!("{} / {}", self.slide(self.place.get()) + 1, self.slides.read_value().len())
    }

    pub fn step_by(self, steps: isize) {
        let index = self.slide(self.place.get_untracked()).wrapping_add_signed(steps);
        if let Some(&(example, stop)) = self.slides.read_value().get(index) {
            self.go_to(example, stop);
        }
    }

    pub fn go_to(self, example: usize, stop: usize) {
        let place = Place { example, stop, ..self.place.get_untracked() };
        self.move_to(place, Move::Replace);
    }

    pub fn present(self, presenting: bool) {
        let Place { example, stop, .. } = self.place.get_untracked();
        let place = Place { example: example.max(1), stop, presenting };
        self.move_to(place, Move::Push);
    }

    fn move_to(self, place: Place, how: Move) {
        self.place.set(place);
        Address::new(sections::LESSONS, &Address::current().name)
            .with("example", &place.example.to_string())
            .with("stop", &place.stop.to_string())
            .with("present", if place.presenting { "1" } else { "" })
            .put_in_history(how);
    }
}

impl Place {
    /// A place that the lesson no longer has stands for the nearest one before it.
    fn in_address(slides: &[(usize, usize)]) -> Self {
        let address = Address::current();
        let presenting = !matches!(address.get("present"), "" | "0") && !slides.is_empty();
        let number = |key, least: usize| address.get(key).parse().unwrap_or(0).max(least);
        let named = (number("example", presenting.into()), number("stop", 1));
        let &(example, stop) = slides.iter().rfind(|&&it| it <= named).unwrap_or(&(0, 1));
        Self { example, stop, presenting }
    }
}
