//! `lowerdeck run URL`: a link's request, and how today's trace differs from the link's.

use super::{
    client::{Client, server_url, split_link},
    terminal::printable,
};
use anyhow::Context;
use clap::Args;
use itertools::{EitherOrBoth, Itertools};
use lowerdeck_api::{Request, Run, Step, Trace, link::Link};
use serde_json::{Value, json};
use std::{
    io::{self, Write},
    path::Path,
};
use url::Url;

/// How many steps are named, and how much of a line is shown.
const MAX_STEPS: usize = 8;
const MAX_COLUMNS: usize = 160;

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
        Client::new(server, token)?.get(&format!("links/{id}?inline_text=true")).map(Some)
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

/// Where two texts part, as two lines of a diff.
fn parting(then: &str, now: &str) -> String {
    let lines = then.lines().zip_longest(now.lines()).map(EitherOrBoth::left_and_right);
    let Some((index, (then, now))) = lines.enumerate().find(|(_, (then, now))| then != now) else {
        return "in its line ends".into();
    };
    let [then, now] = [then, now].map(|line| line.unwrap_or("(the end)").trim_start());
    format!("from line {}\n    - {then:.MAX_COLUMNS$}\n    + {now:.MAX_COLUMNS$}", index + 1)
}

/// Steps pair up by name, in order, so that one new pass does not make all later ones differ.
fn step_differences(then: &[Step], now: &[Step]) -> Vec<String> {
    fn text(step: &Step) -> &str {
        step.text.as_deref().unwrap_or_default()
    }
    let gone = |step: &Step| format!("{} no longer runs", step.name);
    let (mut found, mut rest) = (Vec::new(), then);
    for (index, step) in now.iter().enumerate() {
        let left = now[index..].iter().filter(|it| it.name == step.name).count();
        let twins = rest.iter().positions(|it| it.name == step.name).collect_vec();
        let Some(&twin) = twins.first().filter(|&&first| first == 0 || twins.len() >= left) else {
            found.push(format!("step {index}, {}, is new", step.name));
            continue;
        };
        found.extend(rest[..twin].iter().map(gone));
        if text(&rest[twin]) != text(step) {
            let place = parting(text(&rest[twin]), text(step));
            found.push(format!("step {index}, {}, differs {place}", step.name));
        }
        rest = &rest[twin + 1..];
    }
    found.extend(rest.iter().map(gone));
    if found.len() > MAX_STEPS {
        let more = found.drain(MAX_STEPS..).count();
        found.push(format!("and {more} more of the steps"));
    }
    found
}

fn run_differences(then: &Run, now: &Run) -> Vec<String> {
    let mut found = Vec::new();
    for (pair, number) in then.outputs.iter().zip_longest(&now.outputs).zip(1..) {
        // As JSON, in which a NaN equals itself and the two zeros do not.
        let (old, new) = pair.left_and_right();
        if serde_json::to_string(&old).ok() == serde_json::to_string(&new).ok() {
            continue;
        }
        let detail = old.zip(new).and_then(|(old, new)| {
            let [was, is] = [old, new].map(|it| it.elements().iter().map(|x| x.display(it.dtype)));
            let (index, (was, is)) = was.zip(is).enumerate().find(|(_, (was, is))| was != is)?;
            Some(format!(": element {index} was {was}, and is {is}"))
        });
        found.push(format!("output {number} differs{}", detail.unwrap_or_default()));
    }
    if json!(then.written) != json!(now.written) {
        found.push("what the call wrote to its inputs differs".into());
    }
    for (name, then, now) in
        [("stdout", &then.stdout, &now.stdout), ("stderr", &then.stderr, &now.stderr)]
    {
        if then != now {
            found.push(format!("{name} differs {}", parting(then, now)));
        }
    }
    found
}

/// All but the times, which always differ.
fn differences(then: &Trace, now: &Trace) -> Vec<String> {
    let mut found = Vec::new();
    if then.status != now.status {
        found.push(format!("the status was {}, and is {}", json!(then.status), json!(now.status)));
    }
    let [said, says] =
        [then, now].map(|trace| trace.diagnostics.iter().map(|it| &it.message).join("\n"));
    if said != says {
        found.push(format!("the diagnostics differ {}", parting(&said, &says)));
    }
    found.extend(step_differences(&then.steps, &now.steps));
    match (&then.run, &now.run) {
        (Some(then), Some(now)) => found.extend(run_differences(then, now)),
        (Some(_), None) => found.push("it ran then, and did not now".into()),
        (None, Some(_)) => found.push("it ran now, and did not then".into()),
        (None, None) => {}
    }
    found
}

pub fn report(link: &Link, now: &Trace, out: &mut impl Write) -> io::Result<()> {
    let mut lines = Vec::new();
    for note in &link.notes {
        let name = link.trace.steps.get(note.step).map_or("", |step| &step.name);
        let text = note.text.lines().join("\n    ");
        lines.push(format!("note on step {}, {name}, line {}: {text}", note.step, note.line));
    }
    let toolchains = format!("MLIR {} then, {} now", link.trace.toolchain, now.toolchain);
    let found = differences(&link.trace, now);
    lines.push(match found.is_empty() {
        true => format!("The same as the link, in every step and output ({toolchains})."),
        false => format!("Differs from the link ({toolchains}):\n  {}", found.join("\n  ")),
    });
    writeln!(out, "{}", printable(&lines.join("\n")))
}
