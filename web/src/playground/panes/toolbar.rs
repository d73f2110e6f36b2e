//! The bar at the top: which program, for which types and target.

use super::{options::OptionsMenu, share::Share, toolchain::ToolchainPickers};
use crate::{
    controls::{Choice, Picker},
    playground::work::{Phase, Playground},
    site::SiteLinks,
};
use leptos::prelude::*;
use lowerdeck_api::{DeviceCode, ElemType, Status, Target, TypePair};
use lowerdeck_model::{
    playground::{Action, Origin, fields},
    units,
};

#[component]
pub fn Toolbar(page: Playground) -> impl IntoView {
    let open = move |content: String| page.open_draft(&content);
    view! {
        <header class="toolbar">
            <h1>"Lowerdeck"</h1>
            <ProgramPicker page />
            {page.history.drafts.list(Box::new(open))}
            <Show when=move || !page.is_log.get()>
                <TargetPickers page />
                <ToolchainPickers page />
                <OptionsMenu page />
            </Show>
            <Show when=move || page.is_template.get()>
                <TypePickers page />
            </Show>
            <CompileStatus page />
            <Share page />
            <SiteLinks />
        </header>
    }
}

#[component]
fn ProgramPicker(page: Playground) -> impl IntoView {
    let value_of = |origin: Origin| <[_; 2]>::from(origin.parameter()).join("=");
    let choices = move || {
        let own = match page.origin.get() {
            None if page.is_log.get() => Some(Choice::new("", "your log")),
            None => Some(Choice::new("", "your text")),
            Some(_) => page.history.drafts.newest().map(|_| Choice::new("draft", "your draft")),
        };
        let built_in = page.catalog.origins().map(|origin| match origin {
            Origin::Example(it) => Choice::new(value_of(origin), it.title).under(it.group),
            Origin::Kernel(it) => Choice::new(value_of(origin), &it.name).under("Kernel templates"),
        });
        own.into_iter().chain(built_in).collect()
    };
    let pick = move |value: String| match value
        .split_once('=')
        .and_then(|(key, name)| page.catalog.find(key, name))
    {
        Some(Origin::Kernel(kernel)) => page.act(Action::OpenKernel(kernel)),
        Some(example) => page.open(example.state()),
        None => page.history.drafts.newest().iter().for_each(|draft| page.open_draft(draft)),
    };
    view! {
        <div class="program-picker">
            <Picker
                label="Kernel"
                choices=Signal::derive(choices)
                value=Signal::derive(move || page.origin.get().map(value_of).unwrap_or_default())
                on_pick=pick
            />
        </div>
    }
}

#[component]
fn TargetPickers(page: Playground) -> impl IntoView {
    let target = move || page.state.read().program.options.target;
    let pick_target = move |name: String| {
        let target = if name == "gpu" { Target::Gpu } else { Target::Cpu };
        page.act(Action::PickTarget(target));
    };
    let arch = Signal::derive(move || {
        page.state
            .read()
            .program
            .options
            .gpu_arch
            .clone()
            .unwrap_or(DeviceCode::DEFAULT_ARCH.into())
    });
    let archs = move || {
        let rare = Some(arch.get()).filter(|it| !DeviceCode::COMMON_ARCHS.contains(&it.as_str()));
        DeviceCode::COMMON_ARCHS.into_iter().chain(rare.as_deref()).map(Choice::plain).collect()
    };
    let pick_arch = move |name: String| {
        let arch = if name == DeviceCode::DEFAULT_ARCH { String::new() } else { name };
        page.act(Action::Set(fields::named("gpu_arch"), arch));
    };
    view! {
        <div class="targets">
            <Picker
                label="Target"
                choices=Vec::from(["cpu", "gpu"].map(Choice::plain))
                value=Signal::derive(move || target().name().to_owned())
                on_pick=pick_target
            />
            <Show when=move || target() == Target::Gpu>
                <Picker
                    label="GPU architecture"
                    bare=true
                    choices=Signal::derive(archs)
                    value=arch
                    on_pick=pick_arch
                />
            </Show>
        </div>
    }
}

#[component]
fn TypePickers(page: Playground) -> impl IntoView {
    // An unedited kernel offers only the types that it has.
    let offered = move |admits: &dyn Fn(&TypePair, ElemType) -> bool, chosen| {
        let origin = page.origin.get();
        let has = |&elem: &ElemType| match origin {
            Some(Origin::Kernel(kernel)) => kernel.types.iter().any(|pair| admits(pair, elem)),
            _ => true,
        };
        let types = ElemType::all().filter(|elem| has(elem) || Some(*elem) == chosen);
        types.map(Choice::plain).collect::<Vec<_>>()
    };
    let elem = Memo::new(move |_| page.state.read().program.elem_type());
    let output = Memo::new(move |_| page.state.read().program.options.output_type);
    let elems = move || offered(&|pair, it| pair.elem_type == it, Some(elem.get()));
    let outputs = move || {
        let admits = |pair: &TypePair, it| pair.elem_type == elem.get() && pair.output_type == it;
        [vec![Choice::new("", "auto")], offered(&admits, output.get())].concat()
    };
    let pick_elem = move |name: String| page.act(Action::PickElemType(name.parse().ok()));
    let pick_output = move |name| page.act(Action::Set(fields::named("output_type"), name));
    view! {
        <Picker
            label="Element type"
            choices=Signal::derive(elems)
            value=Signal::derive(move || elem.get().to_string())
            on_pick=pick_elem
        />
        <Show when=move || page.state.read().program.source.contains("output_type")>
            <Picker
                label="Output type"
                choices=Signal::derive(outputs)
                value=Signal::derive(move || output.get().map_or("", ElemType::name).to_owned())
                on_pick=pick_output
            />
        </Show>
    }
}

#[component]
fn CompileStatus(page: Playground) -> impl IntoView {
    let status = Memo::new(move |_| {
        if let Some(name) = page.uploading.get() {
            return ("compiling", format!("Reading {name}…"));
        }
        let finished = page.compilation.finished.get();
        match (page.compilation.phase.get(), finished.as_ref().map(|it| &it.trace)) {
            (Phase::Compiling, _) => (
                "compiling",
                units::waiting(page.compilation.place.get()).unwrap_or("Compiling…".into()),
            ),
            (Phase::Done { .. }, Some(trace)) if page.is_log.get() => {
                ("ok", format!("MLIR {}", trace.toolchain))
            }
            (Phase::Done { millis }, Some(trace)) if trace.status == Status::Ok => {
                let time = units::micros(millis * 1000);
                let how = if trace.cached { "Cached ·" } else { "Compiled in" };
                let tool =
                    trace.tool.as_ref().map(|it| format!("{} and ", it.name)).unwrap_or_default();
                ("ok", format!("{how} {time} · {tool}MLIR {}", trace.toolchain))
            }
            (Phase::Done { .. }, _) => ("error", "Stopped at an error".to_owned()),
            (Phase::Unparsed | Phase::Unanswered, _) => ("error", "Not compiled".to_owned()),
        }
    });
    // The release goes first where there is little room.
    let parts = move || {
        let mut text = status.get().1;
        let release = text.rfind(" · ").map(|at| text.split_off(at));
        (text, view! { <span>{release}</span> })
    };
    view! { <p class="status" title=move || status.get().1 data-status=move || status.read().0>{parts}</p> }
}
