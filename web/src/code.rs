//! The editor and the viewer of `static/editor`, coloured by `lowerdeck_listing`.

use lowerdeck_api::Diagnostic;
use lowerdeck_listing::{Change, Diff, Syntax, colour};
use std::{ops::Range, sync::Arc};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

#[wasm_bindgen(raw_module = "lowerdeck-editor")]
extern "C" {
    pub type Editor;
    #[wasm_bindgen(constructor)]
    fn new(parent: &HtmlElement, painter: JsValue, on_edit: JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn open(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = underline)]
    fn underline_json(this: &Editor, problems: &str);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, line: usize, column: usize);

    #[derive(Clone)]
    pub type Viewer;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &HtmlElement, label: &str) -> Viewer;
    #[wasm_bindgen(method)]
    fn show(this: &Viewer, text: &str, painter: JsValue, gutter: JsValue, keep_place: bool);
    #[wasm_bindgen(method)]
    pub fn wrap(this: &Viewer, on: bool);
    #[wasm_bindgen(method)]
    pub fn follow(this: &Viewer, text: &str);

    #[wasm_bindgen(catch, js_name = copyText)]
    pub async fn copy_text(text: &str) -> Result<(), JsValue>;
}

impl Editor {
    /// `on_edit` also learns whether a paste replaced the whole text.
    pub fn mount(parent: &HtmlElement, on_edit: impl Fn(String, bool) + 'static) -> Self {
        let on_edit = Closure::<dyn Fn(String, bool)>::new(on_edit).into_js_value();
        Self::new(parent, painter(|_, line| paint(line, "", colours(Syntax::Mlir, line))), on_edit)
    }

    pub fn underline(&self, diagnostics: &[Diagnostic]) {
        self.underline_json(&serde_json::to_string(diagnostics).expect("plain data"));
    }
}

impl Viewer {
    pub fn show_text(&self, text: &str, syntax: Syntax, keep_place: bool) {
        let painter = painter(move |_, line| paint(line, "", colours(syntax, line)));
        self.show(text, painter, gutter(|index| (index + 1).to_string()), keep_place);
    }

    pub fn show_diff(&self, diff: Arc<Diff>, syntax: Syntax, keep_place: bool) {
        let text = diff.rows.iter().map(|row| &*row.text).collect::<Vec<_>>().join("\n");
        let width = diff.rows.iter().map(|row| row.number).max().unwrap_or(0).to_string().len();
        let numbered = diff.clone();
        let gutter = gutter(move |index| {
            let label = match numbered.rows.get(index).map(|row| (row.change, row.number)) {
                Some((Change::Same, number)) => format!("{number}  "),
                Some((Change::Removed, number)) => format!("{number} −"),
                Some((Change::Added, number)) => format!("{number} +"),
                Some((Change::Gap, _)) | None => String::new(),
            };
            format!("{label:>0$}", width + 2)
        });
        let painter = painter(move |index, line| {
            let class = match diff.rows.get(index).map(|row| row.change) {
                Some(Change::Same) => "",
                Some(Change::Removed) => "diff-removed",
                Some(Change::Added) => "diff-added",
                Some(Change::Gap) | None => return paint(line, "diff-gap", Vec::new()),
            };
            let words = diff.changed_words(index).into_iter().map(|range| (range, "diff-word"));
            paint(line, class, words.chain(colours(syntax, line)).collect())
        });
        self.show(&text, painter, gutter, keep_place);
    }
}

/// Bytes of a line, and their class.
type Mark = (Range<usize>, &'static str);

fn colours(syntax: Syntax, line: &str) -> Vec<Mark> {
    colour(syntax, line).into_iter().map(|span| (span.range, span.colour.class())).collect()
}

/// A `LinePaint` of `static/editor/paint.ts`.
fn paint(line: &str, class: &str, marks: Vec<Mark>) -> String {
    let ascii = line.is_ascii();
    let units = |at| match ascii {
        true => at,
        false => line[..line.floor_char_boundary(at)].encode_utf16().count(),
    };
    let marks = marks.into_iter().map(|(at, class)| (units(at.start), units(at.end), class));
    let marks: Vec<_> = marks.filter(|(from, to, _)| from < to).collect();
    serde_json::to_string(&(class, marks)).expect("plain data")
}

fn painter(paint: impl Fn(usize, &str) -> String + 'static) -> JsValue {
    let paint = move |index, line: String| paint(index, &line);
    Closure::<dyn Fn(usize, String) -> String>::new(paint).into_js_value()
}

fn gutter(label: impl Fn(usize) -> String + 'static) -> JsValue {
    Closure::<dyn Fn(usize) -> String>::new(label).into_js_value()
}
