//! The only way to the browser's history. An entry holds an address of any length.

use leptos::{ev, prelude::*};
use lowerdeck_wire::Move;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "lowerdeck-drafts")]
extern "C" {
    /// Its fragment is `long` only if this browser does not have the one that was too long.
    #[wasm_bindgen(js_name = wholeAddress)]
    pub fn address() -> String;
    /// Whether the address bar has less than [`address`].
    #[wasm_bindgen(js_name = isAddressLong)]
    pub fn is_long() -> bool;
    #[wasm_bindgen(js_name = writeAddress)]
    fn write_address(address: &str, how: &str);
    #[wasm_bindgen(js_name = goBack)]
    pub fn back();
    /// Entries have the same if no other text was opened between them.
    pub fn opening() -> f64;
    #[wasm_bindgen(js_name = notedSpots)]
    pub fn spots() -> Option<String>;
    #[wasm_bindgen(js_name = noteSpots)]
    pub fn note_spots(spots: &str);
}

pub fn write(address: &str, how: Move) {
    write_address(address, &lowerdeck_wire::json(&how));
}

/// After Back, Forward or an address that was typed, for as long as the calling view lives.
pub fn on_arrival(arrive: impl Fn() + 'static) {
    let listener = window_event_listener(ev::popstate, move |_| arrive());
    on_cleanup(|| listener.remove());
}
