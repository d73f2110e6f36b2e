//! A page's drafts, which `static/drafts` stores and lists.
//!
//! Editing replaces the draft that is open. Anything else that takes a text's place leaves it.

use leptos::{html, prelude::*};
use lowerdeck_model::drafts::Work;
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(raw_module = "lowerdeck-drafts")]
extern "C" {
    pub fn stored(key: &str) -> Option<String>;
    #[wasm_bindgen(js_name = storeAt)]
    pub fn store(key: &str, value: &str);

    #[derive(Clone)]
    type Keeper;
    #[wasm_bindgen(js_name = keeperOf)]
    fn keeper_of(page: &str) -> Keeper;
    #[wasm_bindgen(method)]
    fn connect(this: &Keeper, save: JsValue);
    #[wasm_bindgen(method, js_name = saveSoon)]
    fn save_soon(this: &Keeper);
    #[wasm_bindgen(method)]
    fn flush(this: &Keeper);
    #[wasm_bindgen(method)]
    fn cancel(this: &Keeper) -> bool;
    #[wasm_bindgen(method)]
    fn arrive(this: &Keeper, text: &str, settings: &str);
    #[wasm_bindgen(method, js_name = letGo)]
    fn let_go(this: &Keeper);
    #[wasm_bindgen(method)]
    fn keep(this: &Keeper, text: &str, settings: &str, remark: &str, content: &str);
    #[wasm_bindgen(method)]
    fn inherit(this: &Keeper, key: &str, text: &str, settings: &str, remark: &str, content: &str);
    #[wasm_bindgen(method)]
    fn newest(this: &Keeper) -> Option<String>;
    #[wasm_bindgen(method, js_name = attachList)]
    fn attach_list(this: &Keeper, host: &Element, open: JsValue);
    #[wasm_bindgen(method, js_name = attachWarning)]
    fn attach_warning(this: &Keeper, element: &Element);
    #[wasm_bindgen(method)]
    fn close(this: &Keeper);
}

#[derive(Clone, Copy)]
pub struct Drafts(StoredValue<Keeper, LocalStorage>);

impl Drafts {
    /// They are kept for as long as the view that calls this lives.
    pub fn of(page: &str) -> Self {
        Self(StoredValue::new_local(keeper_of(page)))
    }

    fn keeper(self) -> Keeper {
        self.0.get_value()
    }

    /// `save` follows [`Self::save_soon`]: after a pause, or before the work could be lost.
    pub fn connect(self, save: Box<dyn Fn()>) {
        self.keeper().connect(Closure::wrap(save).into_js_value());
    }

    pub fn save_soon(self) {
        self.keeper().save_soon();
    }

    /// Does a save that is waiting.
    pub fn flush(self) {
        self.keeper().flush();
    }

    /// Drops a save that is waiting, and gives whether there was one.
    pub fn cancel(self) -> bool {
        self.keeper().cancel()
    }

    /// The page shows what came from elsewhere. It becomes a draft once it is changed, and if it is
    /// a draft already, editing goes on in that.
    pub fn arrive(self, text: &str, settings: &str) {
        self.keeper().arrive(text, settings);
    }

    /// Saves the open draft and leaves it as it is. What is kept next is another.
    pub fn let_go(self) {
        self.flush();
        self.keeper().let_go();
    }

    pub fn keep(self, work: &Work) {
        self.keeper().keep(work.text, &work.settings, &work.remark, &work.content);
    }

    /// Makes a draft of what format 1 stored at `key`, which goes once the draft is stored.
    pub fn inherit(self, key: &str, work: &Work) {
        self.keeper().inherit(key, work.text, &work.settings, &work.remark, &work.content);
    }

    /// Its content.
    pub fn newest(self) -> Option<String> {
        self.keeper().newest()
    }

    /// For a view that ends before its page does.
    pub fn close(self) {
        self.keeper().close();
    }

    /// The button that lists them. `open` takes a draft's content.
    pub fn list(self, open: Box<dyn Fn(String)>) -> AnyView {
        let host = NodeRef::<html::Div>::new();
        let open = Closure::wrap(open).into_js_value();
        host.on_load(move |host| self.keeper().attach_list(&host, open));
        view! { <div class="drafts" node_ref=host /> }.into_any()
    }

    /// Empty, unless the browser refuses to store a draft.
    pub fn warning(self) -> AnyView {
        let host = NodeRef::<html::Div>::new();
        host.on_load(move |host| self.keeper().attach_warning(&host));
        view! { <div class="caution" role="alert" node_ref=host /> }.into_any()
    }
}
