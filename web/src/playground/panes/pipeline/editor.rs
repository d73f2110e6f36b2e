//! The pipeline as a list, whose passes can be set up, moved, switched off and removed.

use super::{options::PassOptions, search::PassSearch};
use crate::{controls::hint, playground::work::Playground, viewer::pass_page};
use leptos::{ev, prelude::*};
use lowerdeck_listing::pipeline::Pass;
use lowerdeck_model::{
    playground::{Then, passes},
    trace::Look,
};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

#[derive(Clone, Copy)]
struct List {
    page: Playground,
    passes: Memo<Option<Vec<Pass>>>,
    /// The pass whose options are open.
    opened: RwSignal<Option<usize>>,
    dragged: StoredValue<Option<usize>>,
    /// How many have run by the selected step.
    done: Memo<usize>,
}

impl List {
    fn shift(self, from: usize, to: usize) {
        self.opened.set(None);
        self.page.passes.edit(Then::Stay, |passes| {
            if from.max(to) < passes.len() {
                let pass = passes.remove(from);
                passes.insert(to, pass);
            }
        });
    }

    /// The focus goes along, so that a key can be pressed again and again.
    fn nudge(self, from: usize, to: usize, button: &str) {
        self.shift(from, to);
        let button = document().get_element_by_id(&format!("pass-{to}-{button}"));
        _ = button.map(|button| button.unchecked_into::<HtmlElement>().focus());
    }
}

#[component]
pub fn PassEditor(page: Playground) -> impl IntoView {
    let passes = Memo::new(move |_| page.passes.editable());
    let done = Memo::new(move |_| {
        let all = passes.get().unwrap_or_default();
        let step = page.compilation.shown.get().zip(page.viewer.selected.get());
        step.map_or(all.len(), |(shown, step)| passes::done(&all, &shown.trace, step))
    });
    let list =
        List { page, passes, done, opened: RwSignal::default(), dragged: StoredValue::default() };
    let count = Memo::new(move |_| passes.read().as_ref().map(Vec::len));
    let add = move |pass: Pass| {
        let at = done.get_untracked();
        list.opened.set(None);
        page.passes.edit(Then::Select(at), |passes| passes.insert(at, pass));
    };
    let place = Signal::derive(move || {
        let last = done.get().checked_sub(1).and_then(|last| passes.get()?.get(last).cloned());
        last.map_or("at the start".into(), |last| format!("after {}", last.name))
    });
    let remark = move || match count.get() {
        None => Some(hint("The passes are listed here once the source and the pipeline compile.")),
        Some(0) => Some(hint("The pipeline is empty.")),
        Some(_) => None,
    };
    view! {
        <section class="pass-editor" aria-label="Pipeline editor">
            <PassSearch page place on_add=add />
            {remark}
            <ol aria-label="Pipeline's passes">
                <For each=move || 0..count.get().unwrap_or(0) key=|&index| index let:index>
                    <Row list index />
                </For>
            </ol>
        </section>
    }
}

#[component]
fn Row(list: List, index: usize) -> impl IntoView {
    let List { page, opened, dragged, .. } = list;
    let pass = Memo::new(move |_| {
        list.passes.read().iter().flatten().nth(index).cloned().unwrap_or_default()
    });
    let name = Memo::new(move |_| pass.get().name);
    let label = move |verb: &'static str| move || format!("{verb} {}", name.get());
    let is_open = Memo::new(move |_| opened.get() == Some(index));
    let details = move || {
        let pass = pass.read();
        let anchors = pass.anchors.iter().map(|anchor| format!("on {anchor} "));
        anchors.collect::<String>() + &pass.options()
    };
    let remove = move |_| {
        opened.set(None);
        page.passes.edit(Then::Stay, |passes| drop(passes.remove(index)));
    };
    let flip = move |_| page.passes.edit(Then::Stay, |passes| passes[index].off ^= true);
    let select = move |_| {
        if let Some(passes) = list.passes.get().filter(|_| !pass.read().off) {
            page.viewer.look(Look::At(passes::step_of(&passes, index)));
        }
    };
    let take = move |event: ev::DragEvent| {
        event.prevent_default();
        if let Some(from) = dragged.get_value() {
            list.shift(from, index);
        }
    };
    let arrow = move |way: &'static str, sign: &'static str, to: usize| {
        view! {
            <button
                id=format!("pass-{index}-{way}")
                class="quiet"
                aria-label=move || format!("Move {} {way}", name.get())
                on:click=move |_| list.nudge(index, to, way)
            >
                {sign}
            </button>
        }
    };
    view! {
        <li class:off=move || pass.read().off class:last-done=move || list.done.get() == index + 1>
            <div
                class="pass"
                draggable="true"
                on:dragstart=move |_| dragged.set_value(Some(index))
                on:dragend=move |_| dragged.set_value(None)
                on:dragover=|event| event.prevent_default()
                on:drop=take
            >
                <input
                    type="checkbox"
                    aria-label=label("Run")
                    prop:checked=move || !pass.read().off
                    on:change=flip
                />
                <a href=move || pass_page(&name.read()) draggable="false">{name}</a>
                <span class="remark" title=details on:click=select>{details}</span>
                <button
                    class="quiet"
                    aria-label=label("Options of")
                    aria-expanded=move || is_open.get().to_string()
                    on:click=move |_| opened.set((!is_open.get()).then_some(index))
                >
                    "options"
                </button>
                {arrow("up", "↑", index.saturating_sub(1))}
                {arrow("down", "↓", index + 1)}
                <button class="quiet" aria-label=label("Remove") on:click=remove>"×"</button>
            </div>
            <Show when=move || is_open.get()>
                <PassOptions page pass index />
            </Show>
        </li>
    }
}
