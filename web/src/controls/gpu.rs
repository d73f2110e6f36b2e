//! A GPU's side of a trace: what its kernels need, and which thread computed which element.

use leptos::{html::Div, prelude::*};
use lowerdeck_api::{Counts, DeviceCode, GpuRun, KernelResources, Traffic};
use lowerdeck_wire::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;

#[wasm_bindgen(raw_module = "lowerdeck-gpu")]
extern "C" {
    #[wasm_bindgen(catch, js_name = drawLaunches)]
    async fn draw_launches(parent: &HtmlElement, run: &str) -> Result<(), JsValue>;
}

/// The sizes of each launch and, after a simulation, a map of the elements that it wrote.
#[component]
pub fn LaunchMap(gpu: GpuRun) -> impl IntoView {
    let counts = (!gpu.traffic.is_empty()).then(|| traffic_table(&gpu.traffic));
    let host = NodeRef::<Div>::new();
    host.on_load(move |host| {
        spawn_local(async move {
            if draw_launches(&host, &json(&gpu)).await.is_err() {
                host.set_inner_text("The launches could not be drawn. Reload the page.");
            }
        });
    });
    view! { <div class="launches" node_ref=host /> {counts} }.into_any()
}

/// What a simulation has counted of each line's accesses.
fn traffic_table(traffic: &[Traffic]) -> AnyView {
    let row = |it: &Traffic| {
        let Counts { requests, bytes, transactions, fewest } = it.counts;
        let line = it.line.map(|it| it.to_string());
        let class = if 2 * fewest <= transactions { "fault" } else { "" };
        let numbers = [bytes, requests, transactions].map(|it| view! { <td>{it.to_string()}</td> });
        view! {
            <tr>
                <th scope="row">{line.unwrap_or("none".into())}</th>
                <td>{it.access.name()}</td>
                <td class=class>{it.quality()}</td>
                {numbers.into_iter().collect_view()}
                <td>{it.kernel.clone()}</td>
            </tr>
        }
    };
    let heads = ["line", "access", "counted", "bytes", "requests", "transactions", "kernel"];
    let heads = heads.into_iter().map(|head| view! { <th scope="col">{head}</th> });
    view! {
        <div class="resources traffic" tabindex="0" role="group" aria-label="Counts of accesses">
            <table>
                <thead><tr>{heads.collect_view()}</tr></thead>
                <tbody>{traffic.iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

/// What `ptxas` says of each kernel.
#[component]
pub fn KernelTable(code: DeviceCode) -> impl IntoView {
    if code.kernels.is_empty() {
        let text = "Registers and spills show here once the server has ptxas.";
        return view! { <p class="resources">{text}</p> }.into_any();
    }
    let row = |kernel: KernelResources| {
        let spilled = kernel.spill_store_bytes + kernel.spill_load_bytes;
        let spills = match spilled {
            0 => "none".to_owned(),
            _ => format!("{} B out, {} B in", kernel.spill_store_bytes, kernel.spill_load_bytes),
        };
        let cells = [
            (kernel.registers.to_string(), ""),
            (spills, if spilled > 0 { "fault" } else { "" }),
            (format!("{} B", kernel.stack_bytes), ""),
            (format!("{} B", kernel.shared_bytes), ""),
        ];
        let cells = cells.into_iter().map(|(text, class)| view! { <td class=class>{text}</td> });
        let title = kernel.name.clone();
        view! { <tr><th scope="row" title=title>{kernel.name}</th>{cells.collect_view()}</tr> }
    };
    let first = format!("kernel, on {}", code.arch);
    let heads = [&first, "registers", "spills", "stack", "shared"].map(str::to_owned);
    let heads = heads.into_iter().map(|head| view! { <th scope="col">{head}</th> });
    view! {
        <div class="resources" tabindex="0" role="group" aria-label="What each kernel needs">
            <table>
                <thead><tr>{heads.collect_view()}</tr></thead>
                <tbody>{code.kernels.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
