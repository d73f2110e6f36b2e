//! Lifts a model's weights out of its text, and puts them into its module once that is parsed. The
//! module is then what the whole text would have made.

use crate::{Settings, foreign::toolchain_of};
use bytes::Bytes;
use lowerdeck_api::{Language, Request};
use lowerdeck_mlir::{Module, context, silently};
use lowerdeck_text::{
    frameworks::dialects_in,
    source::Source,
    weights::{self, NAME},
};
use std::borrow::Cow;

/// The source without its weights, and those. Nothing here touches MLIR.
pub fn lift(request: &Request) -> Option<(String, Vec<Bytes>)> {
    let source = request.source.as_deref().filter(|_| request.language == Language::Mlir)?;
    let (light, weights) = weights::lift(source)?;
    // A tool never sees them, so it must be at work that does not read them.
    let only_prepares = || {
        let is_ours = |it: &str| ["auto", "plain"].contains(&it);
        request.toolchain.is_none()
            && request.print.elide.is_none()
            && request.pipeline.as_deref().is_none_or(is_ours)
            && dialects_in(&light).iter().all(|it| ["stablehlo", "chlo", "mhlo"].contains(it))
    };
    (toolchain_of(request).is_none() || only_prepares()).then_some(())?;
    Some((light, weights.iter().map(|it| Bytes::copy_from_slice(it.as_bytes())).collect()))
}

/// False if one is no constant of its type.
pub fn put_in(module: &Module, weights: &[Bytes]) -> bool {
    weights.is_empty() || module.replace_resources(NAME, weights)
}

/// The request with its whole text again, unless it parses as it is. So an op that takes no resource
/// gets its constant, and an error or a fix is about what the person wrote.
pub fn or_restored<'a>(request: &'a Request, settings: &Settings) -> Cow<'a, Request> {
    let light = request.source.as_deref().unwrap_or_default();
    let parses = || {
        context().set_allow_unregistered_dialects(request.allow_unregistered);
        let module = Module::parse(&Source::new(light, None).text, "", None)?;
        Some(module.root().verify() && put_in(&module, &settings.weights) && module.root().verify())
    };
    if settings.weights.is_empty()
        || settings.visit.is_some()
        || silently(parses) == Some(Some(true))
    {
        return Cow::Borrowed(request);
    }
    Cow::Owned(Request {
        source: Some(weights::restore(light, &settings.weights)),
        ..request.clone()
    })
}
