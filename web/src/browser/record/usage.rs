//! How to put a pass into a pipeline.

use super::{loading::Record, pass::entry};
use crate::controls::CopyButton;
use leptos::prelude::*;

pub fn of(record: &Record) -> Option<AnyView> {
    let Some(pass) = &record.pass else {
        let absent = || view! { <p class="hint">"This server was built without it."</p> };
        return record.is_absent.then(|| absent().into_any());
    };
    let pipeline = entry(pass);
    let copied = pipeline.clone();
    let own = pass.own.then_some("It is Lowerdeck's own: mlir-opt does not have it. ");
    let options = pass.options.first().map(|option| {
        let example = format!("{}{{{}=…}}", pass.name, option.name);
        view! { "Options go in braces, with spaces between them: " <code>{example}</code> }
    });
    let usage = view! {
        <div class="block usage">
            <code>{pipeline}</code>
            <CopyButton what="the pipeline" text=move || copied.clone() />
        </div>
        <p class="hint">{own} {options}</p>
    };
    Some(usage.into_any())
}
