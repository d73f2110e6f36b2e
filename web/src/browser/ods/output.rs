//! The generated files, one at a time.

use super::{
    choice::{AT, OUTPUT_AT, choose},
    generation::Generation,
};
use crate::{
    browser::{
        glue::{Code, Sources},
        lighting::{Choice as Chosen, Lighting, LitWords},
        navigation::Navigation,
    },
    controls::{Choice, Picker},
    index::status::Waiting,
};
use leptos::prelude::*;
use lowerdeck_api::browser::{Lines, OdsOutput, OdsPart, OdsRequest, OdsResult};
use lowerdeck_wire::{Deed, Structure, json};
use std::{collections::BTreeMap, sync::Arc};

const PARTS: [(OdsPart, &str); 3] = [
    (OdsPart::Declarations, "Declarations"),
    (OdsPart::Definitions, "Definitions"),
    (OdsPart::Documentation, "Documentation"),
];

/// The file in view: the one that the address names, or else the first.
pub fn shown(navigation: Navigation, result: RwSignal<Option<Arc<OdsResult>>>) -> Memo<String> {
    Memo::new(move |_| {
        let (result, address) = (result.get().unwrap_or_default(), navigation.address.read());
        let named = result.outputs.iter().find(|output| output.file == address.get("output"));
        named.or(result.outputs.first()).map(|output| output.file.clone()).unwrap_or_default()
    })
}

#[component]
pub fn OutputPane(
    navigation: Navigation,
    generation: Generation,
    shown: Memo<String>,
    lighting: Memo<Lighting>,
) -> impl IntoView {
    let find = move |test: &dyn Fn(&OdsOutput, &OdsOutput) -> bool| {
        let result = generation.result.get()?;
        let current = result.outputs.iter().find(|output| output.file == *shown.read())?;
        result.outputs.iter().find(|other| test(current, other)).map(|other| other.file.clone())
    };
    let open =
        move |file: String| navigation.push(|it| it.with(OUTPUT_AT, "").with("output", &file));
    // The caret has moved into a record of another kind, whose C++ is in another file.
    Effect::new(move || {
        let lighting = lighting.read();
        untrack(|| {
            let has_light = |output: &OdsOutput| !lighting.lit_in(&output.file).is_empty();
            let from_source = !navigation.address.read().get(AT).is_empty();
            let other = find(&|current, other| {
                !has_light(current) && other.part == current.part && has_light(other)
            });
            if let Some(file) = other.filter(|_| from_source) {
                navigation.replace(|address| address.with("output", &file));
            }
        });
    });
    let tab = |(part, title): (OdsPart, &'static str)| {
        let file = Memo::new(move |_| {
            find(&|current, other| other.part == part && other.subject == current.subject)
        });
        view! {
            <button
                disabled=move || file.read().is_none()
                aria-pressed=move || (file.get() == Some(shown.get())).to_string()
                on:click=move |_| file.get().into_iter().for_each(open)
            >
                {title}
            </button>
        }
    };
    let subjects = Signal::derive(move || {
        let result = generation.result.get().unwrap_or_default();
        let firsts = result.outputs.chunk_by(|a, b| a.subject == b.subject).map(|group| &group[0]);
        let choice = |first: &OdsOutput| {
            let alike =
                find(&|now, other| other.subject == first.subject && other.part == now.part);
            Choice::new(alike.unwrap_or_else(|| first.file.clone()), &first.subject)
        };
        firsts.map(choice).collect::<Vec<_>>()
    });

    // Each edit makes a new view, which must open where the last one was.
    let tops = StoredValue::new(BTreeMap::new());
    let body = move || {
        let Some(result) = generation.result.get() else {
            return placeholder(generation);
        };
        let index = result.outputs.iter().position(|output| output.file == *shown.read());
        match index.map(|index| (index, result.outputs[index].html.clone())) {
            None => hint("Define an op, a type, an attribute, an enum, a pass or a rewrite."),
            // The server has sanitized it.
            Some((_, Some(html))) => view! {
                <div class="article" tabindex="0"><div class="prose" inner_html=html /></div>
            }
            .into_any(),
            Some((index, None)) => untrack(|| listing(navigation, result, index, lighting, tops)),
        }
    };
    view! {
        <div
            class="file-pane output"
            class:stale=generation.stale
            aria-busy=move || generation.busy.get().to_string()
        >
            <div class="file-bar">
                <Picker label="Of" choices=subjects value=shown on_pick=open />
                {PARTS.map(tab)}
            </div>
            {body}
        </div>
    }
}

/// Before there has been any output.
fn placeholder(generation: Generation) -> AnyView {
    match generation.stale.get() {
        true => hint("The C++ appears here once the errors are mended."),
        false => view! { <Waiting /> }.into_any(),
    }
}

fn hint(text: &'static str) -> AnyView {
    view! { <p class="hint message">{text}</p> }.into_any()
}

fn listing(
    navigation: Navigation,
    result: Arc<OdsResult>,
    index: usize,
    lighting: Memo<Lighting>,
    tops: StoredValue<BTreeMap<String, f64>>,
) -> AnyView {
    let output = &result.outputs[index];
    let file = StoredValue::new(output.file.clone());
    let text = output.lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n");
    let all = result.clone();
    let sources = Sources {
        lines: Box::new(move |from, to| {
            let lines = all.outputs[index].lines.iter().take(to as usize).skip(from as usize - 1);
            let (lines, targets) = (lines.cloned().collect(), all.targets.clone());
            let json = json(&Lines { from, lines, targets, outline: Vec::new() });
            Box::pin(async { Some(json.into()) })
        }),
        card: Box::new(|_, _| Box::pin(async { None })),
    };
    let pick = move |line, column| {
        navigation
            .push(|it| choose(it, OUTPUT_AT, line, column).with("output", &file.read_value()));
    };
    let on_deed = move |deed| match deed {
        Deed::Choose(line, column) => pick(line, column),
        Deed::Anchor(line, _) => pick(line, 0),
        Deed::Scroll(top, _) => _ = tops.write_value().insert(file.get_value(), top),
        Deed::Uses(..) | Deed::Edit(_) => {}
    };
    let code = Code::file("Output", &text, &Structure::default(), sources, on_deed);
    code.view().set_choosing(true);
    let top = tops.read_value().get(&output.file).copied();
    Effect::new(move |last: Option<()>| {
        let (lighting, file) = (lighting.read(), file.read_value());
        lighting.show(code, &file);
        let chosen = Chosen::parse(&file, navigation.address.read_untracked().get(OUTPUT_AT));
        let first_lit = lighting.lit_in(&file).first().map(|mark| (mark.line, mark.column));
        let place = chosen.map(|it| (it.line, it.column)).or(first_lit);
        match (top.filter(|_| last.is_none()), place) {
            (Some(top), None) => code.view().scroll_to(top),
            (_, Some((line, column))) => code.view().reveal(line, column),
            (None, None) => {}
        }
    });
    let command = format!("mlir-tblgen {} {}", output.generator, OdsRequest::FILE);
    view! {
        <div class="context-bar">
            <span>{command}</span>
            <LitWords lighting file=output.file.clone() code />
        </div>
        {code.element()}
    }
    .into_any()
}
