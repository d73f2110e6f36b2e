//! What a key press or a click was meant for.

use leptos::ev;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// Whether an event's target matches the selector, or is inside an element that does.
pub fn is_within(event: &ev::Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

/// Whether a key is held that makes this one the browser's. AltGr, which types brackets on many
/// keyboards, reads as Ctrl+Alt on Windows.
pub fn is_command(event: &ev::KeyboardEvent) -> bool {
    event.meta_key() || (event.ctrl_key() && !event.alt_key())
}
