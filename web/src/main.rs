//! Lowerdeck's pages. Each has a folder; the modules beside them serve every page.

mod client;
mod code;
mod controls;
mod kernels;
mod latest;
mod playground;
mod site;
mod units;

use kernels::KernelsPage;
use leptos::prelude::*;
use playground::PlaygroundPage;

fn main() {
    console_error_panic_hook::set_once();
    wasm_bindgen_futures::spawn_local(async {
        let kernels = client::kernels().await;
        let path = window().location().pathname().unwrap_or_default();
        if path.rsplit('/').next() == Some(kernels::PATH) {
            mount_to_body(move || view! { <KernelsPage kernels /> });
        } else {
            // An address may name a kernel. If the server is away, the first compile says so.
            mount_to_body(move || view! { <PlaygroundPage kernels=kernels.unwrap_or_default() /> });
        }
    });
}
