//! `lowerdeck run URL`: a link's request, and how today's trace differs from the link's.

use super::{
    client::{Client, server_url, split_link},
    local::Local,
    terminal::printable,
};
use anyhow::Context;
use clap::Args;
use itertools::Itertools;
use lowerdeck_api::{
    Request, Trace,
    agreement::{Agreement, Change, Parting, Tolerance, Verdict},
    link::{KeptElements, Link},
};
use lowerdeck_studies::{Side, agreement_in_full};
use serde_json::Value;
use std::{
    io::{self, Write},
    path::Path,
};
use url::Url;

/// How many changes are named.
const MAX_CHANGES: usize = 10;

#[derive(Args)]
#[command(next_help_heading = "Replaying a link")]
pub struct ReplayFlags {
    /// The access token of the link's server
    #[arg(long)]
    token: Option<String>,
    /// The only server that gets a token from the environment
    #[arg(long, value_name = "URL", value_parser = server_url)]
    server: Option<Url>,
}

impl ReplayFlags {
    /// `None` if the argument is a file's name.
    pub fn fetch(&self, argument: Option<&Path>) -> anyhow::Result<Option<Link>> {
        let is_url = |text: &&str| {
            ["http://", "https://"].iter().any(|start| text.to_lowercase().starts_with(start))
        };
        let Some(url) = argument.and_then(Path::to_str).filter(is_url) else { return Ok(None) };
        let (server, id) =
            split_link(url).context("that is not a whole link: it should end in /s/ and an id")?;
        // Anyone can send a link to a server of their own, which must not be handed the token.
        let is_ambient = std::env::var("LOWERDECK_TOKEN").ok() == self.token;
        let token = self.token.as_deref();
        let token = token.filter(|_| !is_ambient || self.server.as_ref() == Some(&server));
        let client = Client::new(server, token)?;
        let mut link: Link = client.get(&format!("links/{id}?inline_text=true"))?;
        if let Some(run) = &mut link.trace.run
            && run.tensors().any(|tensor| tensor.digest().is_some())
        {
            client.get::<KeptElements>(&format!("links/{id}/elements"))?.restore(run);
        }
        Ok(Some(link))
    }
}

/// The link's request, with whatever the flags set in its place.
pub fn request(link: &Link, flags: &Request) -> serde_json::Result<Request> {
    fn overlay(base: &mut Value, changes: Value) {
        match changes {
            Value::Object(fields) if base.is_object() => {
                fields.into_iter().for_each(|(name, value)| overlay(&mut base[name], value));
            }
            value => *base = value,
        }
    }
    let mut request = serde_json::to_value(&link.request)?;
    overlay(&mut request, serde_json::to_value(flags)?);
    serde_json::from_value(request)
}

/// `None` unless both ran.
pub async fn agreement(
    link: &Link,
    (request, trace): (&Request, &Trace),
    tolerance: Tolerance,
    local: &Local,
) -> anyhow::Result<Option<Agreement>> {
    let then = Side::new("the link", &link.request, &link.trace);
    let Some(sides) = then.zip(Side::new("this run", request, trace)) else { return Ok(None) };
    agreement_in_full(sides.into(), tolerance, local).await.map(Some)
}

pub fn report(
    link: &Link,
    now: &Trace,
    agreement: Option<&Agreement>,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut lines = Vec::new();
    for note in &link.notes {
        let name = link.trace.steps.get(note.step).map_or("", |step| &step.name);
        let text = note.text.lines().join("\n    ");
        lines.push(format!("note on step {}, {name}, line {}: {text}", note.step, note.line));
    }
    let changes = lowerdeck_studies::changes([&link.trace, now]);
    let headline = match (&changes[..], agreement.map(|it| it.verdict)) {
        ([], None) => "The same as the link, in every step",
        ([], Some(Verdict::Same)) => "The same as the link, in every step and output",
        ([], Some(Verdict::Close | Verdict::Unknown | Verdict::OtherInputs)) => {
            "Every step is as in the link"
        }
        _ => "Differs from the link",
    };
    let mut details = changes.iter().take(MAX_CHANGES).map(described).collect_vec();
    if changes.len() > MAX_CHANGES {
        details.push(format!("and {} more of the steps", changes.len() - MAX_CHANGES));
    }
    if let Some(it) = agreement.filter(|it| it.verdict != Verdict::Same || !changes.is_empty()) {
        details.push(it.summary.clone());
        details.extend(it.findings.iter().map(|finding| format!("  {}", finding.text)));
    }
    let (then, now) = (&link.trace.toolchain, &now.toolchain);
    let end = if details.is_empty() { '.' } else { ':' };
    lines.push(format!("{headline} (MLIR {then} then, {now} now){end}"));
    lines.extend(details.iter().map(|detail| format!("  {detail}")));
    writeln!(out, "{}", printable(&lines.join("\n")))
}

fn described(Change { text, parting, .. }: &Change) -> String {
    match parting {
        Some(Parting { line, lines: [then, now] }) => {
            format!("{text} from line {line}\n    - {then}\n    + {now}")
        }
        None => text.clone(),
    }
}
