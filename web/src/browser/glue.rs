//! The views of `static/browser`, which drive CodeMirror.

use futures::future::LocalBoxFuture;
use js_sys::Promise;
use leptos::{html::Div, prelude::*};
use lowerdeck_api::browser::{Mark, OdsDiagnostic};
use lowerdeck_wire::{Deed, Structure, Underline, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::Element;

#[wasm_bindgen(raw_module = "lowerdeck-browser")]
extern "C" {
    #[wasm_bindgen(js_name = connectIndex)]
    pub fn connect_index(look_up: JsValue, names: JsValue);

    /// What a file's view and the TableGen editor share.
    #[derive(Clone)]
    pub type CodeView;
    #[wasm_bindgen(js_name = viewFile)]
    fn view_file(label: &str, text: &str, structure: &str, host: Vec<JsValue>) -> CodeView;
    #[wasm_bindgen(js_name = editTableGen)]
    fn edit_tablegen(label: &str, tell: JsValue) -> CodeView;
    #[wasm_bindgen(method)]
    fn attach(this: &CodeView, parent: &Element);
    #[wasm_bindgen(method)]
    fn destroy(this: &CodeView);
    #[wasm_bindgen(method)]
    pub fn focus(this: &CodeView);
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &CodeView, text: &str);
    /// Tints these lines; none if `first` is 0.
    #[wasm_bindgen(method)]
    pub fn anchor(this: &CodeView, first: u32, last: u32);
    /// Puts the caret there, and scrolls unless it is in plain sight.
    #[wasm_bindgen(method)]
    pub fn reveal(this: &CodeView, line: u32, column: u32);
    #[wasm_bindgen(method, js_name = scrollTo)]
    pub fn scroll_to(this: &CodeView, top_line: f64);
    /// While it is on, a click chooses a word and does not follow its link.
    #[wasm_bindgen(method, js_name = setChoosing)]
    pub fn set_choosing(this: &CodeView, on: bool);
    #[wasm_bindgen(method)]
    pub fn wrap(this: &CodeView, on: bool);
    #[wasm_bindgen(method, js_name = light)]
    fn light_json(this: &CodeView, lit: &str, paired: &str);
    #[wasm_bindgen(method, js_name = underline)]
    fn underline_json(this: &CodeView, diagnostics: &str);
}

/// `None` if there is no answer.
pub type Answer = LocalBoxFuture<'static, Option<JsValue>>;
/// Answers a view's question about two numbers.
pub type Source = Box<dyn Fn(u32, u32) -> Answer>;

pub struct Sources {
    /// From the first and the last line, `Lines` as JSON.
    pub lines: Source,
    /// From a line and a column, the element of a hover card.
    pub card: Source,
}

/// A view that lives as long as the part of the page that made it.
#[derive(Clone, Copy)]
pub struct Code {
    view: StoredValue<CodeView, LocalStorage>,
    parent: NodeRef<Div>,
}

impl Code {
    pub fn file(
        label: &str,
        text: &str,
        structure: &Structure,
        sources: Sources,
        on_deed: impl Fn(Deed) + 'static,
    ) -> Self {
        let host = vec![asker(sources.lines), asker(sources.card), listener(Box::new(on_deed))];
        Self::of(view_file(label, text, &json(structure), host))
    }

    pub fn tablegen_editor(on_deed: impl Fn(Deed) + 'static) -> Self {
        Self::of(edit_tablegen("TableGen", listener(Box::new(on_deed))))
    }

    fn of(view: CodeView) -> Self {
        let code = Self { view: StoredValue::new_local(view), parent: NodeRef::new() };
        code.parent.on_load(move |parent| code.view().attach(&parent));
        on_cleanup(move || code.view().destroy());
        code
    }

    pub fn view(self) -> CodeView {
        self.view.get_value()
    }

    pub fn light(self, lit: &[Mark], paired: &[Mark]) {
        self.view().light_json(&json(lit), &json(paired));
    }

    pub fn underline(self, diagnostics: &[OdsDiagnostic]) {
        let placed = diagnostics.iter().filter_map(|it| {
            let (line, column) = (it.line? as usize, it.column.unwrap_or(1) as usize);
            Some(Underline { severity: it.severity, message: it.message.clone(), line, column })
        });
        self.view().underline_json(&json(&*placed.collect::<Vec<_>>()));
    }

    pub fn element(self) -> AnyView {
        view! { <div class="code" node_ref=self.parent /> }.into_any()
    }
}

pub fn promise(answer: Answer) -> Promise {
    future_to_promise(async { Ok(answer.await.unwrap_or_default()) })
}

/// An element that outlives its view, which must therefore have no signals and no listeners.
pub fn detached(view: AnyView) -> Element {
    let parent = document().create_element("div").expect("a valid tag");
    view.build().mount(&parent, None);
    parent
}

fn asker(source: Source) -> JsValue {
    Closure::<dyn Fn(u32, u32) -> Promise>::new(move |a, b| promise(source(a, b))).into_js_value()
}

fn listener(on_deed: Box<dyn Fn(Deed)>) -> JsValue {
    let tell = move |deed: String| on_deed(serde_json::from_str(&deed).expect("a known deed"));
    Closure::<dyn Fn(String)>::new(tell).into_js_value()
}
