//! Hover cards: for the names in IR, and for those in a file.

use super::{
    glue::{self, Answer},
    lists::place_link,
    record,
};
use crate::{
    client::{self, Call},
    index::{kinds, status},
    on_demand::in_part,
    site::Address,
};
use js_sys::{Array, Promise};
use leptos::prelude::*;
use lowerdeck_api::browser::{Kind, OpCard, SymbolCard, escaped};
use wasm_bindgen::prelude::*;

/// Of a name's overloads.
const MAX_OTHERS: usize = 4;

/// Lets the editor and the listings ask the index about the names in their text.
pub fn explain_ir() {
    let look_up = |section: String, name: String, within: String| {
        let answer = in_part!(browser, |section: String, name: String, within: String| -> Answer {
            Box::pin(async move {
                let (card, page) = name_card(&section, &name, &within).await?;
                Some(Array::of2(&glue::detached(card), &page.into()).into())
            })
        });
        glue::promise(Box::pin(async { answer.await.ok()?.await }))
    };
    let names = || {
        glue::promise(Box::pin(async {
            if status::is_being_built().await {
                return None;
            }
            Some(Call::get("names").await.ok()?.text().await.ok()?.into())
        }))
    };
    glue::connect_index(
        Closure::<dyn Fn(String, String, String) -> Promise>::new(look_up).into_js_value(),
        Closure::<dyn Fn() -> Promise>::new(names).into_js_value(),
    );
}

/// The card and the page of a name, which has its page in `section` if it is known.
async fn name_card(section: &str, name: &str, within: &str) -> Option<(AnyView, String)> {
    let kind = kinds::of_section(section);
    if status::is_being_built().await {
        // Only the index can tell whether a bare word is an op.
        let page = name.contains('.').then(|| Address::new(section, name).to_string())?;
        return Some((card(kind, name, &page, "", status::BUILDING, ().into_any()), page));
    }
    if kind == Kind::Op {
        let route = format!("cards/{}?within={}", escaped(name), escaped(within));
        let op: OpCard = client::get(route).await.ok()?;
        let format = (!op.assembly_format.is_empty())
            .then(|| view! { <pre class="format">{op.assembly_format.clone()}</pre> });
        let rest = view! {
            {format}
            <p class="links">
                <a href=op.page.clone()>"Open its page"</a>
                {place_link(&op.definition)}
                <small>"Ctrl+click, Alt+Enter"</small>
            </p>
        };
        let card = card(kind, &op.name, &op.page, &op.signature, &op.summary, rest.into_any());
        return Some((card, op.page));
    }
    let record = record::load(kind, name.into()).await.ok()?.page;
    let page = Address::new(record.kind.folder()?, &record.name).to_string();
    let rest = view! { <p class="links">{place_link(&record.definition)}</p> }.into_any();
    Some((card(record.kind, &record.name, &page, "", &record.summary, rest), page))
}

/// The card of the name at a place in a file. `uses` is the address that lists its uses.
pub async fn symbol_card(file: String, line: u32, column: u32, uses: String) -> Option<JsValue> {
    let route = format!("symbol/{}?line={line}&column={column}", escaped(&file));
    let symbol: SymbolCard = client::get(route).await.ok()?;
    let row = |title: &'static str, links: AnyView| view! { <dt>{title}</dt><dd>{links}</dd> };
    let others = symbol.others.iter().take(MAX_OTHERS).map(place_link).collect_view();
    let more = symbol.others.len().checked_sub(MAX_OTHERS).filter(|&more| more > 0);
    let others = (others, more.map(|more| format!("and {more} more"))).into_any();
    let record = symbol.record.map(|it| view! { <a href=it.page><code>{it.name}</code></a> });
    let rest = view! {
        <dl>
            {row("Declared", place_link(&symbol.definition))}
            {(!symbol.others.is_empty()).then(|| row("Also", others))}
            {symbol.cause.map(|cause| row("Made by", place_link(&cause)))}
            {record.map(|link| row("Page", link.into_any()))}
        </dl>
        <p class="links"><a href=uses>"Show uses"</a> <small>"u, at the caret"</small></p>
    };
    let page = symbol.definition.page();
    let SymbolCard { kind, name, signature, comment, .. } = symbol;
    Some(glue::detached(card(kind, &name, &page, &signature, &comment, rest.into_any())).into())
}

fn card(kind: Kind, name: &str, page: &str, signature: &str, text: &str, rest: AnyView) -> AnyView {
    view! {
        <div class="name-card" role="tooltip">
            <p>
                <a href=page.to_owned()><code>{name.to_owned()}</code></a>
                <span class="kind">{kinds::singular(kind)}</span>
            </p>
            {(!signature.is_empty()).then(|| view! { <pre>{signature.to_owned()}</pre> })}
            {(!text.is_empty()).then(|| view! { <p class="comment">{text.to_owned()}</p> })}
            {rest}
        </div>
    }
    .into_any()
}
