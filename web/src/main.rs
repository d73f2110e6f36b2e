//! Lowerdeck's pages. Each has a folder; the modules beside them serve every page.

mod browser;
mod client;
mod code;
mod controls;
mod index;
mod kept_logs;
mod kernels;
mod latest;
mod lessons;
mod link;
mod on_demand;
mod playground;
mod results;
mod site;
mod viewer;
mod workers;

use leptos::prelude::*;
use lowerdeck_api::Kernel;
use lowerdeck_model::playground::Catalog;
use on_demand::on_demand;
use site::{Address, sections};
use wasm_bindgen_futures::spawn_local;

fn main() {
    console_error_panic_hook::set_once();
    // Keeps tree-sitter out of the parts, which cannot reach the wasm global that it has.
    std::hint::black_box(lowerdeck_listing::colour as fn(_, _) -> _);
    browser::explain_ir();
    let address = Address::current();
    mount_to_body(move || match &*address.section {
        sections::KERNELS => on_demand!(browser, kernels::KernelsPage),
        sections::WORKERS => on_demand!(browser, workers::WorkersPage),
        sections::LESSONS => on_demand!(reading, lessons::LessonsPage),
        sections::LINKS if !address.get("edit").is_empty() => {
            on_demand!(reading, playground::ForkPage)
        }
        sections::LINKS => on_demand!(reading, link::LinkPage),
        section if sections::is_browser(section) => on_demand!(browser, browser::BrowserPage),
        "" => playground_page(),
        _ => on_demand!(reading, no_page),
    });
}

/// An address may name a kernel, so the page waits for their list, which comes beside its code.
fn playground_page() -> AnyView {
    let list = RwSignal::new(None);
    spawn_local(
        async move { list.set(Some(client::kernels().await.map_err(|it| it.to_string()))) },
    );
    on_demand!(playground, |list: RwSignal<Option<Result<Vec<Kernel>, String>>>| {
        move || {
            let page =
                |it| view! { <playground::PlaygroundPage catalog=Catalog::of(it) /> }.into_any();
            list.get().map(|it| it.map_or_else(controls::unloaded, page))
        }
    })
}

fn no_page() -> impl IntoView {
    site::set_title("No such page");
    view! {
        <site::Header />
        <main class="unopened">
            <h2>"There is no such page"</h2>
            <p><a href=Address::default().to_string()>"Go to the playground"</a> ", or search with /."</p>
        </main>
    }
}
