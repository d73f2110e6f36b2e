//! The routes that look something up in the index.

use super::{ApiError, App, body::malformed};
use axum::{
    Json, Router,
    extract::{FromRequestParts, Path, Query, State},
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
    routing::{MethodRouter, get},
};
use lowerdeck_api::browser::{IndexStatus, Kind};
use lowerdeck_index::Index;
use serde::{Deserialize, Serialize};

const MAX_QUERY: usize = 200;
const MAX_RESULTS: usize = 500;

type Answer = Result<Response, ApiError>;

/// The last part of the address, and the parameters that any of the routes has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Question {
    #[serde(skip)]
    name: String,
    raw: Option<String>,
    from: Option<u32>,
    to: Option<u32>,
    line: Option<u32>,
    column: Option<u32>,
    r#in: Option<String>,
    within: String,
    of: String,
    q: String,
    kind: Option<Kind>,
    limit: Option<usize>,
}

/// Under `/api/v1`.
pub fn routes() -> Router<App> {
    let mut router = Router::new()
        .route("/index", get(status))
        .route("/search", lookup(search))
        .route("/names", lookup(|index, _| json(index.names())))
        .route("/cards/{name}", lookup(op_card))
        .route("/files", lookup(file))
        .route("/files/", lookup(file))
        .route("/files/{*path}", lookup(file))
        .route("/lines/{*path}", lookup(lines))
        .route("/outline/{*path}", lookup(outline))
        .route("/symbol/{*path}", lookup(symbol))
        .route("/uses/{*path}", lookup(uses))
        .route("/pairs/{*path}", lookup(pairs));
    use Kind::{Attribute, Dialect, Interface, Op, Pass, Record, Trait, Type};
    for kind in [Op, Dialect, Type, Attribute, Interface, Trait, Pass, Record] {
        let folder = kind.folder().expect("these have pages");
        let page = lookup(move |index, question| page(index, kind, &question.name));
        router = router.route(&format!("/{folder}/{{name}}"), page);
        // The list of passes comes from MLIR's registry.
        if kind != Pass {
            router = router.route(&format!("/{folder}"), lookup(move |it, _| json(it.list(kind))));
        }
    }
    router
}

fn lookup(
    answer: impl Fn(&Index, Question) -> Answer + Copy + Send + Sync + 'static,
) -> MethodRouter<App> {
    get(move |State(app): State<App>, question: Question| async move {
        app.browser.ask(move |index| answer(index, question)).await?
    })
}

impl FromRequestParts<App> for Question {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let name = Option::<Path<String>>::from_request_parts(parts, app).await;
        let name = name.map_err(|refused| malformed(refused.body_text()))?;
        let question = Query::<Self>::try_from_uri(&parts.uri);
        let Query(question) = question.map_err(|refused| malformed(refused.body_text()))?;
        Ok(Self { name: name.map(|Path(name)| name).unwrap_or_default(), ..question })
    }
}

impl Question {
    fn line(&self) -> Result<u32, ApiError> {
        self.line.ok_or_else(|| malformed("give a `line`, from 1"))
    }

    fn place(&self) -> Result<(u32, u32), ApiError> {
        Ok((self.line()?, self.column.ok_or_else(|| malformed("give a `column`, from 1"))?))
    }

    fn no_file(&self) -> ApiError {
        not_found(format!(
            "`{}` is not in the indexed trees; give a path such as mlir/IR/OpBase.td",
            self.name
        ))
    }

    fn no_name(&self, index: &Index) -> ApiError {
        let unknown = |_| not_found("no name that the index knows stands there");
        index.path(&self.name).map_or_else(|| self.no_file(), unknown)
    }
}

fn json(answer: impl Serialize) -> Answer {
    Ok(Json(answer).into_response())
}

pub fn not_found(message: impl ToString) -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, message)
}

async fn status(State(app): State<App>) -> Json<IndexStatus> {
    Json(app.browser.status())
}

fn page(index: &Index, kind: Kind, name: &str) -> Answer {
    json(index.page(kind, name).ok_or_else(|| unknown(index, kind, name))?)
}

fn op_card(index: &Index, Question { name, within, .. }: Question) -> Answer {
    json(index.op_card(&name, &within).ok_or_else(|| unknown(index, Kind::Op, &name))?)
}

fn unknown(index: &Index, kind: Kind, name: &str) -> ApiError {
    let nearest = index.search(&name[..name.floor_char_boundary(MAX_QUERY)], Some(kind), 1).results;
    let hint = nearest.first().map(|it| format!("; did you mean `{}`?", it.name));
    let kind = format!("{kind:?}").to_lowercase();
    not_found(format!("the index has no {kind} called `{name}`{}", hint.unwrap_or_default()))
}

fn search(index: &Index, Question { q, kind, limit, .. }: Question) -> Answer {
    if q.len() > MAX_QUERY {
        return Err(malformed(format!("`q` is over the limit of {MAX_QUERY} bytes")));
    }
    json(index.search(&q, kind, limit.unwrap_or(50).min(MAX_RESULTS)))
}

fn file(index: &Index, question: Question) -> Answer {
    if matches!(question.raw.as_deref(), None | Some("false" | "0")) {
        return json(index.browse(&question.name).ok_or_else(|| question.no_file())?);
    }
    let text = index.raw(&question.name).ok_or_else(|| question.no_file())?;
    Ok(([(header::CONTENT_TYPE, "text/plain; charset=utf-8")], text).into_response())
}

fn lines(index: &Index, question: Question) -> Answer {
    let (from, to) = (question.from.unwrap_or(1), question.to.unwrap_or(u32::MAX));
    json(index.lines(&question.name, from, to).ok_or_else(|| question.no_file())?)
}

fn outline(index: &Index, question: Question) -> Answer {
    json(index.filtered_outline(&question.name, &question.q).ok_or_else(|| question.no_file())?)
}

fn symbol(index: &Index, question: Question) -> Answer {
    let (line, column) = question.place()?;
    json(index.symbol_card(&question.name, line, column).ok_or_else(|| question.no_name(index))?)
}

fn uses(index: &Index, question: Question) -> Answer {
    let (line, column) = question.place()?;
    let uses = index.uses(&question.name, line, column, question.r#in.as_deref());
    json(uses.ok_or_else(|| question.no_name(index))?)
}

fn pairs(index: &Index, question: Question) -> Answer {
    json(
        index
            .pairing(&question.name, question.line()?, &question.of)
            .ok_or_else(|| question.no_file())?,
    )
}
