//! A few lines of code, in colour.

use crate::{client, index::fetch};
use leptos::prelude::*;
use lowerdeck_api::browser::{Line, Lines, Place, RecordPage, Span, escaped};
use lowerdeck_listing::{Syntax, colour};

/// The most that the server gives at once.
const MAX_LINES: usize = 2000;

/// Plain at first. Colours and links follow, and move nothing.
pub fn declaration(page: &RecordPage) -> Option<AnyView> {
    let Place { file, line: first } = page.definition.clone();
    let plain = page.declaration.lines().take(MAX_LINES);
    let plain: Vec<_> = plain.map(|text| Line { text: text.into(), spans: Vec::new() }).collect();
    let last = first + plain.len().checked_sub(1)? as u32;
    let route = format!("lines/{}?from={first}&to={last}", escaped(&file));
    let coloured = fetch::start(client::get::<Lines>(route));
    let rows = move || {
        let coloured = coloured.get().and_then(Result::ok);
        let (lines, targets) =
            coloured.as_ref().map_or((&plain, &[][..]), |it| (&it.lines, &it.targets));
        let row = |(line, number): (&Line, u32)| {
            let href = Place { file: file.clone(), line: number }.page();
            view! {
                <a class="number" href=href tabindex="-1">{number}</a>
                {spans(line, targets)} "\n"
            }
        };
        lines.iter().zip(first..).map(row).collect_view()
    };
    Some(view! { <pre class="block declaration" tabindex="0">{rows}</pre> }.into_any())
}

fn spans(line: &Line, targets: &[String]) -> Vec<AnyView> {
    let units: Vec<_> = line.text.encode_utf16().collect();
    let part = |from: u32, to: u32| {
        String::from_utf16_lossy(units.get(from as usize..to as usize).unwrap_or_default())
    };
    let (mut views, mut end) = (Vec::new(), 0);
    for &Span(from, to, colour, target) in &line.spans {
        views.push(part(end, from).into_any());
        let (class, text) = (format!("ir-{colour:?}").to_lowercase(), part(from, to));
        views.push(match target.and_then(|index| targets.get(index as usize).cloned()) {
            Some(page) => view! { <a class=class href=page>{text}</a> }.into_any(),
            None => tinted(class, text),
        });
        end = to;
    }
    views.push(part(end, units.len() as u32).into_any());
    views
}

pub fn mlir(text: &str) -> Vec<AnyView> {
    let mut views = Vec::new();
    for line in text.lines() {
        let mut end = 0;
        for span in colour(Syntax::Mlir, line) {
            let (Some(gap), Some(word)) =
                (line.get(end..span.range.start), line.get(span.range.clone()))
            else {
                continue;
            };
            views.extend([
                gap.to_owned().into_any(),
                tinted(span.colour.class().into(), word.into()),
            ]);
            end = span.range.end;
        }
        views.push(format!("{}\n", &line[end..]).into_any());
    }
    views
}

/// An assembly format, whose literals stand between backticks.
pub fn format(text: &str) -> Vec<AnyView> {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.to_owned().into_any(),
        _ => tinted("ir-string".into(), format!("`{piece}`")),
    };
    text.split('`').enumerate().map(piece).collect()
}

fn tinted(class: String, text: String) -> AnyView {
    view! { <span class=class>{text}</span> }.into_any()
}
