//! The page's files, which scripts/build-web makes.

use super::{ApiError, App};
use axum::{
    Router,
    extract::Path,
    http::{StatusCode, header},
    response::IntoResponse,
    routing::{get, get_service},
};
use rust_embed::Embed;
use tower_http::services::{ServeDir, ServeFile};

/// The addresses at which the web app has a page.
const PAGES: [&str; 2] = ["/", "/kernels"];

#[derive(Embed)]
#[folder = "../../web/dist"]
struct Site;

pub fn routes(web_dir: Option<&std::path::Path>) -> Router<App> {
    // An asset's name holds a hash of its contents.
    let asset = async |Path(name): Path<String>| {
        file(&format!("assets/{name}"), "public, max-age=31536000, immutable")
    };
    let (index, assets) = match web_dir {
        Some(folder) => (
            get_service(ServeFile::new(folder.join("index.html"))),
            get_service(ServeDir::new(folder)),
        ),
        None => (get(async || file("index.html", "no-cache")), get(asset)),
    };
    let router = Router::new().route("/assets/{*name}", assets);
    PAGES.into_iter().fold(router, |router, page| router.route(page, index.clone()))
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
