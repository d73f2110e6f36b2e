//! Passes are known from two sides: TableGen declares most, and the server's registry says which
//! it can run. Named pipelines and Lowerdeck's own passes are in the registry alone.

use crate::{
    client::{self, Error},
    site::Address,
};
use lowerdeck_api::{
    PassInfo, PassList, PassOption,
    browser::{Kind, Link, Part, PartKind},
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

pub async fn registry() -> Result<Vec<PassInfo>, Error> {
    Ok(client::get::<PassList>("passes".into()).await?.passes)
}

pub fn part(PassOption { name, kind, description, default, .. }: PassOption) -> Part {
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
