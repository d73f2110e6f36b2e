//! A field for each parameter of the entry.

use crate::{
    controls::{Choice, Picker, with_code},
    playground::work::Playground,
};
use leptos::{ev, prelude::*};
use lowerdeck_api::{Function, Parameter};
use lowerdeck_model::{inputs, playground::Action};

#[component]
pub fn Inputs(page: Playground) -> impl IntoView {
    move || {
        let entry = page.entry.get()?;
        let row = |index| view! { <InputRow page entry=entry.clone() index /> };
        Some(view! { <div class="inputs">{(0..entry.inputs.len()).map(row).collect_view()}</div> })
    }
}

#[component]
fn InputRow(page: Playground, entry: Function, index: usize) -> impl IntoView {
    let parameter = StoredValue::new(entry.inputs[index].clone());
    let suggestion = inputs::suggestion(&entry, index);
    let text = Memo::new(move |_| page.state.read().call.input_text(&entry, index));
    let fault = Memo::new(move |_| inputs::parse(&text.read(), &parameter.read_value()).err());
    let fill = move || inputs::fill_of(&text.read()).unwrap_or("values").to_owned();
    let typed = StoredValue::new(suggestion);
    let pick_fill = move |fill: String| {
        if inputs::fill_of(&text.read()).is_none() {
            typed.set_value(text.get());
        }
        let text = match &*fill {
            "values" => typed.get_value(),
            fill => inputs::filled(fill, &text.read(), &parameter.read_value()),
        };
        page.act(Action::FillInput(index, text));
    };
    let run_on_enter = move |event: ev::KeyboardEvent| {
        if event.key() == "Enter" && !(event.ctrl_key() || event.meta_key()) {
            page.run();
        }
    };
    let fills = ["values"].into_iter().chain(inputs::FILLS);
    let number = index + 1;
    let type_text = move || {
        let Parameter { name, text, .. } = parameter.get_value();
        name.map_or(text.clone(), |name| format!("{name}: {text}"))
    };
    view! {
        <label for=format!("input-{number}") title=type_text>{type_text}</label>
        <input
            id=format!("input-{number}")
            type="text"
            spellcheck="false"
            autocomplete="off"
            placeholder="[[1, 2], [3, 4]] or random:1024x1024"
            aria-label=format!("Input {number}")
            aria-invalid=move || fault.read().is_some().to_string()
            prop:value=move || text.get()
            on:input=move |event| page.act(Action::TypeInput(index, event_target_value(&event)))
            on:keydown=run_on_enter
        />
        <Picker
            label=format!("Fill of input {number}")
            bare=true
            choices={fills.map(Choice::plain).collect::<Vec<_>>()}
            value=Signal::derive(fill)
            on_pick=pick_fill
        />
        {move || fault.get().map(|fault| view! { <p class="fault">{with_code(&fault)}</p> })}
    }
}
