//! A request, once its fields have been read and found sound.

use crate::{
    Settings,
    rewrites::Rewriter,
    toolchain::{self, Builtin, Toolchain},
};
use lowerdeck_api::{Diagnostic, Kind, Language, Limit, Request, Step};
use lowerdeck_llvm::{Arch, Cpu};
use lowerdeck_tensorflow::kernels;
use lowerdeck_text::{
    pipeline::Reading,
    source::{Placeholders, Source},
};
use std::rc::Rc;

pub struct Task {
    /// The request, with what its pipeline's text adds to it.
    pub reading: Reading,
    pub cpu: Cpu,
    pub libdevice: Option<&'static [u8]>,
    pub rewriter: Option<Rc<Rewriter>>,
    pub toolchain: Rc<dyn Toolchain>,
}

impl Task {
    /// Also gives the text to parse.
    pub fn read(request: &Request, settings: &Settings) -> Result<(Self, Source), Diagnostic> {
        if request.language == Language::Log {
            let message = "A log is only shown: it is not compiled.";
            return Err(Diagnostic::error(Kind::WrongLanguage, message));
        }
        let (text, reading) = (submitted(request)?, read_pipeline(request)?);
        let most = settings.max_passes;
        if reading.entries.len() > most {
            let message =
                format!("The pipeline is over the limit of {most} passes (`--max-passes`).");
            return Err(Diagnostic::over(Limit::Passes, message));
        }
        Arch::requested(request)?;
        let source = match (request.language, reading.request.part) {
            (Language::Graphdef, _) => Source::new(text, None),
            (_, Some(part)) => Source::of_part(text, part, placeholders(request, text))?,
            (_, None) => Source::new(text, placeholders(request, text)),
        };
        let cpu = Cpu { cores: settings.cores, ..Cpu::named(request.cpu.as_deref())? };
        let rewriter =
            request.given_rewrites().map(|it| Rewriter::new(it, settings.patterns.clone()));
        let rewriter = rewriter.map(Rc::new);
        let toolchain = Rc::new(Builtin { rewriter: rewriter.clone() });
        Ok((Self { reading, cpu, libdevice: settings.libdevice, rewriter, toolchain }, source))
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
