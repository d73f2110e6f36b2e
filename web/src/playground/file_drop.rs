//! Opens a source or a log that is dropped anywhere on the page.

use super::model::{Playground, log};
use leptos::{ev, prelude::*};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::File;

/// More than a server takes, and as much as a tab edits with ease.
const MAX_MEGABYTES: f64 = 64.0;

/// Gives whether a file is being held over the page.
pub fn listen(page: Playground) -> RwSignal<bool> {
    let dragging = RwSignal::new(false);
    let over = window_event_listener(ev::dragover, move |event| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            dragging.set(true);
        }
    });
    let leave = window_event_listener(ev::dragleave, move |_| dragging.set(false));
    let drop = window_event_listener(ev::drop, move |event| {
        dragging.set(false);
        if let Some(file) = event.data_transfer().and_then(|data| data.files()?.get(0)) {
            event.prevent_default();
            open(page, file);
        }
    });
    on_cleanup(|| [over, leave, drop].into_iter().for_each(WindowListenerHandle::remove));
    dragging
}

pub fn open(page: Playground, file: File) {
    spawn_local(async move {
        if log::is_log(&file).await {
            return log::open(page, file.name(), file.into());
        }
        match read(&file).await {
            Ok(text) => {
                page.replace_source(text.replace("\r\n", "\n").replace('\r', "\n").into());
                page.announce_undoable(format!("Opened {}.", file.name()));
            }
            Err(cause) => page.announce(format!("{} {cause}", file.name())),
        }
    });
}

async fn read(file: &File) -> Result<String, String> {
    if file.size() > MAX_MEGABYTES * 1e6 {
        return Err(format!("is over {MAX_MEGABYTES} MB."));
    }
    match JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string()) {
        None => Err("could not be read.".into()),
        Some(text) if text.contains('\0') => {
            Err("is not text. If it is MLIR bytecode, print it with mlir-opt first.".into())
        }
        Some(text) => Ok(text),
    }
}
