//! A chart, drawn by `static/chart`.

use leptos::{html, prelude::*};
use serde::Serialize;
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

#[derive(Clone, Serialize)]
pub struct ChartSpec {
    pub x: ChartAxis,
    pub y: ChartAxis,
    /// Rising.
    pub xs: Vec<f64>,
    pub series: Vec<Series>,
    pub marks: Marks,
}

#[derive(Clone, Serialize)]
pub struct ChartAxis {
    pub label: &'static str,
    /// The base of a logarithmic axis.
    pub base: Option<u8>,
}

#[derive(Clone, Serialize)]
pub struct Series {
    pub label: String,
    /// A value that is not finite is a gap.
    pub ys: Vec<f64>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Marks {
    Line,
    Dots,
    /// For a few points, on an axis that includes zero.
    Both,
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
        mounted.0.draw(&serde_json::to_string(&*spec.read()).expect("plain data"));
        Some(mounted)
    });
    view! { <div class="chart" role="img" aria-label=label node_ref=host /> }
}
