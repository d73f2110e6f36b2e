//! Whether two runs gave the same: every element, and the printed text. `docs/reference/comparing.md` has
//! the rules.

mod bounds;
mod inputs;
mod printed;
mod tally;
mod tensors;
mod words;

use crate::side::Side;
use itertools::Itertools;
use lowerdeck_api::{
    Tensor,
    agreement::{Agreement, Finding, Subject, Tolerance, Verdict},
};
use words::Topic;

/// Sees what the two have at hand. A is the reference.
pub fn of(sides: [Side<'_>; 2], tolerance: Tolerance) -> Agreement {
    let names = sides.map(|side| side.name);
    let topic = |subject, index| Topic { subject, index, names };
    let mut findings = inputs::compare(sides);
    if !findings.is_empty() {
        return conclude(findings, tolerance);
    }
    match sides.map(|side| side.run.calls > 0) {
        [true, true] => findings.extend(results(sides, tolerance)),
        [false, false] => {}
        returned => {
            let ends = returned.map(|it| if it { "a result" } else { "an error" }.to_owned());
            findings.push(topic(Subject::Call, None).unlike("The call ends with", ends));
        }
    }
    let stdout = (Subject::Stdout, sides.map(|side| &*side.run.stdout));
    let stderr = (Subject::Stderr, sides.map(|side| &*side.run.stderr));
    for (subject, texts) in [stdout, stderr] {
        findings.extend(printed::compare(topic(subject, None), texts, tolerance));
    }
    if findings.is_empty() && sides.iter().all(|side| side.run.tensors().next().is_none()) {
        let summary = match [stdout.1[0], stderr.1[0]] {
            _ if sides[0].run.calls == 0 => "Both stop at an error, and print the same until then.",
            ["", ""] => "Neither returns, writes or prints anything.",
            _ => "They print the same, and neither returns anything.",
        };
        return Agreement { verdict: Verdict::Same, summary: summary.into(), findings };
    }
    // Two functions that agree have shown something. Two that do not were never bound to.
    if findings.iter().any(|finding| finding.verdict == Verdict::Different) {
        findings.splice(0..0, inputs::other_entry(sides));
    }
    conclude(findings, tolerance)
}

/// Holds outputs against the tensors that are expected, each with a name such as its file's.
/// Those may be of other types, since NumPy has no bf16 and makes doubles unasked.
pub fn with_expected(
    expected: &[(String, Tensor)],
    outputs: &[Tensor],
    tolerance: Tolerance,
) -> Agreement {
    let mut findings = Vec::new();
    if expected.len() != outputs.len() {
        let names = ["what is expected", "this run"];
        let counts = [expected.len(), outputs.len()].map(|count| count.to_string());
        let topic = Topic { subject: Subject::Output, index: None, names };
        findings.push(topic.unlike("The number of outputs is", counts));
    }
    for (index, ((name, wanted), output)) in expected.iter().zip(outputs).enumerate() {
        let names = [name.as_str(), "this run"];
        let topic = Topic { subject: Subject::Output, index: Some(index), names };
        findings.extend(tensors::compare_values(topic, [wanted, output], tolerance));
    }
    conclude(findings, tolerance)
}

fn results(sides: [Side<'_>; 2], tolerance: Tolerance) -> Vec<Finding> {
    let topic = |subject, index| Topic { subject, index, names: sides.map(|side| side.name) };
    let [a, b] = sides.map(|side| &side.run.outputs);
    let mut findings = Vec::new();
    if a.len() != b.len() {
        let counts = [a, b].map(|outputs| outputs.len().to_string());
        findings.push(topic(Subject::Output, None).unlike("The number of outputs is", counts));
    }
    for (index, pair) in a.iter().zip(b).enumerate() {
        let topic = topic(Subject::Output, Some(index));
        findings.extend(tensors::compare(topic, pair.into(), tolerance));
    }
    let changed = sides.iter().flat_map(|side| &side.run.written);
    for argument in changed.sorted_by_key(|it| it.index).dedup_by(|x, y| x.index == y.index) {
        let (index, changed) = (argument.index, &argument.tensor);
        // A run lists only the arguments that it changed. The others are still as they went in.
        let left = sides.map(|side| match side.run.written.iter().find(|it| it.index == index) {
            Some(written) => Some(written.tensor.clone()),
            None => inputs::as_tensor(side, index, changed.elements().len()),
        });
        let topic = topic(Subject::Argument, Some(index));
        findings.extend(match &left {
            [Some(a), Some(b)] => tensors::compare(topic, [a, b], tolerance),
            _ => {
                let states = left.map(|it| it.map_or("as it was", |_| "changed").to_owned());
                Some(topic.unlike(&format!("{topic} is"), states))
            }
        });
    }
    findings
}

fn conclude(findings: Vec<Finding>, tolerance: Tolerance) -> Agreement {
    let verdict = findings.iter().map(|finding| finding.verdict).max().unwrap_or(Verdict::Same);
    let summary = match verdict {
        Verdict::Same => "The outputs are the same.",
        Verdict::Close if tolerance == Tolerance::default() => {
            "The outputs agree but for rounding."
        }
        Verdict::Close => "The outputs agree within the tolerance.",
        Verdict::Unknown => "The outputs could be compared only in part.",
        Verdict::Different => "The outputs differ.",
        Verdict::OtherInputs if findings[0].subject == Subject::Call => {
            "The entries were not the same."
        }
        Verdict::OtherInputs => "The inputs were not the same.",
    };
    Agreement { verdict, summary: summary.into(), findings }
}
