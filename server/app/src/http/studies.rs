//! Plots, speeds, sweeps, tuning and the roofline.
//! If the client hangs up, the job under way ends and no other starts.

use super::{
    ApiError, App, answer,
    body::{Submitted, malformed},
    budget::Allowance,
    patient::Patient,
    records::finished,
};
use axum::{
    Extension, Json, Router,
    extract::State,
    response::Response,
    routing::{get, post},
};
use futures_util::{StreamExt, stream};
use lowerdeck_api::{
    Request, Roofline,
    study::{Offers, Plot, Speed, StudyRequest, Sweep},
    tune::Tune,
};
use lowerdeck_studies::{Subject, Sweeper, Timed, Tuner};
use lowerdeck_tensorflow::kernels;
use std::sync::Arc;
use tokio::sync::OnceCell;

/// Under `/api/v1`.
pub fn routes() -> Router<App> {
    Router::new()
        .route("/studies", post(offers))
        .route("/plot", post(plot))
        .route("/speed", post(speed))
        .route("/sweep", post(sweep))
        .route("/sweep/stream", post(streamed_sweep))
        .route("/tune", post(tune))
        .route("/tune/stream", post(streamed_tune))
        .route("/roofline", get(roofline).layer(Extension(Arc::<OnceCell<Roofline>>::default())))
}

/// Leaves the allowance with room for the request, and for the copy that each job has of it.
async fn subject(
    app: &App,
    allowance: &Allowance,
    asked: StudyRequest,
) -> Result<Subject, ApiError> {
    match (asked.request, asked.trace) {
        (Some(request), None) => {
            request.check().map_err(malformed)?;
            allowance.resize(2 * request.size())?;
            Ok(Subject::compile(request, app).await?)
        }
        (None, Some(id)) => {
            let record = finished(app.clone(), &id).await?;
            allowance.resize(2 * record.request.size())?;
            Ok(Subject::of(Request::clone(&record.request), &record.trace)?)
        }
        _ => Err(malformed("give either `request` or `trace`")),
    }
}

async fn unplotted(
    app: &App,
    allowance: &Allowance,
    asked: StudyRequest,
) -> Result<Subject, ApiError> {
    if asked.from.or(asked.to).is_some() {
        return Err(malformed("`from` and `to` are for a plot"));
    }
    subject(app, allowance, asked).await
}

async fn timed(app: &App, allowance: &Allowance, asked: StudyRequest) -> Result<Timed, ApiError> {
    Ok(Timed::of(unplotted(app, allowance, asked).await?, app).await?)
}

async fn offers(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Submitted(asked): Submitted<StudyRequest>,
) -> Result<Json<Offers>, ApiError> {
    Ok(Json(lowerdeck_studies::offers(&timed(&app, &allowance, asked).await?, kernels::all())))
}

async fn plot(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Submitted(asked): Submitted<StudyRequest>,
) -> Result<Json<Plot>, ApiError> {
    let (ends, subject) = ([asked.from, asked.to], subject(&app, &allowance, asked).await?);
    Ok(Json(lowerdeck_studies::plot(&subject, ends, &app).await?))
}

async fn speed(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Submitted(asked): Submitted<StudyRequest>,
) -> Result<Json<Speed>, ApiError> {
    Ok(Json(lowerdeck_studies::speed(&timed(&app, &allowance, asked).await?, &app).await?))
}

async fn sweep(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Submitted(asked): Submitted<StudyRequest>,
) -> Result<Json<Sweep>, ApiError> {
    let mut sweeper = Sweeper::plan(&timed(&app, &allowance, asked).await?, kernels::all())?;
    while !sweeper.so_far().finished {
        sweeper.advance(&Patient(&app)).await;
    }
    Ok(Json(sweeper.so_far().clone()))
}

/// The body does the work as it is read, so dropping it is all that cancelling takes.
async fn streamed_sweep(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Submitted(asked): Submitted<StudyRequest>,
) -> Result<Response, ApiError> {
    let sweeper = Sweeper::plan(&timed(&app, &allowance, asked).await?, kernels::all())?;
    let planned = stream::iter([sweeper.so_far().clone()]);
    let later = stream::unfold((sweeper, app), |(mut sweeper, app)| async move {
        if sweeper.so_far().finished {
            return None;
        }
        sweeper.advance(&Patient(&app)).await;
        Some((sweeper.so_far().clone(), (sweeper, app)))
    });
    Ok(answer::lines(planned.chain(later), allowance))
}

/// The allowance then also has room for the first answer, and for each that is held against it.
async fn tuner(app: &App, allowance: &Allowance, asked: StudyRequest) -> Result<Tuner, ApiError> {
    let tuner = Tuner::start(&unplotted(app, allowance, asked).await?, &Patient(app)).await?;
    allowance.resize(2 * tuner.size())?;
    Ok(tuner)
}

async fn tune(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Submitted(asked): Submitted<StudyRequest>,
) -> Result<Json<Tune>, ApiError> {
    let mut tuner = tuner(&app, &allowance, asked).await?;
    while !tuner.so_far().finished {
        tuner.advance(&Patient(&app)).await;
    }
    Ok(Json(tuner.so_far().clone()))
}

async fn streamed_tune(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Submitted(asked): Submitted<StudyRequest>,
) -> Result<Response, ApiError> {
    let tuner = tuner(&app, &allowance, asked).await?;
    let first = stream::iter([tuner.so_far().clone()]);
    let later = stream::unfold((tuner, app), |(mut tuner, app)| async move {
        if tuner.so_far().finished {
            return None;
        }
        tuner.advance(&Patient(&app)).await;
        Some((tuner.so_far().clone(), (tuner, app)))
    });
    Ok(answer::lines(first.chain(later), allowance))
}

/// It is measured once, when it is first asked for.
async fn roofline(
    State(app): State<App>,
    Extension(known): Extension<Arc<OnceCell<Roofline>>>,
) -> Result<Json<Roofline>, ApiError> {
    let measure = async || lowerdeck_studies::roofline(&Patient(&app)).await;
    Ok(Json(known.get_or_try_init(measure).await?.clone()))
}
