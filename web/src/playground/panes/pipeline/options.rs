//! The options of one pass of the pipeline.

use crate::{
    controls::{Choice, Picker, fault, hint, unloaded},
    playground::work::Playground,
};
use leptos::prelude::*;
use lowerdeck_api::PassOption;
use lowerdeck_listing::pipeline::Pass;
use lowerdeck_model::playground::Then;

#[component]
pub fn PassOptions(page: Playground, pass: Memo<Pass>, index: usize) -> impl IntoView {
    let info = Memo::new(move |_| page.viewer.registry.find(&pass.read().name));
    let body = move || match (info.get(), page.viewer.registry.failure.get()) {
        (Some(info), _) => {
            let none = info.options.is_empty().then(|| hint("It has no options."));
            let rows = info.options.into_iter().map(|option| row(page, pass, index, option));
            view! { <p>{info.summary}</p> {none} {rows.collect_view()} }.into_any()
        }
        (None, Some(cause)) => unloaded(cause),
        (None, None) if page.viewer.registry.passes().is_empty() => hint("Fetching the passes…"),
        (None, None) => fault("There is no pass of this name."),
    };
    view! { <div class="pass-options">{body}</div> }
}

fn row(page: Playground, pass: Memo<Pass>, index: usize, option: PassOption) -> impl IntoView {
    let PassOption { name, kind, description, default, mut choices } = option;
    let key = StoredValue::new(name.clone());
    let value = Memo::new(move |_| pass.read().option(&key.read_value()).to_owned());
    let refusal = RwSignal::new(None);
    let set = move |text: String| {
        page.passes.edit(Then::Stay, |passes| {
            refusal.set(passes[index].set_option(&key.get_value(), &text).err())
        });
    };
    if kind == "bool" {
        choices = vec!["true".into(), "false".into()];
    }
    let control = if choices.is_empty() {
        view! {
            <input
                type="text"
                spellcheck="false"
                aria-label=name.clone()
                aria-invalid=move || refusal.read().is_some().to_string()
                placeholder=if default.is_empty() { kind } else { default }
                prop:value=move || value.get()
                on:change=move |event| set(event_target_value(&event))
            />
        }
        .into_any()
    } else {
        let unset =
            if default.is_empty() { "default".into() } else { format!("default: {default}") };
        let choices = Signal::derive(move || {
            // Such as the `1` that a pasted pipeline has for `true`.
            let other = Some(value.get()).filter(|it| !it.is_empty() && !choices.contains(it));
            let named = choices.iter().chain(&other).map(Choice::plain);
            [Choice::new("", &unset)].into_iter().chain(named).collect()
        });
        view! { <Picker label=name.clone() bare=true choices value on_pick=set /> }.into_any()
    };
    view! {
        <div class="pass-option">
            <code>{name}</code>
            {control}
            <p class="hint">{description}</p>
            {move || refusal.get().map(fault)}
        </div>
    }
}
