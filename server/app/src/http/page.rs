//! The page's files, which scripts/build-web makes.

use super::{ApiError, App};
use axum::{
    Router,
    extract::Path,
    http::{StatusCode, header},
    response::IntoResponse,
    routing::get,
};
use rust_embed::Embed;
use tower_http::services::{ServeDir, ServeFile};

#[derive(Embed)]
#[folder = "../../web/dist"]
struct Site;

pub fn routes(web_dir: Option<&std::path::Path>) -> Router<App> {
    if let Some(folder) = web_dir {
        let index = Router::new().route_service("/", ServeFile::new(folder.join("index.html")));
        return index.nest_service("/assets", ServeDir::new(folder.join("assets")));
    }
    // An asset's name holds a hash of its contents.
    let asset = async |Path(name): Path<String>| {
        file(&format!("assets/{name}"), "public, max-age=31536000, immutable")
    };
    Router::new()
        .route("/", get(async || file("index.html", "no-cache")))
        .route("/assets/{*name}", get(asset))
}

fn file(path: &str, caching: &'static str) -> Result<impl IntoResponse + use<>, ApiError> {
    let missing = match Site::iter().next() {
        Some(_) => "there is no such file",
        None => "this binary was built without its page; build it with scripts/build",
    };
    let file = Site::get(path).ok_or_else(|| ApiError::new(StatusCode::NOT_FOUND, missing))?;
    let kind = mime_guess::from_path(path).first_or_octet_stream().to_string();
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, caching.to_owned())], file.data))
}
