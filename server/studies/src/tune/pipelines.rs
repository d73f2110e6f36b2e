//! The pipeline that gives a trace's script other sizes.

use crate::obstacle::Obstacle;
use itertools::{Itertools, izip};
use lowerdeck_api::{Request, Rewrites, Trace, script::ScriptSize};
use lowerdeck_text::pipeline::Reading;

const SETTER: &str = "set-script-sizes";

pub struct Pipelines {
    pub sizes: Vec<ScriptSize>,
    before: Vec<String>,
    /// The pass that takes the sizes, and those that it is given already.
    setter: &'static str,
    is_set: bool,
    after: Vec<String>,
}

impl Pipelines {
    /// For the first script that has any sizes.
    pub fn of(request: &Request, trace: &Trace) -> Result<Self, Obstacle> {
        let step = trace.steps.iter().find(|it| !it.sizes.is_empty()).ok_or(Obstacle::NoScript)?;
        let at = step.pass_index.unwrap_or_default().min(trace.passes.len());
        let reading = Reading::of(request, |_| false).map_err(|_| Obstacle::NoScript)?;
        // What `auto` chose after the script may not suit other sizes.
        let end = reading
            .rest
            .map_or(trace.passes.len(), |_| reading.entries.len().min(trace.passes.len()));
        let is_own = step.name == Rewrites::PASS;
        let mut after =
            trace.passes.get(at + usize::from(is_own)..end).unwrap_or_default().to_vec();
        after.extend(reading.rest.map(|mode| mode.to_string()));
        let mut before = trace.passes[..at].to_vec();
        let was_set = !is_own && before.pop_if(|it| it.starts_with(SETTER)).is_some();
        let is_set = was_set || (is_own && trace.passes[at].contains('{'));
        let setter = if is_own { Rewrites::PASS } else { SETTER };
        Ok(Self { sizes: step.sizes.clone(), before, setter, is_set, after })
    }

    pub fn with(&self, values: &[i64]) -> String {
        // What was set before need not be what the script says.
        let named =
            izip!(&self.sizes, values).filter(|(size, value)| self.is_set || size.value != **value);
        let setter = match named.map(|(size, value)| format!("{}:{value}", size.name)).join(",") {
            sizes if !sizes.is_empty() => Some(format!("{}{{sizes={sizes}}}", self.setter)),
            _ => (self.setter == Rewrites::PASS).then(|| self.setter.into()),
        };
        self.before.iter().chain(&setter).chain(&self.after).join(",")
    }
}
