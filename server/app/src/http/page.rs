//! The page's files, which scripts/build-web makes.

use super::{ApiError, App, headers};
use axum::{
    Router,
    extract::{Path, State},
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{Html, IntoResponse, Redirect, Response},
    routing::{get, get_service},
};
use include_dir::{Dir, include_dir};
use tower_http::services::ServeDir;
use uuid::Uuid;

/// The addresses at which the web app has a page.
const PAGES: &[&str] = &[
    "/",
    "/kernels",
    "/learn",
    "/learn/{id}",
    "/workers",
    "/browse",
    "/browse/",
    "/browse/{*path}",
    "/ods",
    "/ops",
    "/ops/{name}",
    "/dialects",
    "/dialects/{name}",
    "/types",
    "/types/{name}",
    "/attributes",
    "/attributes/{name}",
    "/interfaces",
    "/interfaces/{name}",
    "/traits",
    "/traits/{name}",
    "/records",
    "/records/{name}",
    "/passes",
    "/passes/{name}",
];

/// The encodings that the build writes, best first, each with the ending of its files.
const PACKINGS: [(&str, &str); 2] = [("br", "br"), ("gzip", "gz")];

static SITE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../web/dist");

fn embedded(path: &str) -> Option<&'static [u8]> {
    SITE.get_file(path).map(|file| file.contents())
}

pub fn routes(web_dir: Option<&std::path::Path>) -> Router<App> {
    let assets = web_dir.map_or(get(asset), |folder| {
        get_service(ServeDir::new(folder).precompressed_br().precompressed_gzip())
    });
    let router = Router::new().route("/assets/{*name}", assets);
    PAGES.iter().fold(router, |router, page| router.route(page, get(page_at)))
}

async fn page_at(State(app): State<App>, uri: Uri) -> Result<Response, ApiError> {
    page(&app, &uri, None).await
}

/// For an address that no route has. A person gets a page, and a program JSON.
pub async fn elsewhere(State(app): State<App>, method: Method, uri: Uri) -> Response {
    let path = uri.path().trim_end_matches('/');
    let is_read = matches!(method, Method::GET | Method::HEAD);
    if !is_read || matches!(path.split('/').nth(1), None | Some("api" | "assets")) {
        return ApiError::new(StatusCode::NOT_FOUND, "there is no such route").into_response();
    }
    let up = "../".repeat(uri.path().len() - path.len());
    if up.is_empty() {
        return (StatusCode::NOT_FOUND, page(&app, &uri, None).await).into_response();
    }
    let last = path.rsplit('/').next().unwrap_or_default();
    let query = uri.query().map(|it| format!("?{it}")).unwrap_or_default();
    Redirect::permanent(&format!("{up}{last}{query}")).into_response()
}

/// The web app's HTML, for this address. `about` takes the place of its title and description.
pub async fn page(app: &App, uri: &Uri, about: Option<&str>) -> Result<Response, ApiError> {
    let html = match &app.web_dir {
        Some(folder) => tokio::fs::read(folder.join("index.html")).await.map_err(|_| missing())?,
        None => embedded("index.html").ok_or_else(missing)?.to_vec(),
    };
    let html = String::from_utf8_lossy(&html);
    // The page's addresses are relative to the site's root, which a proxy may have moved.
    let up = "../".repeat(uri.path().matches('/').count().saturating_sub(1));
    let nonce = Uuid::new_v4().simple().to_string();
    // A link only reads, so another site may frame it. Its own links open beside that site.
    let is_embedded =
        about.is_some() && uri.query().is_some_and(|it| it.split('&').any(|it| it == "embed=1"));
    let target = if is_embedded { " target=\"_blank\"" } else { "" };
    let head = format!(
        "<head>\n    <base href=\"./{up}\"{target} />\n    <meta name=\"csp-nonce\" content=\"{nonce}\" />"
    );
    let lines = html.lines().filter_map(|line| match (line.trim_start(), about) {
        ("<head>", _) => Some(&*head),
        (tag, Some(about)) if tag.starts_with("<title>") => Some(about),
        (tag, Some(_)) if tag.starts_with("<meta name=\"description\"") => None,
        _ => Some(line),
    });
    let html: String = lines.flat_map(|line| [line, "\n"]).collect();
    Ok(([(header::CONTENT_SECURITY_POLICY, headers::policy(&nonce, is_embedded))], Html(html))
        .into_response())
}

pub fn has_page() -> bool {
    embedded("index.html").is_some()
}

fn missing() -> ApiError {
    let message = match has_page() {
        true => "there is no such file",
        false => "this binary was built without its page; build it with scripts/build",
    };
    ApiError::new(StatusCode::NOT_FOUND, message)
}

async fn asset(Path(name): Path<String>, headers: HeaderMap) -> Result<Response, ApiError> {
    let path = format!("assets/{name}");
    let accepted = headers.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    let is_accepted =
        |name| accepted.is_some_and(|list| list.split(',').any(|it| it.trim() == name));
    // The build has packed it far better than there is time for now.
    let packed =
        PACKINGS.iter().filter(|(name, _)| is_accepted(*name)).find_map(|(name, ending)| {
            Some(([(header::CONTENT_ENCODING, *name)], embedded(&format!("{path}.{ending}"))?))
        });
    let (encoding, file) = packed.unzip();
    let file = file.or_else(|| embedded(&path)).ok_or_else(missing)?;
    let kind = mime_guess::from_path(&path).first_or_octet_stream();
    let headers = [
        (header::CONTENT_TYPE, kind.as_ref()),
        // An asset's name holds a hash of its contents.
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
        (header::VARY, "accept-encoding"),
    ];
    Ok((headers, encoding, file).into_response())
}
