//! Fetches what a record's page shows.

use super::pass::{part, registry};
use crate::client::{self, Error};
use futures::future::join;
use lowerdeck_api::{
    PassInfo,
    browser::{Kind, RecordPage, escaped},
};

pub struct Record {
    pub page: RecordPage,
    /// For a pass that this server can run.
    pub pass: Option<PassInfo>,
    /// A pass that is declared, but that this server was built without.
    pub is_absent: bool,
}

pub async fn load(kind: Kind, name: String) -> Result<Record, Error> {
    let page = client::get(format!("{}/{}", kind.folder().unwrap_or_default(), escaped(&name)));
    match kind {
        Kind::Pass => with_pass(page, &name).await,
        _ => Ok(Record { page: page.await?, pass: None, is_absent: false }),
    }
}

async fn with_pass(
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
