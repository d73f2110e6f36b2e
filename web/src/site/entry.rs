//! The current entry of the browser's history. It holds an address of any length.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "lowerdeck-drafts")]
extern "C" {
    /// Its fragment is [`LONG`] only if this browser does not have the one that was too long.
    #[wasm_bindgen(js_name = wholeAddress)]
    pub fn address() -> String;
    /// Whether the address bar has less than [`address`].
    #[wasm_bindgen(js_name = isAddressLong)]
    pub fn is_long() -> bool;
    #[wasm_bindgen(js_name = writeAddress)]
    fn write_address(address: &str, how: &str);
    fn opening() -> f64;
    #[wasm_bindgen(js_name = notedSpots)]
    pub fn spots() -> Option<String>;
    #[wasm_bindgen(js_name = noteSpots)]
    pub fn note_spots(spots: &str);
}

/// The parameter that stands in the address bar for a fragment that is too long.
pub const LONG: &str = "long";

#[derive(Clone, Copy)]
pub enum Move {
    Replace,
    Push,
    /// As `Push`, to another text.
    Open,
}

pub fn write(address: &str, how: Move) {
    let how = match how {
        Move::Replace => "replace",
        Move::Push => "push",
        Move::Open => "open",
    };
    write_address(address, how);
}

/// What has become of each text that was opened. An older entry's address has the text as it was
/// then, and Back is not to take back what was typed since.
pub struct Openings<T> {
    current: f64,
    left: Vec<(f64, T)>,
}

impl<T> Default for Openings<T> {
    fn default() -> Self {
        Self { current: f64::NAN, left: Vec::new() }
    }
}

impl<T: Clone> Openings<T> {
    /// For each arrival at an entry. Gives how its text was last left, if it was shown before.
    pub fn turn_from(&mut self, leaving: T) -> Option<T> {
        let former = std::mem::replace(&mut self.current, opening());
        self.left.retain(|it| it.0 != former);
        self.left.push((former, leaving));
        self.left.iter().find(|it| it.0 == self.current).map(|it| it.1.clone())
    }
}
