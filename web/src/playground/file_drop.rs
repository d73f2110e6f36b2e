//! Opens a source, a graph, patterns or a log that is dropped anywhere on the page.

use super::work::{Playground, log};
use crate::client::{Call, escaped};
use leptos::{ev, prelude::*};
use lowerdeck_api::{Language, RewriteLanguage, Rewrites};
use lowerdeck_model::playground::Action;
use std::sync::Arc;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::File;

/// More than a server takes, and as much as a tab edits with ease.
const MAX_MEGABYTES: f64 = 64.0;
/// The extensions of a GraphDef, as text or not.
const GRAPHS: &str = "pb pbtxt pbtext prototxt textproto txtpb graphdef meta";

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
        let name = file.name();
        let extension = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        let is_graph = GRAPHS.split(' ').any(|it| it == extension);
        let toolchain =
            page.state.read_untracked().program.options.toolchain.clone().unwrap_or_default();
        let route = match &*extension {
            "mlirbc" => Some(format!("bytecode/text?toolchain={}", escaped(&toolchain))),
            _ => is_graph.then(|| "graphs/text".into()),
        };
        match read(&file, route).await {
            Ok(text) if is_graph => page.act(Action::OpenText(Language::Graphdef, text)),
            Ok(text) if extension == "pdll" => {
                let rewrites = Rewrites { language: RewriteLanguage::Pdll, text: (*text).into() };
                page.act(Action::UseRewrites(rewrites))
            }
            Ok(text) => page.open_text(text),
            Err(cause) => return page.announcer.say(format!("{name} {cause}")),
        }
        page.announcer.say_undoable(format!("Opened {name}."));
    });
}

/// `route` makes text of a file that may not be that.
async fn read(file: &File, route: Option<String>) -> Result<Arc<str>, String> {
    if file.size() > MAX_MEGABYTES * 1e6 {
        return Err(format!("is over {MAX_MEGABYTES} MB."));
    }
    let text = if let Some(route) = route {
        let answer = async { Call::post_body(&route, file).await?.text().await }.await;
        answer.map_err(|error| format!("was not opened: {error}"))?
    } else {
        let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
        text.ok_or("could not be read.")?
    };
    if text.contains('\0') {
        let ways = "Name MLIR bytecode *.mlirbc, and a binary GraphDef *.pb.";
        return Err(format!("is not text. {ways}"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").into())
}
