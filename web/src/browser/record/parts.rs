//! A record's operands, results, options and so on: a table for each kind.

use crate::{browser::lists::place_link, controls::with_code};
use leptos::prelude::*;
use lowerdeck_api::{
    PassInfo,
    browser::{Part, PartKind, RecordPage},
};

/// A title and a body.
pub type Section = (String, AnyView);

const TITLES: [(PartKind, &str); 12] = [
    (PartKind::Operand, "Operands"),
    (PartKind::Attribute, "Attributes"),
    (PartKind::Property, "Properties"),
    (PartKind::Result, "Results"),
    (PartKind::Region, "Regions"),
    (PartKind::Successor, "Successors"),
    (PartKind::DerivedAttribute, "Derived attributes"),
    (PartKind::Parameter, "Parameters"),
    (PartKind::Method, "Methods"),
    (PartKind::Option, "Options"),
    (PartKind::Statistic, "Statistics"),
    (PartKind::Case, "Cases"),
];

pub fn sections(page: &RecordPage, pass: Option<&PassInfo>) -> Vec<Section> {
    let choices = |part: &Part| {
        let option = pass?.options.iter().find(|option| option.name == part.name)?;
        (!option.choices.is_empty()).then(|| option.choices.join(", "))
    };
    let section = |(kind, title): (PartKind, &str)| {
        let parts = page.parts.iter().filter(|part| part.kind == kind);
        let rows: Vec<_> = parts.map(|part| row(part, choices(part))).collect();
        let table = |rows| view! { <table class="parts"><tbody>{rows}</tbody></table> }.into_any();
        (!rows.is_empty()).then(|| (title.to_owned(), table(rows)))
    };
    TITLES.into_iter().filter_map(section).collect()
}

fn row(part: &Part, choices: Option<String>) -> AnyView {
    let name = match &*part.name {
        "" => view! { <span class="hint">"unnamed"</span> }.into_any(),
        name => view! { <code>{name.to_owned()}</code> }.into_any(),
    };
    let constraint = view! { <code>{part.constraint.clone()}</code> };
    let constraint = match part.constraint_page.clone() {
        Some(page) => view! { <a href=page>{constraint}</a> }.into_any(),
        None => constraint.into_any(),
    };
    let tags = [(part.variadic, "variadic"), (part.optional, "optional")].into_iter();
    let tags = tags.filter(|tag| tag.0).map(|tag| view! { <span class="kind">{tag.1}</span> });
    let note = |title: &'static str, text: String| view! { <p>{title} <code>{text}</code></p> };
    view! {
        <tr>
            <th scope="row">{name}</th>
            <td>
                {constraint} {tags.collect_view()}
                <p>{with_code(&part.summary)}</p>
                {choices.map(|choices| note("One of ", choices))}
                {(!part.default.is_empty()).then(|| note("Default: ", part.default.clone()))}
            </td>
            <td class="origin">{place_link(&part.definition)}</td>
        </tr>
    }
    .into_any()
}
