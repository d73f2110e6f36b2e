//! What an exercise asks of a step's text.

use crate::{markdown, missing::Missing, tour};
use lowerdeck_api::{Step, lesson::Finding};
use regex::Regex;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    say: String,
    step: Option<String>,
    op: Option<String>,
    text: Option<String>,
    min: Option<usize>,
    max: Option<usize>,
}

#[derive(Deserialize)]
#[serde(try_from = "Written")]
pub struct Rule {
    html: String,
    step: String,
    pattern: Regex,
    min: usize,
    max: usize,
}

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("a rule has either `op` or `text`")]
    OpOrText,
    #[error(transparent)]
    Pattern(#[from] regex::Error),
}

/// How a trace breaks a rule.
#[derive(Debug, thiserror::Error)]
enum Breach<'a> {
    #[error(transparent)]
    Missing(#[from] Missing),
    #[error("That is not in the step {step}.")]
    None { step: &'a str },
    #[error("The step {step} has one {only}.")]
    One { step: &'a str, only: &'a str },
    #[error("The step {step} has {count}, such as {first}.")]
    Several { step: &'a str, count: usize, first: &'a str },
}

impl TryFrom<Written> for Rule {
    type Error = Unreadable;

    fn try_from(Written { say, step, op, text, min, max }: Written) -> Result<Self, Unreadable> {
        let pattern = match (op, text) {
            (Some(names), None) => op_pattern(&names),
            (None, Some(text)) => text,
            _ => return Err(Unreadable::OpOrText),
        };
        Ok(Self {
            html: markdown::html(&say),
            step: step.unwrap_or(tour::LAST.into()),
            pattern: Regex::new(&pattern)?,
            min: min.unwrap_or(max.is_none().into()),
            max: max.unwrap_or(usize::MAX),
        })
    }
}

/// MLIR prints an op at the start of a line, after its results, and in quotes in generic form.
/// So a name in an attribute is not taken for an op.
fn op_pattern(names: &str) -> String {
    let names = names.split_whitespace().map(|name| regex::escape(name).replace(r"\*", r"[\w.]*"));
    format!(r#"(?m)^\s*(?:%[^=\n]*= )?"?(?<op>{})(?:[^\w.]|$)"#, itertools::join(names, "|"))
}

impl Rule {
    pub fn check(&self, steps: &[Step]) -> Finding {
        let breach = self.hold(steps).err();
        let (html, passed) = (self.html.clone(), breach.is_none());
        Finding {
            passed,
            html,
            found: breach.map(|it| it.to_string()).unwrap_or_default(),
            timed: false,
        }
    }

    fn hold<'a>(&self, steps: &'a [Step]) -> Result<(), Breach<'a>> {
        let Step { name: step, text, .. } = &steps[tour::find(steps, &self.step)?];
        let matches: Vec<_> =
            self.pattern.captures_iter(text.as_deref().unwrap_or_default()).collect();
        let count = matches.len();
        match matches.first().and_then(|it| it.name("op").or(it.get(0))) {
            _ if (self.min..=self.max).contains(&count) => Ok(()),
            Some(only) if count == 1 => Err(Breach::One { step, only: only.as_str() }),
            Some(first) => Err(Breach::Several { step, count, first: first.as_str() }),
            None => Err(Breach::None { step }),
        }
    }
}
