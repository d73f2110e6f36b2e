//! An example, which a presentation shows alone.

use super::{
    place::Reading,
    walk::{self, Loaded},
};
use leptos::prelude::*;
use lowerdeck_api::lesson::Example;

pub fn example(
    Example { number, heading, stops }: Example,
    tour: Loaded,
    reading: Reading,
) -> AnyView {
    let (chosen, figure) = (reading.stop_of(number), NodeRef::<leptos::html::Section>::new());
    // An address that names an example opens at it, and so does the end of a presentation.
    Effect::new(move || {
        if !reading.is_presenting() && reading.is_at(number) {
            figure.get().inspect(|figure| figure.scroll_into_view());
        }
    });
    let choose = Callback::new(move |stop| reading.go_to(number, stop));
    let enlarged = Signal::derive(move || reading.is_presenting());
    let label = format!("Example {number}");
    view! {
        <section
            class="example"
            class:current=move || reading.example() == number
            aria-label=label
            node_ref=figure
        >
            <header>
                <h2>{heading}</h2>
                <span>{move || reading.count()}</span>
                <button aria-label="Step back" on:click=move |_| reading.step_by(-1)>"←"</button>
                <button aria-label="Step on" on:click=move |_| reading.step_by(1)>"→"</button>
                <button on:click=move |_| reading.present(false)>"Leave"</button>
            </header>
            {walk::walk(stops, tour, chosen, choose, enlarged)}
        </section>
    }
    .into_any()
}
