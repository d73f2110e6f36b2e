//! A chart, drawn by `static/chart`.

use leptos::{html, prelude::*};
use lowerdeck_wire::{ChartSpec, json};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

#[wasm_bindgen(raw_module = "lowerdeck-chart")]
extern "C" {
    #[wasm_bindgen(js_name = Chart)]
    type Canvas;
    #[wasm_bindgen(constructor, js_class = "Chart")]
    fn new(parent: &HtmlElement) -> Canvas;
    #[wasm_bindgen(method, js_class = "Chart")]
    fn draw(this: &Canvas, spec: &str);
    #[wasm_bindgen(method, js_class = "Chart")]
    fn close(this: &Canvas);
}

struct Mounted(Canvas);

impl Drop for Mounted {
    fn drop(&mut self) {
        self.0.close();
    }
}

#[component]
pub fn Chart(label: &'static str, #[prop(into)] spec: Signal<ChartSpec>) -> impl IntoView {
    let host = NodeRef::<html::Div>::new();
    Effect::new(move |mounted: Option<Option<Mounted>>| {
        let mounted = mounted.flatten().or_else(|| Some(Mounted(Canvas::new(&*host.get()?))))?;
        mounted.0.draw(&json(&*spec.read()));
        Some(mounted)
    });
    view! { <div class="chart" role="img" aria-label=label node_ref=host /> }
}
