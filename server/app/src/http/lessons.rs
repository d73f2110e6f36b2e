//! The lessons, and the checking of exercises.

use super::{ApiError, App, body};
use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, State},
    http::StatusCode,
    routing::{get, post},
};
use lowerdeck_api::lesson::{Answer, Lesson, LessonList, Tour, Verdict};
use lowerdeck_lessons::LessonFile;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/lessons", get(list))
        .route("/lessons/{id}", get(lesson))
        .route("/lessons/{id}/examples/{n}", get(example))
        .route("/lessons/{id}/exercises/{n}", post(exercise))
}

async fn list(State(app): State<App>) -> Json<LessonList> {
    Json(LessonList { lessons: app.lessons.all().iter().map(LessonFile::entry).collect() })
}

async fn lesson(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Lesson>, ApiError> {
    Ok(Json(find(&app, &id)?.page.clone()))
}

async fn example(
    State(app): State<App>,
    Path((id, number)): Path<(String, String)>,
) -> Result<Json<Tour>, ApiError> {
    let example = numbered(&find(&app, &id)?.examples, "example", &number)?;
    Ok(Json(example.tour(&app).await?))
}

async fn exercise(
    State(app): State<App>,
    Path((id, number)): Path<(String, String)>,
    json: Bytes,
) -> Result<Json<Verdict>, ApiError> {
    let exercise = numbered(&find(&app, &id)?.exercises, "exercise", &number)?;
    let too_large = || {
        let message =
            format!("the answer is over the size limit of {} KiB", Answer::MAX_BYTES >> 10);
        ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    // JSON takes up to six bytes for one.
    let json = Some(json).filter(|it| it.len() <= 7 * Answer::MAX_BYTES).ok_or_else(too_large)?;
    let Answer { text } = body::parse(&json)?;
    let text = Some(text).filter(|it| it.len() <= Answer::MAX_BYTES).ok_or_else(too_large)?;
    Ok(Json(exercise.check(&app, &text).await?))
}

fn find<'a>(app: &'a App, id: &str) -> Result<&'a LessonFile, ApiError> {
    let missing = || ApiError::new(StatusCode::NOT_FOUND, format!("there is no lesson `{id}`"));
    app.lessons.find(id).ok_or_else(missing)
}

fn numbered<'a, T>(all: &'a [T], what: &str, number: &str) -> Result<&'a T, ApiError> {
    let found = number.parse::<usize>().ok().and_then(|number| all.get(number.checked_sub(1)?));
    found.ok_or_else(|| {
        let message = format!("this lesson has no {what} {number}; it has {}, from 1", all.len());
        ApiError::new(StatusCode::NOT_FOUND, message)
    })
}
