//! The C++ that was generated for a record: its classes, and the cause of each member.

use crate::{
    browser::{lists::place_link, navigation::Navigation},
    site::Address,
};
use leptos::prelude::*;
use lowerdeck_api::browser::{Generated, Member, Place, RecordPage};
use lowerdeck_model::units;

/// A member's `what`, in the order in which a person looks for them.
const GROUPS: [(&str, &str); 5] = [
    ("accessor", "Accessors"),
    ("builder", "Builders"),
    ("hook", "Hooks"),
    ("interface method", "Interface methods"),
    ("extra", "Extra declarations"),
];

pub fn of(navigation: Navigation, page: &RecordPage) -> Option<AnyView> {
    let own = page.generated.first()?.name.clone();
    let (members, record) = (page.members.clone(), page.record.clone());
    let shown = Memo::new(move |_| match navigation.address.read().get("class") {
        "" => own.clone(),
        name => name.to_owned(),
    });
    let class = |(index, class): (usize, &Generated)| {
        let Generated { file, line, what, name } = class.clone();
        let is_first = page.generated.iter().position(|it| it.name == name) == Some(index);
        let count = page.members.iter().filter(|member| member.class == name).count();
        let chooser = (is_first && count > 0).then(|| {
            let (pressed, chosen) = (name.clone(), name.clone());
            let members = units::count(count, "member");
            let label = format!("{members} of {name}");
            view! {
                <button
                    aria-pressed=move || (*shown.read() == pressed).to_string()
                    aria-label=label
                    on:click=move |_| navigation.push(|address| address.with("class", &chosen))
                >
                    {members}
                </button>
            }
        });
        let place = Place { file, line };
        view! {
            <tr>
                <th scope="row"><a href=place.page()><code>{name}</code></a></th>
                <td><span class="hint">{what}</span> {chooser}</td>
                <td class="origin">{place_link(&place)}</td>
            </tr>
        }
    };
    let groups = move || {
        let members: Vec<_> = members.iter().filter(|it| it.class == *shown.read()).collect();
        let rank = |member: &Member| GROUPS.iter().position(|group| group.0 == member.what);
        let group = |at: Option<usize>| {
            let rows: Vec<_> =
                members.iter().filter(|it| rank(it) == at).map(|it| row(it, &record)).collect();
            let title = at.map_or("Other members", |at| GROUPS[at].1);
            (!rows.is_empty()).then(|| {
                view! {
                    <h4>{title} " of " <code>{shown.get()}</code></h4>
                    <table class="members"><tbody>{rows}</tbody></table>
                }
            })
        };
        (0..GROUPS.len()).map(Some).chain([None]).map(group).collect_view()
    };
    let classes = page.generated.iter().enumerate().map(class).collect_view();
    Some(view! { <table class="classes"><tbody>{classes}</tbody></table> {groups} }.into_any())
}

fn row(member: &Member, record: &str) -> AnyView {
    let Member { name, signature, cause, cause_label, .. } = member.clone();
    let place = Place { file: member.file.clone(), line: member.line };
    let at = signature.find(&format!("{name}(")).or_else(|| signature.find(&name));
    let (before, after) =
        at.map_or(("", ""), |at| (&signature[..at], &signature[at + name.len()..]));
    let body =
        member.body.as_ref().map(|body| view! { <a class="place" href=body.page()>"body"</a> });
    let cause = (!cause.file.is_empty()).then(|| {
        let href = side_by_side(&cause, &member.file)
            .with("word", &cause_label)
            .with("of", record)
            .to_string();
        let title = format!("{}:{}, beside the header", cause.file, cause.line);
        view! {
            <a class="place" href=href title=title>
                {format!("{cause_label} :{}", cause.line)}
            </a>
        }
    });
    view! {
        <tr>
            <td>
                <code>{before.to_owned()} <a href=place.page()>{name}</a> {after.to_owned()}</code>
                {body}
            </td>
            <td class="origin">{cause}</td>
        </tr>
    }
    .into_any()
}

/// The address of a line of TableGen with a generated file beside it.
pub fn side_by_side(source: &Place, generated: &str) -> Address {
    let address = Address::new("browse", &source.file).with("beside", generated);
    address.at(format!("L{}", source.line))
}
