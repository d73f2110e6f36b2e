//! The editor, beside the output.

use super::{
    choice::{AT, OUTPUT_AT, choose},
    generation::Generation,
    output::{self, OutputPane},
    text::{EXAMPLES, SECTION, Text},
};
use crate::{
    browser::{
        glue::Code,
        lighting::{Choice, Lighting},
        navigation::Navigation,
    },
    controls::with_code,
    controls::{Axis, Splitter},
    latest::Latest,
    site::{self, Address, history},
};
use leptos::prelude::*;
use lowerdeck_api::{
    Severity,
    browser::{OdsDiagnostic, OdsRequest},
};
use lowerdeck_wire::Deed;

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
    Effect::new(move || editor.underline(&generation.diagnostics.read()));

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
    let is_short = move || source.read().as_ref().is_none_or(Result::is_err) || !history::is_long();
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
    view! { <p class:fault={severity == Severity::Error}>{place} <code>{with_code(&message)}</code></p> }
        .into_any()
}
