//! The routes of links.

use crate::{
    client::{Call, Error, escaped},
    site::drafts,
};
use lowerdeck_api::{
    StepIndex,
    link::{Link, LinkAddress, LinkKey, NewLink, Note},
};
use std::sync::Arc;

/// `trace` may be a link's id, which gives a new link with these notes in place of its own.
pub async fn create(trace: &str, notes: Vec<Note>) -> Result<LinkAddress, Error> {
    let made = Call::post("links", &NewLink { trace: trace.into(), notes }).await?;
    let address: LinkAddress = made.json().await?;
    address.key.iter().for_each(|key| drafts::store(&key_place(&address.id), key));
    Ok(address)
}

/// Where this browser keeps the key of a link that it made.
fn key_place(id: &str) -> String {
    format!("lowerdeck.link-key:{id}")
}

pub fn key(id: &str) -> Option<LinkKey> {
    drafts::stored(&key_place(id)).map(|key| LinkKey { key })
}

pub async fn delete(id: &str, key: &LinkKey) -> Result<(), Error> {
    Call::post(&format!("links/{id}/delete"), key).await.map(drop)
}

pub async fn open(id: &str) -> Result<Link, Error> {
    Call::get(&route(id)?).await?.json().await
}

pub async fn open_with_texts(id: &str) -> Result<Link, Error> {
    Call::get(&format!("{}?inline_text=true", route(id)?)).await?.json().await
}

pub async fn source(link: &Link) -> Result<Arc<str>, Error> {
    match &link.request.source {
        Some(source) => Ok(source.as_str().into()),
        // A kernel's stored text, since today's may differ.
        None => Ok(Call::get(&text_route(link, 0)).await?.text().await?.into()),
    }
}

/// Under `api/v1/`.
pub fn text_route(link: &Link, step: StepIndex) -> String {
    format!("links/{}/steps/{step}", link.id)
}

fn route(id: &str) -> Result<String, Error> {
    // A sentence's punctuation often sticks to an address. Dots alone would name another route.
    match id.trim_matches(|c: char| !c.is_alphanumeric()) {
        "" => Err(Error::Refused("the address has no link's id; it may be cut short".into())),
        id => Ok(format!("links/{}", escaped(id))),
    }
}
