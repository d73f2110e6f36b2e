//! The logs that this page has opened. The server forgets a trace after an hour, and a log cannot be
//! compiled again from the address, so it is sent again and goes on under its new id.

use std::cell::RefCell;
use wasm_bindgen::JsValue;

struct Kept {
    /// Of the request, as a blob.
    body: JsValue,
    /// The last is the one that the server has.
    ids: Vec<String>,
}

thread_local! {
    static KEPT: RefCell<Vec<Kept>> = RefCell::default();
}

pub fn keep(id: String, body: JsValue) {
    KEPT.with_borrow_mut(|all| match all.iter_mut().find(|it| it.body == body) {
        Some(kept) => kept.ids.push(id),
        None => all.push(Kept { body, ids: vec![id] }),
    });
}

/// The request of the log that a text names, and the text with that log's present id.
pub fn named_in(text: &str) -> Option<(JsValue, String)> {
    KEPT.with_borrow(|all| {
        all.iter().find_map(|Kept { body, ids }| {
            let named = ids.iter().find(|id| text.contains(*id))?;
            Some((body.clone(), text.replace(named, ids.last()?)))
        })
    })
}
