//! One file: its bar and its text.

use super::{
    anchor,
    breadcrumbs::breadcrumbs,
    opening::File,
    outline::Reading,
    pairing::{self, AT, BESIDE_AT, without_choice},
    uses,
};
use crate::{
    browser::{
        cards,
        glue::{Code, Sources},
        lighting::{Lighting, LitWords},
        lists::file_name,
        navigation::Navigation,
    },
    client::Call,
    controls::{Choice, Picker},
    site::Address,
};
use leptos::prelude::*;
use lowerdeck_api::browser::{FileInfo, OutlineItem, escaped};
use lowerdeck_model::units;
use lowerdeck_wire::{Deed, Structure};
use serde::Deserialize;
use std::sync::Arc;

pub enum Side {
    Main,
    /// With the other files that could stand here.
    Beside(Vec<String>),
}

#[component]
pub fn Pane(
    navigation: Navigation,
    file: Arc<File>,
    side: Side,
    reading: Reading,
    lighting: Memo<Lighting>,
) -> impl IntoView {
    let (info, is_main) = (&file.info, matches!(side, Side::Main));
    let path = StoredValue::new(info.path.clone());
    let line = reading.line.clone();
    let on_deed = move |deed| match deed {
        Deed::Anchor(first, last) if is_main => {
            navigation.push(|address| without_choice(address).at(anchor::fragment(first, last)));
        }
        Deed::Anchor(line, _) => choose(navigation, BESIDE_AT, line, 0),
        Deed::Choose(line, column) => {
            choose(navigation, if is_main { AT } else { BESIDE_AT }, line, column);
        }
        Deed::Uses(line, column) => {
            navigation.push(|address| uses::of(address, &path.read_value(), line, column));
        }
        Deed::Scroll(top, read) => {
            navigation.keep_spot(&path.read_value(), top);
            line.set(read);
        }
        Deed::Edit(_) => {}
    };
    let structure = Structure { folds: info.folds.clone(), sections: info.sections.clone() };
    let sources = sources(navigation, &info.path, &reading);
    let code = Code::file(file_name(&info.path), &file.text, &structure, sources, on_deed);

    let beside = navigation.parameter("beside");
    Effect::new(move || code.view().set_choosing(!beside.read().is_empty()));
    let wrap = navigation.parameter("wrap");
    Effect::new(move || code.view().wrap(!wrap.read().is_empty()));
    let anchored =
        Memo::new(move |_| anchor::parse(&navigation.address.read().fragment).filter(|_| is_main));
    Effect::new(move || {
        let (first, last) = anchored.get().unwrap_or_default();
        code.view().anchor(first, last);
    });
    scroll(navigation, code, path, anchored, lighting, is_main);

    let lines = info.lines;
    let past_end = move || {
        let (first, _) = anchored.get().filter(|&(first, _)| first > lines)?;
        let length = units::count(lines as usize, "line");
        Some(warning(format!("There is no line {first}: the file has {length}.")))
    };
    let (name, actions) = match side {
        Side::Main => (breadcrumbs(&info.path), main_actions(navigation, info, &reading)),
        Side::Beside(others) => beside_bar(navigation, &info.path, others, &reading),
    };
    let context = move || match beside.read().is_empty() || !lighting.read().label.is_empty() {
        true => reading.context(),
        false => "Click a word to light what it made or came from. Ctrl+click opens a link.".into(),
    };
    view! {
        <div class="file-bar">{name} {actions}</div>
        <div class="context-bar">
            <span>{context}</span>
            <LitWords lighting file=info.path.clone() code />
        </div>
        {info.problem.as_ref().map(|cause| warning(format!("This file is not indexed: {cause}")))}
        {past_end}
        {code.element()}
    }
}

fn choose(navigation: Navigation, key: &str, line: u32, column: u32) {
    navigation.push(|address| without_choice(address).with(key, &format!("{line}:{column}")));
}

/// A pane opens where Back left it, else at the chosen word, the anchor or the first lit word.
fn scroll(
    navigation: Navigation,
    code: Code,
    path: StoredValue<String>,
    anchored: Memo<Option<(u32, u32)>>,
    lighting: Memo<Lighting>,
    is_main: bool,
) {
    let chosen_here = move || {
        pairing::choice(&navigation.address.read_untracked())
            .filter(|choice| choice.file == *path.read_value())
    };
    Effect::new(move || {
        navigation.track_arrivals();
        let chosen = chosen_here().map(|choice| (choice.line, choice.column));
        if let Some((line, column)) = chosen.or(anchored.get_untracked().map(|it| (it.0, 0))) {
            code.view().reveal(line, column);
        }
        if let Some(top) = navigation.recalled_spot(&path.read_value()) {
            code.view().scroll_to(top);
        }
        if is_main {
            code.view().focus();
        }
    });
    Effect::new(move || {
        let (lighting, path) = (lighting.read(), path.read_value());
        lighting.show(code, &path);
        if let Some(mark) = lighting.lit_in(&path).first()
            && chosen_here().is_none()
            && navigation.recalled_spot(&path).is_none()
        {
            code.view().reveal(mark.line, mark.column);
        }
    });
}

fn sources(navigation: Navigation, path: &str, reading: &Reading) -> Sources {
    /// The rest of `Lines` goes to the view unread.
    #[derive(Deserialize)]
    struct Outlined {
        outline: Vec<OutlineItem>,
    }
    let (route, path, reading) =
        (format!("lines/{}", escaped(path)), path.to_owned(), reading.clone());
    Sources {
        lines: Box::new(move |from, to| {
            let (route, reading) = (format!("{route}?from={from}&to={to}"), reading.clone());
            Box::pin(async move {
                let json = Call::get(&route).await.ok()?.text().await.ok()?;
                reading.learn(serde_json::from_str::<Outlined>(&json).ok()?.outline);
                Some(json.into())
            })
        }),
        card: Box::new(move |line, column| {
            let uses = uses::of(navigation.address.get_untracked(), &path, line, column);
            Box::pin(cards::symbol_card(path.clone(), line, column, uses.to_string()))
        }),
    }
}

fn main_actions(navigation: Navigation, info: &FileInfo, reading: &Reading) -> AnyView {
    let is_paired = move || !navigation.address.read().get("beside").is_empty();
    let wraps = move || !navigation.address.read().get("wrap").is_empty();
    let toggle_wrap =
        move |_| navigation.replace(|it| it.with("wrap", if wraps() { "" } else { "1" }));
    let line = reading.line.clone();
    let pair = info.counterparts.first().cloned().map(|counterpart| {
        let toggle = move |_| {
            navigation.push(|address| match untrack(is_paired) {
                true => without_choice(address).with("beside", ""),
                false => address.with("beside", &counterpart).with(AT, &line.get().to_string()),
            });
        };
        let pressed = move || is_paired().to_string();
        view! { <button aria-pressed=pressed on:click=toggle>"Side by side"</button> }
    });
    view! {
        <span class="hint extent">{units::count(info.lines as usize, "line")}</span>
        <a href=format!("api/v1/files/{}?raw=true", escaped(&info.path))>"Raw"</a>
        <button aria-pressed=move || wraps().to_string() on:click=toggle_wrap>"Wrap"</button>
        {pair}
    }
    .into_any()
}

fn beside_bar(
    navigation: Navigation,
    path: &str,
    mut files: Vec<String>,
    reading: &Reading,
) -> (AnyView, AnyView) {
    if !files.iter().any(|file| file == path) {
        files.push(path.into());
    }
    let choices: Vec<_> = files.iter().map(|file| Choice::new(file, file_name(file))).collect();
    let pick = move |file: String| {
        navigation.push(|address| address.with(BESIDE_AT, "").with("beside", &file));
    };
    let value = navigation.parameter("beside");
    let (alone, line) = (Address::new("browse", path), reading.line.clone());
    let alone = move || alone.clone().at(format!("L{}", line.get())).to_string();
    (
        view! { <Picker label="Beside" choices value on_pick=pick /> }.into_any(),
        view! { <a class="extent" href=alone>"Open alone"</a> }.into_any(),
    )
}

fn warning(text: String) -> AnyView {
    view! { <p class="file-warning" role="alert">{text}</p> }.into_any()
}
