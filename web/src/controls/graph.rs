//! A dataflow graph, drawn by `static/graph`.

use crate::latest::Latest;
use leptos::{html::Div, prelude::*};
use lowerdeck_listing::Dataflow;
use lowerdeck_wire::{GraphEdge, GraphNode, GraphSpec, json};
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

#[wasm_bindgen(raw_module = "lowerdeck-graph")]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(js_name = Graph)]
    type Drawing;
    #[wasm_bindgen(constructor, js_class = "Graph")]
    fn new(parent: &HtmlElement, on_choose: JsValue) -> Drawing;
    #[wasm_bindgen(method, catch, js_class = "Graph")]
    async fn draw(this: &Drawing, graph: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_class = "Graph")]
    fn light(this: &Drawing, lines: Vec<usize>);
    #[wasm_bindgen(method, js_class = "Graph")]
    fn press(this: &Drawing, key: &str) -> bool;
}

const BUTTONS: [(&str, &str, &str); 3] =
    [("+", "+", "Zoom in"), ("-", "−", "Zoom out"), ("0", "Fit", "Fit the graph")];

/// The first of the `lit` lines is brought into sight. `on_choose` takes a node's line.
#[component]
pub fn Graph(
    #[prop(into)] flow: Signal<Arc<Dataflow>>,
    #[prop(into)] lit: Signal<Vec<usize>>,
    #[prop(into)] on_choose: Callback<usize>,
) -> impl IntoView {
    let host = NodeRef::<Div>::new();
    let drawing = RwSignal::new_local(None::<Drawing>);
    Effect::new(move || {
        let on_choose = Closure::<dyn Fn(usize)>::new(move |line| on_choose.run(line));
        drawing.set(host.get().map(|host| Drawing::new(&host, on_choose.into_js_value())));
    });
    let (task, failed) = (Latest::scoped(), RwSignal::new(false));
    Effect::new(move || {
        let (Some(drawing), flow) = (drawing.get(), flow.get()) else { return };
        let nodes = flow.nodes.iter().cloned();
        let nodes = nodes.map(|it| GraphNode {
            values: it.values,
            name: it.name,
            line: it.line,
            facts: it.facts,
        });
        let edges = flow.edges.iter().map(|it| GraphEdge {
            from: it.from,
            to: it.to,
            is_value: it.is_value,
        });
        let json = json(&GraphSpec { nodes: nodes.collect(), edges: edges.collect() });
        task.start(async move { failed.set(drawing.draw(&json).await.is_err()) });
    });
    Effect::new(move || drawing.get().into_iter().for_each(|it| it.light(lit.get())));
    let buttons = BUTTONS.map(|(key, text, label)| {
        let press = move |_| _ = drawing.get().map(|it| it.press(key));
        let title = format!("{label} ({key})");
        view! { <button aria-label=label title=title on:click=press>{text}</button> }
    });
    view! {
        <div class="graph" node_ref=host>
            <div class="zoom">{buttons.collect_view()}</div>
            <Show when=move || failed.get()>
                <p class="fault" role="alert">"The graph could not be drawn. Reload the page."</p>
            </Show>
        </div>
    }
}
