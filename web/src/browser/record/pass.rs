//! Passes are known from two sides: TableGen declares most, and the server's registry says which
//! it can run. Named pipelines and Lowerdeck's own passes are in the registry alone.

use super::Record;
use crate::{browser::fetch, client::Error, controls::CopyButton, site::Address};
use futures::future::join;
use leptos::prelude::*;
use lowerdeck_api::{
    PassInfo, PassList, PassOption,
    browser::{Kind, Link, Part, PartKind, RecordPage},
};

pub async fn list() -> Result<Vec<Link>, Error> {
    let link = |PassInfo { name, summary, .. }| Link {
        page: Address::new("passes", &name).to_string(),
        name,
        kind: Kind::Pass,
        summary,
    };
    Ok(registry().await?.into_iter().map(link).collect())
}

pub async fn load(
    declared: impl Future<Output = Result<RecordPage, Error>>,
    name: &str,
) -> Result<Record, Error> {
    let (declared, registry) = join(declared, registry()).await;
    let name = declared.as_ref().map_or(name, |page| &page.name).to_owned();
    let is_absent = registry.is_ok();
    let pass = registry.unwrap_or_default().into_iter().find(|pass| pass.name == name);
    let Some(pass) = pass else { return Ok(Record { page: declared?, pass: None, is_absent }) };
    let mut page = declared.unwrap_or_else(|_| RecordPage {
        name,
        kind: Kind::Pass,
        summary: pass.summary.clone(),
        ..RecordPage::default()
    });
    for option in &pass.options {
        if !page.parts.iter().any(|part| part.name == option.name) {
            page.parts.push(part(option.clone()));
        }
    }
    Ok(Record { page, pass: Some(pass), is_absent: false })
}

async fn registry() -> Result<Vec<PassInfo>, Error> {
    Ok(fetch::get::<PassList>("passes".into()).await?.passes)
}

fn part(PassOption { name, kind, description, default, .. }: PassOption) -> Part {
    let (constraint, summary) = (kind, description);
    Part { kind: PartKind::Option, name, constraint, summary, default, ..Part::default() }
}

/// A pipeline of this pass alone.
pub fn entry(pass: &PassInfo) -> String {
    match &pass.anchor {
        Some(anchor) => format!("builtin.module({anchor}({}))", pass.name),
        None => format!("builtin.module({})", pass.name),
    }
}

pub fn usage(record: &Record) -> Option<AnyView> {
    let Some(pass) = &record.pass else {
        let absent =
            || view! { <p class="hint">"This server was built without it."</p> };
        return record.is_absent.then(|| absent().into_any());
    };
    let pipeline = entry(pass);
    let copied = pipeline.clone();
    let own = pass.own.then_some("It is Lowerdeck's own: mlir-opt does not have it. ");
    let options = pass.options.first().map(|option| {
        let example = format!("{}{{{}=…}}", pass.name, option.name);
        view! { "Options go in braces, with spaces between them: " <code>{example}</code> }
    });
    let usage = view! {
        <div class="block usage">
            <code>{pipeline}</code>
            <CopyButton what="the pipeline" text=move || copied.clone() />
        </div>
        <p class="hint">{own} {options}</p>
    };
    Some(usage.into_any())
}
