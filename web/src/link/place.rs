//! What an address names in a link. `docs/sharing.md` lists the parameters.

use super::PATH;
use crate::site::Address;
use leptos::prelude::*;
use lowerdeck_api::StepIndex;
use std::{fmt, str::FromStr};

/// Of the step's own text, also in a diff. They count from 1, and `last` is one of them.
#[derive(Clone, Copy, PartialEq)]
pub struct Lines {
    pub first: usize,
    pub last: usize,
}

impl Lines {
    pub fn between(one: usize, other: usize) -> Self {
        Self { first: one.min(other), last: one.max(other) }
    }

    /// Those that a text of `count` lines has.
    pub fn within(self, count: usize) -> Option<Self> {
        (self.first <= count).then_some(Self { last: self.last.min(count), ..self })
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first == self.last {
            true => write!(f, "{}", self.first),
            false => write!(f, "{}-{}", self.first, self.last),
        }
    }
}

impl FromStr for Lines {
    type Err = ();

    /// Also as other tools write them: `L4-L9`, `4..9`, `4–9`.
    fn from_str(text: &str) -> Result<Self, ()> {
        let words = text.split(|c| " -–.:,Ll".contains(c)).filter(|word| !word.is_empty());
        let numbers = words.map(|word| word.parse().ok().filter(|&number| number > 0));
        match numbers.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[line]) => Ok(Self::between(line, line)),
            Some(&[one, other]) => Ok(Self::between(one, other)),
            _ => Err(()),
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub enum View {
    #[default]
    Ir,
    /// Against this step, or else the one before.
    Diff(Option<StepIndex>),
    /// Against the link of this id. It is empty until the reader has named one.
    Comparison(String),
}

#[derive(Clone, Default, PartialEq)]
pub struct Place {
    pub id: String,
    pub step: Option<StepIndex>,
    pub lines: Option<Lines>,
    pub view: View,
    pub side_by_side: bool,
    pub unwrapped: bool,
}

impl Place {
    pub fn current() -> Self {
        let address = Address::current();
        let against = address.get("against");
        Self {
            id: address.name.clone(),
            step: address.get("step").parse().ok(),
            lines: address.get("lines").parse().ok(),
            view: match &*address.get("view").to_ascii_lowercase() {
                "diff" => View::Diff(against.parse().ok()),
                "comparison" => View::Comparison(against.into()),
                _ => View::Ir,
            },
            side_by_side: address.get("split") == "1",
            unwrapped: address.get("wrap") == "0",
        }
    }

    pub fn address(&self) -> Address {
        self.added_to(Address::new(PATH, &self.id))
    }

    pub fn url(&self) -> String {
        format!("{}{}", document().base_uri().ok().flatten().unwrap_or_default(), self.address())
    }

    /// From `?` on.
    pub fn query(&self) -> String {
        self.added_to(Address::default()).to_string().trim_start_matches("./").into()
    }

    fn added_to(&self, address: Address) -> Address {
        let (view, against) = match &self.view {
            View::Ir => ("", String::new()),
            View::Diff(base) => ("diff", shown(*base)),
            View::Comparison(id) => ("comparison", id.clone()),
        };
        address
            .with("step", &shown(self.step))
            .with("lines", &shown(self.lines))
            .with("view", view)
            .with("against", &against)
            .with("split", if self.side_by_side && self.view != View::Ir { "1" } else { "" })
            .with("wrap", if self.unwrapped { "0" } else { "" })
    }
}

pub fn shown(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
