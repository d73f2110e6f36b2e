//! The run that is studied, and the way to make more like it.

use crate::{client, playground::model::Outcome};
use lowerdeck_api::{Function, Input, Request, Run, RunRequest, Trace};

/// A run of a template that gave outputs.
#[derive(PartialEq)]
pub struct Subject {
    pub request: Request,
    pub run: Run,
    pub entry: Function,
    /// The entry's place among the functions, unless it is the default. Its name may vary by type.
    pub entry_place: Option<usize>,
}

impl Subject {
    pub fn of(outcome: &Outcome) -> Option<Self> {
        let request = outcome.request.as_ref().ok().filter(|it| it.elem_type.is_some())?;
        let run = outcome.run.as_ref().filter(|run| !run.outputs.is_empty())?;
        let name = request.run.as_ref()?.entry.as_ref()?;
        let place = outcome.functions.iter().position(|function| function.name == *name)?;
        Some(Self {
            request: request.clone(),
            run: run.clone(),
            entry: outcome.functions[place].clone(),
            entry_place: (outcome.default_entry.as_ref() != Some(name)).then_some(place),
        })
    }

    pub fn source(&self) -> &str {
        self.request.source.as_deref().unwrap_or_default()
    }

    pub fn call(&self) -> RunRequest {
        self.request.run.clone().unwrap_or_default()
    }

    pub fn input_shapes(&self) -> Vec<Vec<u64>> {
        shapes(&self.entry, &self.call().inputs)
    }
}

pub fn shapes(entry: &Function, inputs: &[Input]) -> Vec<Vec<u64>> {
    let pairs = inputs.iter().zip(&entry.inputs);
    let shapes = pairs.map(|(input, parameter)| {
        input.given_shape().or_else(|| parameter.value.as_ref()?.static_shape())
    });
    shapes.map(Option::unwrap_or_default).collect()
}

/// The trace, or its first error.
pub async fn compile(request: &Request) -> Result<Trace, String> {
    let trace = client::compile(request).await.map_err(|error| error.to_string())?;
    match trace.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        Some(error) => Err(error.message.clone()),
        None => Ok(trace),
    }
}

pub async fn run(request: &Request) -> Result<Run, String> {
    let run = compile(request).await?.run.filter(|run| !run.outputs.is_empty());
    run.ok_or_else(|| "The run gave no output.".into())
}
