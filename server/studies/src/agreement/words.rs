//! Findings, and their sentences.

use crate::units::{counted, grouped};
use lowerdeck_api::agreement::{Finding, Subject, Tally, Verdict};
use std::fmt;

/// Of a string that is quoted in a sentence.
const MAX_QUOTED: usize = 200;

/// What is being compared, and what its two sides are called.
#[derive(Clone, Copy)]
pub struct Topic<'a> {
    pub subject: Subject,
    pub index: Option<usize>,
    pub names: [&'a str; 2],
}

impl fmt::Display for Topic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.index.unwrap_or(0) + 1;
        match self.subject {
            Subject::Call => f.write_str("The call"),
            Subject::Input => write!(f, "Input {number}"),
            Subject::Output => write!(f, "Output {number}"),
            Subject::Argument => write!(f, "Input {number} after the call"),
            Subject::Stdout => f.write_str("Printed text"),
            Subject::Stderr => f.write_str("Standard error"),
        }
    }
}

impl Topic<'_> {
    pub fn finding(self, verdict: Verdict, text: String) -> Finding {
        let Self { subject, index, .. } = self;
        Finding { subject, index, verdict, text, unlike: None, tally: None }
    }

    /// `2.0 in A and 3.0 in B`
    pub fn in_each(self, [a, b]: &[String; 2]) -> String {
        format!("{a:.MAX_QUOTED$} in {} and {b:.MAX_QUOTED$} in {}", self.names[0], self.names[1])
    }

    /// `lead` begins the sentence: `Output 1 is`.
    pub fn unlike(self, lead: &str, each: [String; 2]) -> Finding {
        let text = format!("{lead} {}.", self.in_each(&each));
        Finding { unlike: Some(each), ..self.finding(Verdict::Different, text) }
    }

    /// Nothing if all are the same.
    pub fn tallied(self, tally: Tally) -> Option<Finding> {
        let verdict = if tally.differing > 0 { Verdict::Different } else { Verdict::Close };
        let text = format!("{self}: {}", self.counts(&tally)?);
        Some(Finding { tally: Some(tally), ..self.finding(verdict, text) })
    }

    /// `2 of 9 elements differ. The worst is at [1, 2]: 2.0 in A and 3.0 in B.`
    pub fn counts(self, tally: &Tally) -> Option<String> {
        let worst = tally.worst.as_ref()?;
        let values = self.in_each(&worst.values);
        let (noun, place) = match (self.subject, &worst.index[..]) {
            (Subject::Stdout | Subject::Stderr, [line, ..]) => ("number", format!("line {line}")),
            (_, []) => return Some(format!("{values}.")),
            (_, index) => ("element", format!("{index:?}")),
        };
        let (count, state) = match (tally.differing, tally.unequal) {
            (0, 1) => (1, "is off, within the tolerance"),
            (0, unequal) => (unequal, "are off, within the tolerance"),
            (1, _) => (1, "differs"),
            (differing, _) => (differing, "differ"),
        };
        let all = counted(tally.seen, noun);
        let which = if count == 1 { "," } else { ". The worst is" };
        Some(format!("{} of {all} {state}{which} at {place}: {values}.", grouped(count)))
    }
}
