//! One of the two things that are compared.

use lowerdeck_api::{Function, Input, Request, Run, Trace};

#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// As it stands in a sentence: `A`, `the link`.
    pub name: &'a str,
    pub request: &'a Request,
    pub trace: &'a Trace,
    pub run: &'a Run,
}

impl<'a> Side<'a> {
    /// `None` if it did not run.
    pub fn new(name: &'a str, request: &'a Request, trace: &'a Trace) -> Option<Self> {
        Some(Self { name, request, trace, run: trace.run.as_ref()? })
    }

    pub(crate) fn function(self, name: &str) -> Option<&'a Function> {
        self.trace.functions.iter().find(|function| function.name == name)
    }

    pub(crate) fn entry(self) -> Option<&'a Function> {
        let named = self.request.run.as_ref().and_then(|run| run.entry.as_deref());
        self.function(named.or(self.trace.entry.as_deref())?.trim_start_matches('@'))
    }

    pub(crate) fn inputs(self) -> &'a [Input] {
        self.request.run.as_ref().map_or(&[], |run| &run.inputs)
    }
}
