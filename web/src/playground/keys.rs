//! The keys that work anywhere on the page.

use super::model::{Playground, Visit};
use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::Element;

const TEXT_FIELDS: &str = "input:not([type=checkbox]), textarea, select, .editor";

pub fn listen(page: Playground) {
    let listener = window_event_listener(ev::keydown, move |event| {
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        let within = |selector| {
            target.as_ref().is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
        };
        // AltGr, which types brackets on many keyboards, reads as Ctrl+Alt on Windows.
        let command = event.meta_key() || (event.ctrl_key() && !event.alt_key());
        let taken = event.default_prevented() || event.alt_key();
        match &*event.key() {
            "Enter" if command => page.run(),
            _ if command || within(TEXT_FIELDS) => return,
            "[" => page.step_by(-1),
            "]" => page.step_by(1),
            _ if taken => return,
            "ArrowUp" | "ArrowLeft" if !within(".run, .problems") => page.step_by(-1),
            "ArrowDown" | "ArrowRight" if !within(".run, .problems") => page.step_by(1),
            "Home" if within(".passes") => page.step_by(isize::MIN),
            "End" if within(".passes") => page.step_by(isize::MAX),
            "d" => page.change(Visit::New, |state| state.diff ^= true),
            "g" => page.change(Visit::New, |state| state.options.print.generic ^= true),
            "w" => page.change(Visit::Same, |state| state.wrap ^= true),
            "u" => page.change(Visit::Same, |state| state.unchanged ^= true),
            _ => return,
        }
        event.prevent_default();
    });
    on_cleanup(|| listener.remove());
}
