//! A unary template's results in a wider type than its own.

use super::{
    functions,
    subject::{self, Subject},
};
use lowerdeck_api::{ElemType, Element, Input, Request, RunRequest};

const LONG_DOUBLE: &str = include_str!("long_double.mlir");

pub struct Reference {
    /// To follow "against".
    pub name: &'static str,
    /// Each is the sum of a high part and a low one.
    pub values: Vec<[f64; 2]>,
}

/// `xs` are values of the input's type, so the reference sees just what the kernel saw.
pub async fn at(subject: &Subject, types: [ElemType; 2], xs: &[f64]) -> Result<Reference, String> {
    let op = functions::alone_in(subject.source()).filter(|_| subject.entry_place.is_none());
    let is_narrow = !types.contains(&ElemType::F64);
    match op.and_then(|op| op.long_double) {
        // A cast has no kernel from f64 to f64, and needs none.
        Some("identity") => {
            Ok(Reference { name: "its input", values: xs.iter().map(|&x| [x, 0.0]).collect() })
        }
        _ if is_narrow => template_at_f64(subject, xs).await,
        Some(function) => long_double(function, xs).await,
        None => Err("At f64, only a template of one math op has one.".into()),
    }
}

async fn template_at_f64(subject: &Subject, xs: &[f64]) -> Result<Reference, String> {
    // The pipeline and the options are among what is being measured, so they stay behind.
    let template = Request {
        source: subject.request.source.clone(),
        part: subject.request.part,
        elem_type: Some(ElemType::F64),
        ..Request::default()
    };
    let failed = |cause| format!("The template does not run at f64: {cause}");
    let mut entry = None;
    if let Some(place) = subject.entry_place {
        let functions = subject::compile(&template).await.map_err(failed)?.functions;
        entry = functions.into_iter().nth(place).map(|function| function.name);
    }
    let (dtype, values) = evaluate(template, entry, xs).await.map_err(failed)?;
    if dtype != ElemType::F64 || values.len() != xs.len() {
        return Err(format!("At f64, the template still gives {dtype}."));
    }
    let values = values.into_iter().map(|value| [value, 0.0]).collect();
    Ok(Reference { name: "the same template at f64", values })
}

async fn long_double(function: &str, xs: &[f64]) -> Result<Reference, String> {
    let source = Some(LONG_DOUBLE.replace("@FUNCTION", &format!("@{function}")));
    let request = Request { source, ..Request::default() };
    let (_, parts) = (evaluate(request, Some("reference".into()), xs).await)
        .map_err(|cause| format!("Long double does not run on this server: {cause}"))?;
    Ok(Reference { name: "long double", values: parts.as_chunks().0.to_vec() })
}

/// Calls a function of one operand once, and gives its first output.
pub async fn evaluate(
    request: Request,
    entry: Option<String>,
    xs: &[f64],
) -> Result<(ElemType, Vec<f64>), String> {
    let data = Some(xs.iter().copied().map(Element::Float).collect());
    let inputs = vec![Input { data, ..Input::default() }];
    let call =
        RunRequest { entry, inputs, repeat: None, ..request.run.clone().unwrap_or_default() };
    let run = subject::run(&Request { run: Some(call), ..request }).await?;
    let output = &run.outputs[0];
    Ok((output.dtype, output.elements().iter().map(|it| it.as_complex().0).collect()))
}
