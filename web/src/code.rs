//! The editor and the read-only view of `static/editor`, coloured by `lowerdeck_listing`.

use lowerdeck_api::{Derived, Diagnostic, Fold, LineShare, RewriteLanguage};
use lowerdeck_listing::{Change, Row, Syntax, colour, value_at};
use lowerdeck_wire::{DerivedRow, FoldedRows, Heat, LinePaint, Lit, Tint, Underline, json};
use std::{ops::Range, rc::Rc};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

#[wasm_bindgen(raw_module = "lowerdeck-editor")]
extern "C" {
    pub type Editor;
    #[wasm_bindgen(constructor)]
    fn new(parent: &HtmlElement, on_edit: JsValue, on_choose: JsValue) -> Editor;
    #[wasm_bindgen(method, js_name = readAs)]
    fn set_language(this: &Editor, label: &str, painter: JsValue, comment: &str);
    #[wasm_bindgen(method)]
    pub fn open(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = underline)]
    fn underline_json(this: &Editor, problems: &str);
    #[wasm_bindgen(method, js_name = markChecks)]
    fn checks_json(this: &Editor, checks: &str);
    #[wasm_bindgen(method, js_name = light)]
    fn light_json(this: &Editor, lit: &str);
    #[wasm_bindgen(method)]
    pub fn derive(this: &Editor, rows: &str);
    #[wasm_bindgen(method)]
    pub fn heat(this: &Editor, rows: &str);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, index: usize);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, line: usize, column: usize);
    #[wasm_bindgen(method)]
    pub fn close(this: &Editor);

    #[derive(Clone)]
    pub type TextView;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &HtmlElement, label: &str) -> TextView;
    #[wasm_bindgen(method)]
    fn show(this: &TextView, text: &str, painter: JsValue, gutter: JsValue, keep_place: bool);
    #[wasm_bindgen(method)]
    pub fn wrap(this: &TextView, on: bool);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &TextView, index: usize, fresh: bool);
    #[wasm_bindgen(method, js_name = light)]
    fn light_json(this: &TextView, lit: &str);
    #[wasm_bindgen(method)]
    pub fn derive(this: &TextView, rows: &str);
    #[wasm_bindgen(method)]
    pub fn heat(this: &TextView, rows: &str);
    #[wasm_bindgen(method, js_name = keepPlace)]
    pub fn keep_place(this: &TextView);
    #[wasm_bindgen(method, js_name = fold)]
    fn fold_json(this: &TextView, folds: &str);
    #[wasm_bindgen(method)]
    pub fn review(this: &TextView, notes: &str, on_pick: &JsValue);
    #[wasm_bindgen(method, js_name = onChoose)]
    fn set_chooser(this: &TextView, chooser: JsValue);
    #[wasm_bindgen(method, js_name = scrollWith)]
    pub fn scroll_with(this: &TextView, other: &TextView);
    #[wasm_bindgen(method)]
    pub fn close(this: &TextView);

    #[wasm_bindgen(catch, js_name = copyText)]
    pub async fn copy_text(text: &str) -> Result<(), JsValue>;
}

impl Editor {
    /// `on_edit` also learns whether a paste replaced the whole text. `on_choose` takes a line.
    pub fn mount(
        parent: &HtmlElement,
        on_edit: impl Fn(String, bool) + 'static,
        on_choose: impl Fn(usize) + 'static,
    ) -> Self {
        let on_edit = Closure::<dyn Fn(String, bool)>::new(on_edit).into_js_value();
        let on_choose = Closure::<dyn Fn(usize)>::new(on_choose).into_js_value();
        let editor = Self::new(parent, on_edit, on_choose);
        editor.read_as("Source", Syntax::Mlir);
        editor
    }

    pub fn read_as(&self, label: &str, syntax: Syntax) {
        self.set_language(label, text_painter(syntax), syntax.comment());
    }

    pub fn underline(&self, diagnostics: &[Diagnostic]) {
        self.underline_json(&placed(diagnostics));
    }

    /// An error is a check that failed, and any other one that passed.
    pub fn mark_checks(&self, checks: &[Diagnostic]) {
        self.checks_json(&placed(checks));
    }

    pub fn light(&self, lit: &[Lit]) {
        self.light_json(&json(lit));
    }
}

fn placed(diagnostics: &[Diagnostic]) -> String {
    let placed = diagnostics.iter().filter_map(|it| {
        let (line, column) = (it.line?, it.column.unwrap_or(1));
        Some(Underline { severity: it.severity, message: it.message.clone(), line, column })
    });
    json(&*placed.collect::<Vec<_>>())
}

impl TextView {
    /// Of a whole text.
    pub fn fold(&self, folds: &[Fold]) {
        let rows = folds.iter().map(|Fold { first, last, label }| {
            let label = format!("{} lines {label}", last + 1 - first);
            FoldedRows { first: first - 1, last: last - 1, label }
        });
        self.fold_json(&json(&*rows.collect::<Vec<_>>()));
    }

    pub fn show_text(&self, text: &str, syntax: Syntax, keep_place: bool) {
        self.show(text, text_painter(syntax), gutter(|index| (index + 1).to_string()), keep_place);
    }

    /// `digits` is the room for a line's number.
    pub fn show_rows(&self, rows: Rc<[Row]>, digits: usize, syntax: Syntax, keep_place: bool) {
        let text: String = rows.iter().flat_map(|row| [&row.text, "\n"]).collect();
        let numbered = rows.clone();
        let gutter = gutter(move |index| {
            let row = numbered.get(index);
            let number = row.and_then(|row| row.line).map(|line| line.1.to_string());
            let sign = row.map_or(' ', |row| look(row.change).0);
            format!("{:>digits$} {sign}", number.unwrap_or_default())
        });
        let painter = painter(move |index, line| {
            let Some(row) = rows.get(index) else { return paint(line, "", Vec::new()) };
            let words = row.changed_words().into_iter().map(|range| (range, "diff-word"));
            let colours = row.line.into_iter().flat_map(|_| colours(syntax, line));
            paint(line, look(row.change).1, words.chain(colours).collect())
        });
        self.show(&text, painter, gutter, keep_place);
    }

    pub fn light(&self, lit: &[Lit]) {
        self.light_json(&json(lit));
    }

    /// `chosen` takes the index of a line, and the `%value` that was chosen in it, if one was.
    pub fn on_choose(&self, chosen: impl Fn(usize, Option<String>) + 'static) {
        let chooser = move |index, line: String, offset: Option<usize>| {
            let byte = offset.map(|units| {
                String::from_utf16_lossy(&line.encode_utf16().take(units).collect::<Vec<_>>()).len()
            });
            chosen(index, byte.and_then(|byte| value_at(&line, byte)).map(str::to_owned));
        };
        self.set_chooser(
            Closure::<dyn Fn(usize, String, Option<usize>)>::new(chooser).into_js_value(),
        );
    }
}

/// `row_of` says where an op stands, if it is shown.
pub fn derived_rows(ops: &[Derived], row_of: &dyn Fn(&Derived) -> Option<usize>) -> String {
    let rows = ops.iter().filter_map(|it| {
        Some(DerivedRow { row: row_of(it)?, op: it.op.clone(), attributes: it.attributes.clone() })
    });
    json(&*rows.collect::<Vec<_>>())
}

/// For `heat`. `row_of` gives the row of a line.
pub fn heat_rows(shares: &[LineShare], row_of: &dyn Fn(usize) -> Option<usize>) -> String {
    let rows = shares.iter().filter_map(|it| Some(Heat { row: row_of(it.line)?, share: it.share }));
    json(&rows.collect::<Vec<_>>()[..])
}

pub fn syntax_of(language: RewriteLanguage) -> Syntax {
    match language {
        RewriteLanguage::Pdll => Syntax::Pdll,
        RewriteLanguage::Transform => Syntax::Mlir,
    }
}

/// The sign of a diff's row, and its class.
pub fn look(change: Change) -> (char, &'static str) {
    match change {
        Change::Same => (' ', ""),
        Change::Removed => ('−', "diff-removed"),
        Change::Added => ('+', "diff-added"),
        Change::Gap => (' ', "diff-gap"),
        Change::Filler => (' ', "diff-filler"),
    }
}

/// How many UTF-16 units of a line come before a byte.
pub fn units(line: &str, byte: usize) -> usize {
    let before = &line[..line.floor_char_boundary(byte)];
    if before.is_ascii() { before.len() } else { before.encode_utf16().count() }
}

/// Bytes of a line, and their class.
type Mark = (Range<usize>, &'static str);

fn colours(syntax: Syntax, line: &str) -> Vec<Mark> {
    colour(syntax, line).into_iter().map(|span| (span.range, span.colour.class())).collect()
}

fn paint(line: &str, class: &'static str, marks: Vec<Mark>) -> String {
    let units = |at| units(line, at);
    let tints = marks.into_iter().map(|(at, class)| Tint {
        from: units(at.start),
        to: units(at.end),
        class,
    });
    json(&LinePaint { class, tints: tints.filter(|it| it.from < it.to).collect() })
}

fn painter(paint: impl Fn(usize, &str) -> String + 'static) -> JsValue {
    let paint = move |index, line: String| paint(index, &line);
    Closure::<dyn Fn(usize, String) -> String>::new(paint).into_js_value()
}

fn text_painter(syntax: Syntax) -> JsValue {
    painter(move |_, line| paint(line, "", colours(syntax, line)))
}

fn gutter(label: impl Fn(usize) -> String + 'static) -> JsValue {
    Closure::<dyn Fn(usize) -> String>::new(label).into_js_value()
}
