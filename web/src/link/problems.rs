//! A stored trace's diagnostics.

use super::reader::Reader;
use crate::results::diagnostics;
use leptos::prelude::*;
use lowerdeck_api::Diagnostic;

/// With a reader, each place leads to its line of the source or of the rewrites.
pub fn problems(all: &[Diagnostic], reader: Option<Reader>) -> AnyView {
    diagnostics::list(all, &|&Diagnostic { line, column, in_rewrites, .. }| {
        let place = line.map(|line| {
            let go = move |_| match reader {
                Some(reader) if in_rewrites => reader.rewrites_line.set(Some(line)),
                Some(reader) => reader.go_to_line(0, line),
                None => {}
            };
            let of = if in_rewrites { " of the rewrites" } else { "" };
            let title = format!("Go to line {line}{of}");
            view! {
                <button class="place" title=title disabled=reader.is_none() on:click=go>
                    {format!("{line}:{}{of}", column.unwrap_or(1))}
                </button>
            }
        });
        [place.into_any(), ().into_any()]
    })
}
