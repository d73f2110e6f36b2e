//! A request, once its fields have been read and found sound.

use crate::{
    Settings,
    foreign::{self, Errand, Visit},
    rewrites::Rewriter,
    toolchain::{self, Builtin, Toolchain},
};
use bytes::Bytes;
use lowerdeck_api::{Diagnostic, Kind, Language, Limit, PassInfo, Request, Step};
use lowerdeck_llvm::{Arch, Cpu};
use lowerdeck_tensorflow::kernels;
use lowerdeck_text::{
    pipeline::Reading,
    source::{Placeholders, Source},
    weights::has_weights,
};
use std::{rc::Rc, sync::Arc};

/// The steps of a text with weights leave out the constants of more elements than this.
const SHOWN_ELEMENTS: usize = 64;

pub struct Task {
    /// The request, with what its pipeline's text adds to it. Its entries are those that we run.
    pub reading: Reading,
    pub cpu: Cpu,
    pub libdevice: Option<&'static [u8]>,
    pub rewriter: Option<Rc<Rewriter>>,
    pub toolchain: Rc<dyn Toolchain>,
    /// What a tool has done first, if the request is for one.
    pub visit: Option<Arc<Visit>>,
    pub weights: Vec<Bytes>,
    /// The pipeline goes on in our MLIR.
    pub takes_over: bool,
}

impl Task {
    /// Also gives the text to parse.
    pub fn read(request: &Request, settings: &Settings) -> Result<(Self, Source), Diagnostic> {
        let is_builtin = |name: &str| {
            name.trim().is_empty()
                || name.trim().eq_ignore_ascii_case(lowerdeck_api::Toolchain::BUILTIN)
        };
        if settings.visit.is_none() && !request.toolchain.as_deref().is_none_or(is_builtin) {
            let message =
                "A toolchain takes a `source` in MLIR, and not a graph or a built-in kernel.";
            return Err(Diagnostic::bad_setting("toolchain", message));
        }
        if request.language == Language::Log {
            let message = "A log is only shown: it is not compiled.";
            return Err(Diagnostic::error(Kind::WrongLanguage, message));
        }
        let mut reading = read_with_weights(request)?;
        let most = settings.max_passes;
        if reading.entries.len() > most {
            let message =
                format!("The pipeline is over the limit of {most} passes (`--max-passes`).");
            return Err(Diagnostic::over(Limit::Passes, message));
        }
        Arch::requested(request)?;
        let (source, visit) = (source_of(request, &reading)?, settings.visit.clone());
        let given = std::mem::take(&mut reading.entries);
        let ours =
            if visit.is_some() { foreign::split(given).1 } else { Some(foreign::own_part(given)) };
        let takes_over = ours.is_some() || reading.rest.is_some();
        reading.entries = ours.unwrap_or_default();
        let cpu = Cpu { cores: settings.cores, ..Cpu::named(request.cpu.as_deref())? };
        let rewriter =
            request.given_rewrites().map(|it| Rewriter::new(it, settings.patterns.clone()));
        let rewriter = rewriter.map(Rc::new);
        let toolchain = Rc::new(Builtin { rewriter: rewriter.clone() });
        Ok((
            Self {
                reading,
                cpu,
                libdevice: settings.libdevice,
                rewriter,
                toolchain,
                visit,
                weights: settings.weights.clone(),
                takes_over,
            },
            source,
        ))
    }

    pub fn request(&self) -> &Request {
        &self.reading.request
    }

    pub fn opt_level(&self) -> u8 {
        self.request().opt_level.unwrap_or(2)
    }
}

/// A request's `pipeline`, in whichever spelling it has.
pub fn read_pipeline(request: &Request) -> Result<Reading, Diagnostic> {
    Reading::of(request, |name| toolchain::summary(name).is_some())
}

fn read_with_weights(request: &Request) -> Result<Reading, Diagnostic> {
    let mut reading = read_pipeline(request)?;
    if reading.request.print.elide.is_none() && has_weights(submitted(request)?) {
        reading.request.print.elide = Some(SHOWN_ELEMENTS);
        reading.warnings.push(Diagnostic::note(format!(
            "The steps leave out constants of more than {SHOWN_ELEMENTS} elements, as this text has \
             weights. The program has them all. Set `print.elide` to see more."
        )));
    }
    Ok(reading)
}

fn source_of(request: &Request, reading: &Reading) -> Result<Source, Diagnostic> {
    let text = submitted(request)?;
    let source = match (request.language, reading.request.part) {
        (Language::Graphdef, _) => Source::new(text, None),
        (_, Some(part)) => {
            let marker = reading.request.split_marker.as_deref();
            Source::of_part(text, part, marker, placeholders(request, text))?
        }
        (_, None) => Source::new(text, placeholders(request, text)),
    };
    Ok(foreign::toolchain_of(request)
        .iter()
        .fold(source, |it, name| foreign::source_for_tool(it, name)))
}

/// What the tool of this name, which has these passes, is to do for a request.
pub fn errand(request: &Request, name: &str, passes: &[PassInfo]) -> Result<Errand, Diagnostic> {
    let reading = read_with_weights(request)?;
    let source = source_of(request, &reading)?;
    Errand::new(reading, source, name, passes)
}

/// Step 0, which takes no compiler. Fails if the request names a kernel that there is not.
pub fn source_step(request: &Request) -> Result<Step, Diagnostic> {
    let text = submitted(request)?;
    let (lines, text) = (text.lines().count(), Some(text.into()));
    Ok(Step { name: "source".into(), changed: true, lines, text, ..Step::default() })
}

/// The text as submitted, or the named kernel's template.
fn submitted(request: &Request) -> Result<&str, Diagnostic> {
    match &request.kernel {
        Some(name) => Ok(&kernels::find(name)?.source),
        None => Ok(request.source.as_deref().unwrap_or_default()),
    }
}

fn placeholders(request: &Request, text: &str) -> Option<Placeholders> {
    let kernel = request.kernel.as_deref().and_then(|name| kernels::find(name).ok());
    let elem_type = request.elem_type.or(kernel.map(kernels::default_elem_type))?;
    let output_type =
        request.output_type.unwrap_or_else(|| kernels::default_output_type(text, elem_type));
    Some(Placeholders { target: request.target, elem_type, output_type })
}
