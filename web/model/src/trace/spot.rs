//! A place in a trace that can be chosen.

use std::{fmt, str::FromStr};

/// A line of a step, or a value on it: `cse:12`, `cse:12:%5`.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub step: String,
    pub line: usize,
    pub value: Option<String>,
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.step, self.line)?;
        self.value.iter().try_for_each(|value| write!(f, ":{value}"))
    }
}

impl FromStr for Spot {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = text.rsplit_once(':').filter(|(_, last)| last.starts_with(['%', '^']));
        let (place, value) = named.map_or((text, None), |(place, name)| (place, Some(name.into())));
        let place =
            place.rsplit_once(':').and_then(|(step, line)| Some((step, line.parse().ok()?)));
        let (step, line) =
            place.filter(|place| place.1 > 0).ok_or("a step and a line, as `cse:12`")?;
        Ok(Self { step: step.into(), line, value })
    }
}
