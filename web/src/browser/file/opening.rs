//! Fetches a folder or a file.

use crate::{
    browser::lists::file_name,
    client::{self, Call, Error},
    site::Address,
};
use futures::future::join;
use lowerdeck_api::browser::{Browsed, FileInfo, Folder};
use std::sync::Arc;

pub struct File {
    pub info: FileInfo,
    pub text: String,
}

pub enum Opened {
    Folder(Folder),
    File(Arc<File>),
}

pub async fn open(path: String) -> Result<Opened, Error> {
    let route = route_of(&path);
    // Both at once: a large file's text takes as long to come as its outline does.
    let text = async { Call::get(&format!("{route}?raw=true")).await?.text().await };
    let (browsed, text) = match file_name(&path).contains('.') {
        true => join(client::get(route.clone()), text).await,
        false => match client::get(route.clone()).await? {
            Browsed::Folder(folder) => return Ok(Opened::Folder(folder)),
            file => (Ok(file), text.await),
        },
    };
    Ok(match browsed? {
        Browsed::Folder(folder) => Opened::Folder(folder),
        Browsed::File(info) => Opened::File(Arc::new(File { info, text: text? })),
    })
}

pub fn route_of(path: &str) -> String {
    Address::new("files", path).to_string()
}
