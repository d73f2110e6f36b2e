//! What is compiled, without how it is run or looked at.

use super::source;
use lowerdeck_api::{ElemType, Kernel, Language, Request, RunRequest};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub source: Arc<str>,
    /// The request, but for its `source` and its `run`.
    pub options: Request,
}

impl Program {
    pub fn of_kernel(kernel: &Kernel) -> Self {
        let mut types = kernel.types.iter().map(|pair| pair.elem_type);
        let takes_default = types.clone().any(|elem| elem == ElemType::F32);
        let elem_type = types.next().filter(|_| !takes_default);
        let options = Request { elem_type, ..Request::default() };
        Self { source: kernel.source.as_str().into(), options }
    }

    /// With the text that the request had, or that its kernel had then.
    pub fn of_request(request: &Request, source: Arc<str>) -> Self {
        let options = Request { source: None, kernel: None, run: None, ..request.clone() };
        Self { source, options }
    }

    pub fn is_template(&self) -> bool {
        self.options.language == Language::Mlir && source::is_template(&self.source)
    }

    /// Some of what runs is the person's own choice, and so may change the answer.
    pub fn has_own_passes(&self) -> bool {
        let is_ours = |it: &str| {
            ["", "auto", "plain"].iter().any(|word| it.trim().eq_ignore_ascii_case(word))
        };
        self.options.given_rewrites().is_some()
            || !self.options.pipeline.as_deref().is_none_or(is_ours)
    }

    pub fn elem_type(&self) -> ElemType {
        self.options.elem_type.unwrap_or(ElemType::F32)
    }

    /// It is specialized to the inputs of `run`, if that is given.
    pub fn request(&self, run: Option<RunRequest>) -> Request {
        let is_template = self.is_template();
        Request {
            source: Some(self.source.to_string()),
            elem_type: is_template.then(|| self.elem_type()),
            output_type: self.options.output_type.filter(|_| is_template),
            specialize: run.is_some(),
            run: run.map(|run| RunRequest { repeat: None, ..run }),
            ..self.options.clone()
        }
    }
}
