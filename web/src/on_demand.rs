//! Code that is fetched when it is first needed, which keeps the first load small.
//!
//! `web/bindgen` cuts the wasm at each use of these macros. What two parts share becomes a file of
//! its own, so each new name of a part can double the number of files: reuse a name. `tools` has
//! what a person opens, and `extras` what some programs show unasked.

use crate::latest::Latest;
use futures::future::LocalBoxFuture;
use leptos::{prelude::*, wasm_split::SplitLoaderError};

/// `in_part!(tools, |x: u32| -> u32 { x + 1 })` is a future of that value, which fetches the part
/// `tools` first. It must name each variable that it uses.
macro_rules! in_part {
    ($part:ident, |$($name:ident: $kind:ty),*| -> $value:ty $body:block) => {{
        use leptos::wasm_split::{SplitLoaderError, wasm_split};
        // The attribute links the parts through `extern` blocks.
        #[allow(unsafe_code)]
        let fetching = {
            #[wasm_split($part, wasm_split_path = leptos::wasm_split, fallible)]
            fn $part($($name: $kind),*) -> Result<$value, SplitLoaderError> {
                Ok($body)
            }
            $part($($name),*)
        };
        fetching
    }};
}

/// `on_demand!(tools, |page: Playground| view! { ... })` is that view, with its code in a part.
macro_rules! on_demand {
    ($part:ident, $view:path) => {
        $crate::on_demand::on_demand!($part, | | $view())
    };
    ($part:ident, |$($name:ident: $kind:ty),*| $view:expr) => {
        $crate::on_demand::show(Box::pin($crate::on_demand::in_part!(
            $part,
            |$($name: $kind),*| -> $crate::on_demand::Maker {
                Box::new(move || leptos::prelude::IntoAny::into_any($view))
            }
        )))
    };
}
pub(crate) use {in_part, on_demand};

/// A view is made where it is shown, so that its signals end with it.
pub type Maker = Box<dyn FnOnce() -> AnyView>;

pub fn show(fetching: LocalBoxFuture<'static, Result<Maker, SplitLoaderError>>) -> AnyView {
    let fetched = RwSignal::new_local(None);
    Latest::scoped().start(async move { fetched.set(Some(fetching.await)) });
    let view = move || {
        fetched.track();
        let fetched = fetched.write_untracked().take()?;
        Some(fetched.map_or_else(|_| failure(), untrack))
    };
    view.into_any()
}

fn failure() -> AnyView {
    let text = "This part of the page did not load: the server is away, or has been updated. \
                Reload the page.";
    let reload = |_| _ = window().location().reload();
    view! { <div class="unloaded"><p class="fault" role="alert">{text}</p><button on:click=reload>"Try again"</button></div> }.into_any()
}
