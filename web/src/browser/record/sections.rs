//! Lays a record's page out. A section that would be empty is left out.

use super::{
    Article, description, excerpt,
    generated::{self, side_by_side},
    loading::Record,
    parts::{self, Section},
    pass, usage,
};
use crate::{
    browser::{
        lists::{self, Filter, place_link},
        navigation::Navigation,
    },
    controls::with_code,
    index::kinds,
    site,
};
use leptos::prelude::*;
use lowerdeck_api::browser::{Field, Kind, Link, Place, RecordPage};

/// A page with more links than this in its lists has a filter for them.
const FEW_LINKS: usize = 20;

pub fn all(navigation: Navigation, record: &Record) -> AnyView {
    let page = &record.page;
    site::set_title(&page.name);
    let titled = |title: &str, body: Option<AnyView>| Some((title.to_owned(), body?));
    let chips = |links: &[Link]| (!links.is_empty()).then(|| lists::chips(links));
    let pipeline = record.pass.as_ref().map(pass::entry);
    let prose = titled("Description", description::of(page, pipeline.as_deref()));
    // A dialect's or an interface's description is what one comes for; an op's is its operands.
    let (early, late) = if page.kind == Kind::Op { (None, prose) } else { (prose, None) };

    let mut sections = Vec::new();
    sections.extend(titled("In a pipeline", usage::of(record)));
    sections.extend(early);
    sections.extend(parts::sections(page, record.pass.as_ref()));
    sections.extend(titled("Assembly format", assembly_format(page)));
    sections.extend(titled("Traits", chips(&page.traits)));
    sections.extend(titled("Interfaces", chips(&page.interfaces)));
    sections.extend(late);
    sections.extend(related(navigation, page));
    sections.extend(titled("Declaration", excerpt::declaration(page)));
    sections.extend(titled("Generated C++", generated::of(navigation, page)));
    sections.extend(titled("Superclasses", chips(&page.superclasses)));
    sections.extend(titled("Fields", fields(&page.fields)));

    let mut ids: Vec<String> = Vec::new();
    let (contents, bodies): (Vec<_>, Vec<_>) = (sections.into_iter())
        .map(|(title, body)| {
            let mut id = title.to_lowercase().replace('+', "p").replace(' ', "-");
            if ids.contains(&id) {
                id = format!("{id}-{}", ids.len());
            }
            ids.push(id.clone());
            let fragment = id.clone();
            let href = move || navigation.address.get().at(&fragment).to_string();
            let link = view! { <a href=href>{title.clone()}</a> };
            (link, view! { <section id=id><h3>{title}</h3>{body}</section> })
        })
        .unzip();
    let heading = heading(record);
    view! {
        <Article navigation>
            <div>{heading} {bodies}</div>
            <nav class="contents" aria-label="On this page">{contents}</nav>
        </Article>
    }
    .into_any()
}

fn heading(record: &Record) -> AnyView {
    let page = &record.page;
    let is_pipeline = record.pass.as_ref().is_some_and(|pass| pass.is_pipeline);
    let kind = if is_pipeline { "named pipeline" } else { kinds::singular(page.kind) };
    let fact = |title: &'static str, name: &str, href: String, place: AnyView| {
        view! { <dt>{title}</dt> <dd><a href=href><code>{name.to_owned()}</code></a> {place}</dd> }
    };
    let dialect = (page.dialect.as_ref())
        .filter(|_| page.kind != Kind::Dialect)
        .map(|it| fact("Dialect", &it.name, it.page.clone(), ().into_any()));
    let declared = (!page.definition.file.is_empty()).then(|| {
        let places = [&page.definition].into_iter().chain(&page.expanded_from).map(place_link);
        fact("TableGen", &page.record, page.definition.page(), places.collect_view().into_any())
    });
    let class = page.generated.first().map(|class| {
        let place = Place { file: class.file.clone(), line: class.line };
        let both = side_by_side(&page.definition, &class.file).to_string();
        let links = view! { {place_link(&place)} <a href=both>"Side by side"</a> }.into_any();
        let name = if page.cpp_class.is_empty() { &class.name } else { &page.cpp_class };
        fact("C++", name, place.page(), links)
    });
    let ungenerated = (class.is_none() && !page.cpp_class.is_empty())
        .then(|| view! { <dt>"C++"</dt> <dd><code>{page.cpp_class.clone()}</code></dd> });
    view! {
        <div class="title">
            <h2><code>{page.name.clone()}</code></h2>
            <span class="kind">{kind}</span>
        </div>
        <p class="lead">{with_code(&page.summary)}</p>
        <dl class="facts">{dialect} {declared} {class} {ungenerated}</dl>
    }
    .into_any()
}

fn assembly_format(page: &RecordPage) -> Option<AnyView> {
    let by_hand = || view! { <p class="hint">"Its parser and printer are written in C++."</p> };
    match page.assembly_format.trim() {
        "" => page.custom_assembly.then(|| by_hand().into_any()),
        format => {
            Some(view! { <pre class="block wrapped">{excerpt::format(format)}</pre> }.into_any())
        }
    }
}

fn related(navigation: Navigation, page: &RecordPage) -> Vec<Section> {
    let groups = || page.related.iter().filter(|group| !group.links.is_empty());
    let mut has_filter = groups().map(|group| group.links.len()).sum::<usize>() > FEW_LINKS;
    let section = |group: &lowerdeck_api::browser::Group| {
        let filter = std::mem::take(&mut has_filter)
            .then(|| view! { <Filter navigation key="filter" label="Filter" /> });
        let rows = lists::rows(group.links.clone(), navigation.parameter("filter"));
        (group.title.clone(), (filter, rows).into_any())
    };
    groups().map(section).collect()
}

fn fields(fields: &[Field]) -> Option<AnyView> {
    let row = |field: &Field| {
        view! {
            <tr>
                <th scope="row"><code>{field.name.clone()}</code></th>
                <td><code>{field.value.clone()}</code></td>
                <td class="origin">{place_link(&field.definition)}</td>
            </tr>
        }
    };
    let rows = fields.iter().map(row).collect_view();
    (!fields.is_empty()).then(|| view! { <table><tbody>{rows}</tbody></table> }.into_any())
}
