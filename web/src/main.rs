//! Lowerdeck's pages. Each has a folder; the modules beside them serve every page.

mod client;
mod code;
mod controls;
mod latest;
mod playground;
mod units;

use leptos::prelude::*;
use playground::PlaygroundPage;

fn main() {
    console_error_panic_hook::set_once();
    wasm_bindgen_futures::spawn_local(async {
        // An address may name a kernel. If the server is away, the first compile says so.
        let kernels = client::kernels().await.unwrap_or_default();
        mount_to_body(move || view! { <PlaygroundPage kernels /> });
    });
}
