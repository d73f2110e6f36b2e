use leptos::{ev, html::Div, prelude::*};

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    X,
    Y,
}

/// A bar to drag. `percent` is the share of its parent that lies before it.
#[component]
pub fn Splitter(label: &'static str, axis: Axis, percent: RwSignal<f64>) -> impl IntoView {
    let bar = NodeRef::<Div>::new();
    let set = move |value: f64| percent.set(value.clamp(10.0, 85.0));
    let grab = move |event: ev::PointerEvent| {
        event.prevent_default();
        if let Some(bar) = bar.get() {
            _ = bar.set_pointer_capture(event.pointer_id());
        }
    };
    let drag = move |event: ev::PointerEvent| {
        let held = bar.get().filter(|bar| bar.has_pointer_capture(event.pointer_id()));
        let Some(parent) = held.and_then(|bar| bar.parent_element()) else { return };
        let area = parent.get_bounding_client_rect();
        set(match axis {
            Axis::X => 100.0 * (f64::from(event.client_x()) - area.left()) / area.width(),
            Axis::Y => 100.0 * (f64::from(event.client_y()) - area.top()) / area.height(),
        });
    };
    let nudge = move |event: ev::KeyboardEvent| {
        match &*event.key() {
            "ArrowLeft" | "ArrowUp" => set(percent.get() - 4.0),
            "ArrowRight" | "ArrowDown" => set(percent.get() + 4.0),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <div
            node_ref=bar
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation=if axis == Axis::X { "vertical" } else { "horizontal" }
            aria-valuenow=move || percent.get() as u32
            on:pointerdown=grab
            on:pointermove=drag
            on:keydown=nudge
        />
    }
}
