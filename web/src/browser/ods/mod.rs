//! The ODS playground: TableGen on the left, and what `mlir-tblgen` makes of it on the right.

mod output;
mod text;

use super::{
    glue::{self, Code, Deed},
    lighting::{Choice, Lighting},
    navigation::Navigation,
};
use crate::{
    client::Call,
    controls::{Axis, Splitter},
    latest::Latest,
    site::{self, Address},
};
use leptos::prelude::*;
use lowerdeck_api::{
    Severity,
    browser::{OdsDiagnostic, OdsRequest, OdsResult},
};
use output::OutputPane;
use std::sync::Arc;
use text::{EXAMPLES, SECTION, Source, Text};

/// The parameters that hold the chosen place, in the source or in the output.
const AT: &str = "at";
const OUTPUT_AT: &str = "output_at";

/// What the server said of the text.
#[derive(Clone, Copy, Default)]
struct Generation {
    /// It stays while errors keep the file in view from being generated.
    result: RwSignal<Option<Arc<OdsResult>>>,
    diagnostics: RwSignal<Vec<OdsDiagnostic>>,
    /// `result` is not of the text in the editor.
    stale: RwSignal<bool>,
    busy: RwSignal<bool>,
}

impl Generation {
    async fn run(self, source: Source, shown: Memo<String>) {
        self.busy.set(true);
        let answer = generate(source).await.unwrap_or_else(|message| OdsResult {
            diagnostics: vec![OdsDiagnostic {
                severity: Severity::Error,
                message,
                line: None,
                column: None,
            }],
            ..OdsResult::default()
        });
        let has_errors = answer.diagnostics.iter().any(|it| it.severity == Severity::Error);
        let shown = shown.get_untracked();
        let failed =
            has_errors && !answer.outputs.iter().any(|it| shown.is_empty() || it.file == shown);
        self.diagnostics.set(answer.diagnostics.clone());
        self.stale.set(failed);
        self.busy.set(false);
        if !failed {
            self.result.set(Some(Arc::new(answer)));
        }
    }
}

async fn generate(source: Source) -> Result<OdsResult, String> {
    let source = source?.to_string();
    if source.len() > OdsRequest::MAX_BYTES {
        let limit = OdsRequest::MAX_BYTES >> 10;
        return Err(format!("The text is over {limit} KiB. Leave out the records that you can."));
    }
    let answer = async { Call::post("ods", &OdsRequest { source }).await?.json().await };
    answer.await.map_err(|error| error.to_string())
}

fn choose(address: Address, key: &str, line: u32, column: u32) -> Address {
    address.with(AT, "").with(OUTPUT_AT, "").with(key, &format!("{line}:{column}"))
}

pub fn page(navigation: Navigation) -> AnyView {
    site::set_title("ODS playground");
    let text = Text::start(navigation);
    let source = Memo::new(move |_| text.settled.get());
    let (generation, request) = (Generation::default(), Latest::scoped());
    let shown = output::shown(navigation, generation.result);
    Effect::new(move || {
        source.get().into_iter().for_each(|source| request.start(generation.run(source, shown)));
    });

    let editor = Code::tablegen_editor(move |deed| match deed {
        Deed::Edit(edited) => text.edit(edited.into()),
        Deed::Choose(line, column) => {
            text.drafts.flush();
            text.replace(|it| choose(it, AT, line, column));
        }
        Deed::Scroll(top, _) => navigation.keep_spot(OdsRequest::FILE, top),
        Deed::Anchor(..) | Deed::Uses(..) => {}
    });
    Effect::new(move || {
        navigation.track_arrivals();
        editor.view().set_text(&text.arrive());
        if let Some(choice) = Choice::parse("", navigation.address.read_untracked().get(AT)) {
            editor.view().reveal(choice.line, choice.column);
        }
        navigation.recalled_spot(OdsRequest::FILE).inspect(|&top| editor.view().scroll_to(top));
    });
    Effect::new(move || editor.view().underline(&glue::json(&*generation.diagnostics.read())));

    let lighting = Memo::new(move |_| {
        let result = generation.result.get().filter(|_| !generation.stale.get());
        let address = navigation.address.read();
        let choice = Choice::parse(&shown.read(), address.get(OUTPUT_AT))
            .or_else(|| Choice::parse(OdsRequest::FILE, address.get(AT)));
        let pairs = result.as_ref().map_or(&[][..], |result| &result.pairs);
        // Until a word is chosen, the output opens at its first class and not at its preamble.
        let first = pairs.iter().find(|it| it.generated.iter().any(|it| it.file == *shown.read()));
        Lighting::of(pairs, choice.as_ref(), first.filter(|_| choice.is_none()))
    });
    Effect::new(move || {
        lighting.read().show(editor, OdsRequest::FILE);
        let from_output = !navigation.address.read_untracked().get(OUTPUT_AT).is_empty();
        let lit = lighting.read().lit_in(OdsRequest::FILE);
        lit.first().filter(|_| from_output).inspect(|it| editor.view().reveal(it.line, it.column));
    });

    let problems = move || {
        generation.diagnostics.get().into_iter().map(move |it| problem(it, editor)).collect_view()
    };
    let example = |(title, fragment, _): (&'static str, &str, &str)| {
        view! { <a href=Address::new(SECTION, "").at(fragment).to_string()>{title}</a> }
    };
    let is_short =
        move || source.read().as_ref().is_none_or(Result::is_err) || !site::entry::is_long();
    let width = RwSignal::new(44.0);
    view! {
        {text.drafts.warning()}
        <div class="caution" role="status" hidden=is_short>
            "This text is too long for the address, which opens it only in this browser."
        </div>
        <main class="browser ods">
            <div class="file-panes">
                <div class="file-pane" style:flex=move || format!("0 0 {}%", width.get())>
                    <div class="file-bar">
                        <h2>"ODS playground"</h2>
                        {text.drafts.list(Box::new(move |content| text.open(&content)))}
                        <span class="extent examples">"Examples:" {EXAMPLES.map(example)}</span>
                    </div>
                    {editor.element()}
                    <div class="ods-problems" role="log" aria-label="Diagnostics">{problems}</div>
                </div>
                <Splitter label="Width of the source" axis=Axis::X percent=width />
                <OutputPane navigation generation shown lighting />
            </div>
        </main>
    }
    .into_any()
}

fn problem(diagnostic: OdsDiagnostic, editor: Code) -> AnyView {
    let OdsDiagnostic { severity, message, line, column } = diagnostic;
    let place = line.map(|line| {
        let column = column.unwrap_or(1);
        let go = move |_| {
            editor.view().reveal(line, column);
            editor.view().focus();
        };
        view! { <button class="quiet" on:click=go>{format!("{line}:{column}")}</button> }
    });
    view! { <p class:fault={severity == Severity::Error}>{place} <code>{message}</code></p> }
        .into_any()
}
