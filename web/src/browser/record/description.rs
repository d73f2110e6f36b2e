//! A record's description, whose examples open in the playground.

use super::excerpt;
use crate::{
    browser::glue,
    site::{self, Address},
};
use leptos::{html::Div, prelude::*};
use lowerdeck_api::browser::{Example, RecordPage};

/// The examples open with `pipeline`, if there is one.
pub fn of(page: &RecordPage, pipeline: Option<&str>) -> Option<AnyView> {
    let playground = Address::default().with("pipeline", pipeline.unwrap_or_default());
    let (prose, examples) = (NodeRef::<Div>::new(), page.examples.clone());
    prose.on_load(move |prose| {
        for example in examples {
            if let Ok(Some(plain)) = prose.query_selector("pre.example") {
                let figure = glue::detached(figure(&example, playground.clone()));
                _ = plain.replace_with_with_node_1(&figure);
            }
        }
    });
    // The server has sanitized it.
    let html = Some(page.description_html.clone()).filter(|html| !html.trim().is_empty())?;
    Some(view! { <div class="prose" node_ref=prose inner_html=html /> }.into_any())
}

fn figure(example: &Example, playground: Address) -> AnyView {
    let href = playground.at(format!("source={}", site::pack(&example.source))).to_string();
    view! {
        <figure class="example">
            <pre tabindex="0">{excerpt::mlir(&example.text)}</pre>
            <a href=href>"Open in the playground"</a>
        </figure>
    }
    .into_any()
}
