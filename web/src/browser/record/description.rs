//! A record's description, whose examples open in the playground.

use super::excerpt;
use crate::{
    browser::{glue, navigation::clicked_link},
    client,
    latest::Latest,
    site::Address,
};
use leptos::{ev, html::Div, prelude::*};
use lowerdeck_api::browser::{Example, RecordPage, escaped};
use lowerdeck_model::packing;

/// The examples open with `pipeline`, if there is one.
pub fn of(page: &RecordPage, pipeline: Option<&str>) -> Option<AnyView> {
    // The server has sanitized it.
    let html = Some(page.description_html.clone()).filter(|html| !html.trim().is_empty())?;
    let playground = Address::default().with("pipeline", pipeline.unwrap_or_default());
    let playground = StoredValue::new(playground);
    let href = move |example: &Example| {
        playground.get_value().at(format!("source={}", packing::pack(&example.source))).to_string()
    };
    let (prose, examples) = (NodeRef::<Div>::new(), page.examples.clone());
    prose.on_load(move |prose| {
        for (index, example) in examples.iter().enumerate() {
            if let Ok(Some(plain)) = prose.query_selector("pre.example") {
                let figure = glue::detached(figure(index, &example.text, href(example)));
                _ = plain.replace_with_with_node_1(&figure);
            }
        }
    });
    // The link has guessed the types of a fragment's free values. MLIR can say what they are.
    let (record, request) = (escaped(&page.record), Latest::scoped());
    let open = move |event: ev::MouseEvent| {
        let Some(link) = clicked_link(&event) else { return };
        let Some(index) = link.get_attribute("data-example") else { return };
        event.prevent_default();
        let exact = client::get::<Example>(format!("examples/{record}/{}", escaped(&index)));
        request.start(async move {
            let address = exact.await.map_or_else(|_| link.href(), |example| href(&example));
            _ = window().location().assign(&address);
        });
    };
    Some(view! { <div class="prose" node_ref=prose inner_html=html on:click=open /> }.into_any())
}

fn figure(index: usize, text: &str, href: String) -> AnyView {
    view! {
        <figure class="example">
            <pre tabindex="0">{excerpt::mlir(text)}</pre>
            <a href=href data-example=index>"Open in the playground"</a>
        </figure>
    }
    .into_any()
}
