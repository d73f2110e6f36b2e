//! What an example or an answer runs: a compile request, or a TableGen text.

use crate::{
    fault::{Cause, Fault},
    host::Host,
    settings::Settings,
};
use itertools::Itertools;
use lowerdeck_api::{
    Diagnostic, Input, Language, Request, RewriteLanguage, Rewrites, Status, Step, StepKind, Trace,
    lesson::{Code, Notation},
};
use std::str::FromStr;

#[derive(Clone)]
pub struct Program {
    pub options: Request,
    /// `options.source` is TableGen, and the other options count for nothing.
    is_tablegen: bool,
    pub inputs: Inputs,
    pub plot: Vec<String>,
}

/// A run's inputs, as they were typed and as they were read.
#[derive(Clone, Default, serde::Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Inputs {
    pub typed: Vec<String>,
    pub read: Vec<Input>,
}

impl TryFrom<Vec<String>> for Inputs {
    type Error = <Input as FromStr>::Err;

    fn try_from(typed: Vec<String>) -> Result<Self, Self::Error> {
        Ok(Self { read: typed.iter().map(|text| text.parse()).try_collect()?, typed })
    }
}

impl Program {
    pub fn of(mut settings: Settings) -> Result<Self, Fault> {
        let (inputs, plot) = (settings.take::<Option<_>>("inputs")?, settings.take("plot")?);
        let options = settings.rest()?;
        let program = Self { options, is_tablegen: false, inputs: Inputs::default(), plot };
        Ok(inputs.into_iter().fold(program, Self::running))
    }

    pub fn takes(notation: Notation) -> bool {
        use Notation::{Graphdef, Mlir, Pdll, Pipeline, Tablegen, Transform};
        matches!(notation, Mlir | Graphdef | Pipeline | Pdll | Transform | Tablegen)
    }

    /// The code's language says which part of the program it is.
    pub fn with(mut self, code: &Code) -> Self {
        let (options, text) = (&mut self.options, code.text.to_string());
        match code.notation {
            Notation::Pipeline => options.pipeline = Some(text.trim().into()),
            Notation::Pdll => {
                options.rewrites = Some(Rewrites { language: RewriteLanguage::Pdll, text });
            }
            Notation::Transform => {
                options.rewrites = Some(Rewrites { language: RewriteLanguage::Transform, text });
            }
            notation => {
                let is_graph = notation == Notation::Graphdef;
                options.language = if is_graph { Language::Graphdef } else { Language::Mlir };
                options.source = Some(text);
                self.is_tablegen = notation == Notation::Tablegen;
            }
        }
        self
    }

    pub fn running(mut self, inputs: Inputs) -> Self {
        self.options.run.get_or_insert_default().inputs.clone_from(&inputs.read);
        Self { inputs, ..self }
    }

    /// One with no source of its own takes that of the `earlier` one.
    pub fn completed(mut self, earlier: Option<&Self>) -> Result<Self, Cause> {
        if self.options.source.is_none() && self.options.kernel.is_none() {
            let earlier = earlier.ok_or(Cause::NoProgram)?;
            let Request { source, kernel, language, .. } = earlier.options.clone();
            self.options = Request { source, kernel, language, ..self.options };
            self.is_tablegen = earlier.is_tablegen;
        }
        self.options.check().map_err(|it| Cause::Request(it.into()))?;
        lowerdeck_compiler::source_step(&self.options).map_err(|it| Cause::Request(it.into()))?;
        Ok(self)
    }

    pub fn request(&self) -> Option<Request> {
        (!self.is_tablegen).then(|| self.options.clone())
    }

    /// The steps of TableGen's trace are the files that it generates.
    pub async fn trace<H: Host>(&self, host: &H) -> Result<Trace, H::Error> {
        let Some(request) = self.request() else {
            return generate(host, self.options.source.clone().unwrap_or_default()).await;
        };
        host.execute(request).await
    }

    pub fn code_of(&self, step: &Step) -> Code {
        let notation = match step.kind {
            StepKind::Source if self.is_tablegen => Notation::Tablegen,
            _ if self.is_tablegen => Notation::Cpp,
            StepKind::Source if self.options.language == Language::Graphdef => Notation::Graphdef,
            StepKind::Source | StepKind::Mlir => Notation::Mlir,
            StepKind::Cpp => Notation::Cpp,
            StepKind::LlvmIr => Notation::LlvmIr,
            StepKind::Asm => Notation::Asm,
            StepKind::Ptx => Notation::Ptx,
        };
        Code { notation, text: step.text.clone().unwrap_or_default() }
    }

    pub fn rewrites(&self) -> Option<Code> {
        let Rewrites { language, text } = self.options.rewrites.as_ref()?;
        let notation = match language {
            RewriteLanguage::Pdll => Notation::Pdll,
            RewriteLanguage::Transform => Notation::Transform,
        };
        Some(Code { notation, text: text.as_str().into() })
    }
}

async fn generate<H: Host>(host: &H, source: String) -> Result<Trace, H::Error> {
    let step =
        |name, kind, text: String| Step { name, kind, text: Some(text.into()), ..Step::default() };
    let mut steps = vec![step("source".into(), StepKind::Source, source.clone())];
    let result = host.tablegen(source).await?;
    steps.extend(result.outputs.into_iter().map(|output| {
        step(output.file, StepKind::Mlir, output.lines.iter().map(|line| &line.text).join("\n"))
    }));
    let diagnostics = result.diagnostics.into_iter().map(|it| Diagnostic {
        line: it.line.map(|line| line as usize),
        column: it.column.map(|column| column as usize),
        ..Diagnostic::new(it.severity, lowerdeck_api::Kind::Syntax, it.message)
    });
    let diagnostics = diagnostics.collect_vec();
    let status =
        if diagnostics.iter().any(Diagnostic::is_error) { Status::Error } else { Status::Ok };
    Ok(Trace { status, steps, diagnostics, ..Trace::default() })
}
