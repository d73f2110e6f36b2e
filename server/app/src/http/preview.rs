//! A link's page, with a title and the tags from which chat and review tools make a preview.

use super::{ApiError, App, page::page, records};
use crate::marks::steers;
use axum::{
    extract::{Path, Query, State},
    http::{HeaderMap, Uri, header},
    response::{IntoResponse, Response},
};
use itertools::Itertools;
use serde::Deserialize;
use std::collections::HashMap;

const MAX_TITLE: usize = 160;
const MAX_DESCRIPTION: usize = 300;

/// The few fields of a stored link that a preview needs.
#[derive(Deserialize)]
struct Summary {
    title: String,
    trace: Trace,
    notes: Vec<Note>,
}

#[derive(Deserialize)]
struct Trace {
    toolchain: String,
    steps: Vec<Step>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Step {
    name: String,
}

#[derive(Deserialize)]
struct Diagnostic {
    severity: String,
    message: String,
}

#[derive(Deserialize)]
struct Note {
    step: usize,
    text: String,
}

impl Summary {
    fn title(&self, step: Option<usize>, query: &HashMap<String, String>) -> String {
        let place = step.map(|index| match (index, query.get("view").map(String::as_str)) {
            (0, _) => ": the source".into(),
            (_, Some("diff")) => format!(": what {} changed", self.trace.steps[index].name),
            _ => format!(" after {}", self.trace.steps[index].name),
        });
        // Only numbers, so that an address cannot put words in the author's mouth.
        let lines = query.get("lines").and_then(|lines| {
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            Some(match (first.parse::<u32>().ok()?, last.parse::<u32>().ok()?) {
                (first, last) if first == last => format!(", line {first}"),
                (first, last) => format!(", lines {first}-{last}"),
            })
        });
        format!("{}{}{}", self.title, place.unwrap_or_default(), lines.unwrap_or_default())
    }

    fn description(&self, step: Option<usize>) -> String {
        let Trace { toolchain, steps, diagnostics } = &self.trace;
        let note = self.notes.iter().find(|note| Some(note.step) == step).or(self.notes.first());
        let error = diagnostics.iter().find(|diagnostic| diagnostic.severity == "error");
        let count = format!("{} step{}", steps.len(), if steps.len() == 1 { "" } else { "s" });
        let parts = [
            Some(format!("{count} with MLIR {toolchain}")),
            note.map(|note| note.text.clone()),
            error.map(|error| format!("error: {}", error.message)),
        ];
        parts.into_iter().flatten().join(" · ")
    }
}

/// The ampersand comes first, since the others bring their own.
const ENTITIES: [(char, &str); 5] =
    [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#x27;")];

fn escaped(text: &str) -> String {
    ENTITIES.iter().fold(text.to_owned(), |text, &(mark, entity)| text.replace(mark, entity))
}

/// One line of at most so many characters, safe in an element or an attribute.
fn inert(text: &str, most: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || steers(c));
    let mut line = words.filter(|word| !word.is_empty()).join(" ");
    if let Some((end, _)) = line.char_indices().nth(most) {
        line.replace_range(end.., "…");
    }
    escaped(&line)
}

fn tags(title: &str, description: &str, url: &str) -> String {
    let (title, description) = (inert(title, MAX_TITLE), inert(description, MAX_DESCRIPTION));
    let tags = [
        ("name", "description", &*description),
        ("name", "robots", "noindex"),
        ("name", "twitter:card", "summary"),
        ("property", "og:type", "website"),
        ("property", "og:site_name", "Lowerdeck"),
        ("property", "og:title", &title),
        ("property", "og:description", &description),
        ("property", "og:url", &escaped(url)),
    ];
    let tags = tags.map(|(key, name, text)| format!(r#"<meta {key}="{name}" content="{text}" />"#));
    format!("    <title>{title} · Lowerdeck</title>\n    {}", tags.join("\n    "))
}

async fn summary(app: &App, id: &str) -> Result<Summary, ApiError> {
    let link = records::link(app, id).await?;
    Ok(tokio::task::block_in_place(|| link.read())?)
}

pub async fn link(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
    uri: Uri,
) -> Result<Response, ApiError> {
    let address = uri.path_and_query().map_or("", |address| address.as_str());
    let url = app.access.site.root(&headers) + address.trim_start_matches('/');
    match summary(&app, &id).await {
        Ok(link) => {
            let step = query.get("step").and_then(|step| step.parse().ok());
            let step = step.filter(|&step| step < link.trace.steps.len());
            let tags = tags(&link.title(step, &query), &link.description(step), &url);
            page(&app, &uri, Some(&tags)).await
        }
        // The page asks for the link in its turn, and shows the reader the same reason.
        Err(error) => {
            let missing = error.status.is_client_error();
            let title = if missing { "No such link" } else { "Link unavailable" };
            let page = page(&app, &uri, Some(&tags(title, &error.message, &url))).await?;
            let (mut refusal, _) = error.into_response().into_parts();
            refusal.headers.remove(header::CONTENT_TYPE);
            Ok((refusal, page).into_response())
        }
    }
}
