//! Opens what `--mlir-print-ir-after-all` printed.
//!
//! A log may have 100 MB. So it goes to the server as a blob, and the page keeps only that and the id of
//! its trace: its text is never in the editor, the state or this program's memory.

use super::Playground;
use crate::{
    client::{self, Call},
    kept_logs,
};
use leptos::prelude::*;
use lowerdeck_api::Trace;
use lowerdeck_model::{
    playground::{Action, Log},
    trace::steps,
};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[wasm_bindgen(raw_module = "lowerdeck-log")]
extern "C" {
    #[wasm_bindgen(catch, js_name = isLog)]
    async fn is_log_js(file: &Blob) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = logRequest)]
    async fn log_request(file: &Blob) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = blobOf)]
    fn blob_of(text: &str) -> Blob;
    #[wasm_bindgen(js_name = onLogPaste)]
    fn on_log_paste(open: JsValue);
}

const PASTED: &str = "pasted log";

/// False also for what cannot be read, such as a folder.
pub async fn is_log(file: &Blob) -> bool {
    is_log_js(file).await.is_ok_and(|answer| answer.is_truthy())
}

pub fn listen_for_pastes(page: Playground) {
    let open = move |file| open(page, PASTED.into(), file);
    on_log_paste(Closure::<dyn Fn(Blob)>::new(open).into_js_value());
}

pub fn open_text(page: Playground, text: &str) {
    open(page, PASTED.into(), blob_of(text));
}

/// The program stays until the log has been read, and also if it cannot be.
pub fn open(page: Playground, name: String, file: Blob) {
    page.uploading.set(Some(name.clone()));
    page.upload.start(async move {
        let answer = send(&file).await;
        page.uploading.set(None);
        match answer {
            Ok(trace) => show(page, name, trace),
            Err(cause) => page.announcer.say(format!("{name} was not opened: {cause}")),
        }
    });
}

async fn send(file: &Blob) -> Result<Trace, String> {
    let body = log_request(file).await.map_err(|_| "It could not be read.")?;
    let answer = async { Call::post_body("compile", &body).await?.json::<Trace>().await }.await;
    let trace = answer.map_err(|error: client::Error| error.to_string())?;
    if let Some(error) = trace.first_error().filter(|_| trace.steps.len() < 2) {
        return Err(error.message.clone());
    }
    kept_logs::keep(trace.id.clone(), body);
    Ok(trace)
}

fn show(page: Playground, name: String, trace: Trace) {
    let log = Log { id: Some(trace.id.clone()), name: name.clone() };
    let step = steps::key(&trace.steps, 1);
    page.compilation.log.set_value(Some(trace));
    page.act(Action::OpenLog(log, step));
    page.announcer.say_undoable(format!("Opened {name}."));
}
