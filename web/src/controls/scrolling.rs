//! Scrolls a list to one of its rows.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(raw_module = "lowerdeck-browser")]
extern "C" {
    #[wasm_bindgen(js_name = bringIntoView)]
    pub fn bring_into_view(row: &Element, list_selector: &str);
}
