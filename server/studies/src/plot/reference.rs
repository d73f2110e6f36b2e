//! A unary template's results in a wider type than its own.

use crate::{
    math_ops,
    obstacle::{Obstacle, StudyError},
    runner::Runner,
    subject::{Subject, run_of, trace_of},
};
use lowerdeck_api::{ElemType, Element, Input, Request, RunRequest, study::Reference};

const LONG_DOUBLE: &str = include_str!("long_double.mlir");

pub struct Exact {
    pub reference: Reference,
    /// Each is the sum of a high part and a low one.
    pub values: Vec<[f64; 2]>,
}

impl Exact {
    fn of_doubles(reference: Reference, values: &[f64]) -> Self {
        Self { reference, values: values.iter().map(|&value| [value, 0.0]).collect() }
    }
}

/// `xs` are values of the input's type, so the reference sees just what the kernel saw.
pub async fn at<R: Runner>(
    subject: &Subject,
    types: [ElemType; 2],
    xs: &[f64],
    runner: &R,
) -> Result<Exact, StudyError<R::Error>> {
    let op = math_ops::alone_in(&subject.source).filter(|_| subject.entry_place.is_none());
    let is_narrow = !types.contains(&ElemType::F64);
    match op.and_then(|op| op.long_double) {
        // A cast has no kernel from f64 to f64, and needs none.
        Some("identity") => Ok(Exact::of_doubles(Reference::Input, xs)),
        _ if is_narrow && subject.is_template() => template_at_f64(subject, xs, runner).await,
        Some(function) => long_double(function, xs, runner).await,
        None if subject.is_template() => Err(Obstacle::FusedAtF64.into()),
        None => Err(Obstacle::NoTemplateToWiden.into()),
    }
}

async fn template_at_f64<R: Runner>(
    subject: &Subject,
    xs: &[f64],
    runner: &R,
) -> Result<Exact, StudyError<R::Error>> {
    // The pipeline and the options are among what is being measured, so they stay behind.
    let template = Request {
        source: Some(subject.source.to_string()),
        part: subject.request.part,
        elem_type: Some(ElemType::F64),
        ..Request::default()
    };
    let failed = |error: StudyError<R::Error>| error.within(Obstacle::FailsAtF64);
    let mut entry = None;
    if let Some(place) = subject.entry_place {
        let functions = trace_of(template.clone(), runner).await.map_err(failed)?.functions;
        entry = functions.into_iter().nth(place).map(|function| function.name);
    }
    let (dtype, values) = evaluate(template, entry, xs, runner).await.map_err(failed)?;
    if dtype != ElemType::F64 || values.len() != xs.len() {
        return Err(Obstacle::StillNarrow { dtype }.into());
    }
    Ok(Exact::of_doubles(Reference::TemplateAtF64, &values))
}

async fn long_double<R: Runner>(
    function: &str,
    xs: &[f64],
    runner: &R,
) -> Result<Exact, StudyError<R::Error>> {
    let source = Some(LONG_DOUBLE.replace("@FUNCTION", &format!("@{function}")));
    let request = Request { source, ..Request::default() };
    let evaluated = evaluate(request, Some("reference".into()), xs, runner).await;
    let (_, parts) = evaluated.map_err(|error| error.within(Obstacle::NoLongDouble))?;
    Ok(Exact { reference: Reference::LongDouble, values: parts.as_chunks().0.to_vec() })
}

/// Calls a function of one operand once, and gives its first output.
pub async fn evaluate<R: Runner>(
    mut request: Request,
    entry: Option<String>,
    xs: &[f64],
    runner: &R,
) -> Result<(ElemType, Vec<f64>), StudyError<R::Error>> {
    let data = Some(xs.iter().copied().map(Element::Float).collect());
    let inputs = vec![Input { data, ..Input::default() }];
    let given = request.run.take().unwrap_or_default();
    request.run = Some(RunRequest { entry, inputs, repeat: None, whole_outputs: false, ..given });
    let run = run_of(request, runner).await?;
    let output = &run.outputs[0];
    Ok((output.dtype, output.elements().iter().map(|it| it.as_complex().0).collect()))
}
