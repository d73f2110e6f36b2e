//! What one of our passes is: its name, its options and its work.

use crate::{Location, Op};
use lowerdeck_api::Diagnostic;
use lowerdeck_text::{pipeline::bad_pipeline, words};
use std::{collections::HashMap, ops::RangeInclusive};

/// A pass on a whole module.
pub struct Pass {
    pub name: &'static str,
    /// What the page shows beside the step.
    pub summary: &'static str,
    /// Each option's name, default and meaning.
    pub options: &'static [(&'static str, &'static str, &'static str)],
    pub run: fn(Op, &Options) -> Result<(), Failure>,
}

/// Why a pass cannot do its work.
pub struct Failure {
    pub location: Location,
    pub message: String,
}

impl Failure {
    pub fn at(op: Op, message: impl Into<String>) -> Self {
        Self { location: op.location(), message: message.into() }
    }
}

pub struct Options(HashMap<&'static str, String>);

impl Options {
    /// Reads `name=value name=value`.
    pub fn parse(pass: &Pass, text: &str) -> Result<Self, Diagnostic> {
        let defaults = pass.options.iter().map(|&(name, default, _)| (name, default.to_owned()));
        let mut values: HashMap<_, _> = defaults.collect();
        for option in text.split_whitespace() {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            *values.get_mut(name).ok_or_else(|| {
                let known = pass.options.iter().map(|(name, ..)| format!("`{name}`"));
                let known =
                    if pass.options.is_empty() { "none".into() } else { words::list(known, "and") };
                let message = format!("`{}` has no option `{name}`. It has {known}.", pass.name);
                bad_pipeline(message).of_pass(pass.name)
            })? = value.to_owned();
        }
        Ok(Self(values))
    }

    pub fn text(&self, name: &str) -> &str {
        &self.0[name]
    }

    /// As in MLIR's passes, the name alone stands for `true`.
    pub fn flag(&self, name: &str, module: Op) -> Result<bool, Failure> {
        match self.text(name) {
            "" | "true" => Ok(true),
            "false" => Ok(false),
            _ => Err(Failure::at(module, format!("`{name}` is `true` or `false`."))),
        }
    }

    pub fn number(
        &self,
        name: &str,
        range: RangeInclusive<u64>,
        module: Op,
    ) -> Result<u64, Failure> {
        let number = self.text(name).parse().ok().filter(|number| range.contains(number));
        let (low, high) = range.into_inner();
        number.ok_or_else(|| {
            Failure::at(module, format!("`{name}` is a number from {low} to {high}."))
        })
    }
}
