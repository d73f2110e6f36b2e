//! The places in the source that a twin's checks stand for, and the errors that name them.

use crate::fault::{Fault, raise};
use lowerdeck_api::{Diagnostic, Kind, Position};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// How a program stands to checks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Checks {
    /// None of its ops can go wrong.
    Needless,
    /// It takes a twin to tell.
    Due,
    /// It is a twin.
    Inside(Sites),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sites {
    pub places: Vec<Place>,
    /// Clauses that follow an op's name. `{0}` to `{2}` stand for integers, and `{float}` for the
    /// first of them as the bits of an f64.
    pub messages: Vec<String>,
}

/// An op of the source.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub op: String,
    pub position: Option<Position>,
}

/// A check: its place, and a detail, which is its message or the size of what it reads.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Site(pub u64);

static SITES: OnceLock<Sites> = OnceLock::new();

pub fn install(sites: &Sites) {
    SITES.get_or_init(|| sites.clone());
}

impl Site {
    pub(super) const NOWHERE: Self = Self::new(u32::MAX, 0);

    pub const fn new(place: u32, detail: u32) -> Self {
        Self((detail as u64) << 32 | place as u64)
    }

    pub(super) fn with_detail(self, detail: usize) -> Self {
        Self::new(self.0 as u32, detail as u32)
    }

    pub(super) fn detail(self) -> usize {
        (self.0 >> 32) as usize
    }

    fn place(self) -> Option<&'static Place> {
        SITES.get()?.places.get(self.0 as u32 as usize)
    }

    /// The subject of a sentence.
    pub(super) fn op(self) -> String {
        self.place().map_or("The program".into(), |place| format!("`{}`", place.op))
    }

    /// The op with its line, for a message that stands at another.
    pub(super) fn cite(self) -> String {
        match self.place() {
            Some(Place { op, position: Some(at) }) => format!("`{op}` on line {}", at.line),
            Some(Place { op, .. }) => format!("`{op}`"),
            None => "the program".into(),
        }
    }

    /// The memory that is allocated here. Only a global is allocated nowhere.
    pub(super) fn buffer(self) -> String {
        if self == Self::NOWHERE {
            "a global".into()
        } else {
            format!("the buffer from {}", self.cite())
        }
    }

    pub(super) fn message(self, values: &[i64]) -> String {
        let text = SITES.get().and_then(|sites| sites.messages.get(self.detail()));
        let float = f64::from_bits(values.first().map_or(0, |&bits| bits as u64));
        let text = text.map_or("", String::as_str).replace("{float}", &format!("{float:?}"));
        let fill = |text: String, (index, value): (usize, &i64)| {
            text.replace(&format!("{{{index}}}"), &value.to_string())
        };
        values.iter().enumerate().fold(text, fill)
    }

    /// Ends the run, with an error at this place.
    pub(super) fn stop(self, message: String) -> ! {
        let error = Diagnostic::error(Kind::CheckFailed, message);
        raise(Fault::Caught(match self.place() {
            Some(Place { op, position }) => error.of_op(op).at(*position),
            None => error,
        }))
    }
}
