//! How the program is run.

use crate::{inputs, units::joined};
use lowerdeck_api::{Function, RunRequest};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    pub entry: Option<String>,
    /// As typed, by the parameter's index. The others take [`inputs::suggestion`].
    pub inputs: BTreeMap<usize, String>,
    pub repeat: Option<u32>,
    pub threads: Option<u32>,
    /// It takes a GPU's kernels to the CPU.
    pub simulate: bool,
    pub skips_checks: bool,
}

impl Call {
    /// Enough calls for a steady median. The server stops early if they are slow.
    pub const DEFAULT_REPEAT: u32 = 100;

    pub fn input_text(&self, entry: &Function, index: usize) -> String {
        self.inputs.get(&index).cloned().unwrap_or_else(|| inputs::suggestion(entry, index))
    }

    /// As `2x3,3`, once every input is sound.
    pub fn shapes(&self, entry: &Function) -> Option<String> {
        let inputs = self.request(Some(entry)).ok()?.inputs;
        let shapes = inputs.iter().map(|it| joined(&it.given_shape().unwrap_or_default(), "x"));
        Some(shapes.collect::<Vec<_>>().join(","))
    }

    pub fn request(&self, entry: Option<&Function>) -> Result<RunRequest, String> {
        let inputs = entry.into_iter().flat_map(|entry| {
            entry.inputs.iter().enumerate().map(|(index, parameter)| {
                inputs::parse(&self.input_text(entry, index), parameter)
                    .map_err(|cause| format!("Input {}: {cause}", index + 1))
            })
        });
        Ok(RunRequest {
            entry: entry.map(|entry| entry.name.clone()),
            inputs: inputs.collect::<Result<_, _>>()?,
            // A simulation is not timed, so one call will do.
            repeat: self.repeat.or(Some(Self::DEFAULT_REPEAT)).filter(|_| !self.simulate),
            simulate: self.simulate,
            threads: self.threads,
            checks: self.skips_checks.then_some(false),
            ..RunRequest::default()
        })
    }
}
