//! Tells a learner where an answer's run is not the solution's.

use lowerdeck_api::agreement::{Agreement, Spot, Subject, Tally};

/// A clause on the first thing that is wrong. The solution has `results` results.
pub fn to(agreement: &Agreement, results: usize) -> Option<String> {
    let finding = agreement.findings.iter().find(|finding| !finding.verdict.agrees())?;
    let name = match (finding.subject, finding.index.map(|index| index + 1)) {
        (Subject::Call, _) => "the entry".into(),
        (Subject::Input, None) => "the number of inputs".into(),
        (Subject::Input, Some(number)) => format!("its input {number}"),
        (Subject::Output, None) => "the number of results".into(),
        (Subject::Output, Some(_)) if results == 1 => "the result".into(),
        (Subject::Output, Some(number)) => format!("result {number}"),
        (Subject::Argument, number) => format!("input {} after the call", number.unwrap_or(1)),
        (Subject::Stdout | Subject::Stderr, _) => "what it prints".to_owned(),
    };
    Some(match (&finding.tally, &finding.unlike) {
        (Some(Tally { first: Some(Spot { index, values, .. }), differing, .. }), _) => {
            let place = match (finding.subject, &index[..]) {
                (_, []) => String::new(),
                (Subject::Stdout | Subject::Stderr, [line, ..]) => {
                    format!("a number in line {line} of ")
                }
                _ => format!("element {index:?} of "),
            };
            let others = match differing - 1 {
                0 => String::new(),
                1 => "; one more is wrong".into(),
                more => format!("; {more} more are wrong"),
            };
            format!("{place}{name} is {}, and should be {}{others}", values[1], values[0])
        }
        (_, Some([wanted, found])) => format!("{name} is {found}, and should be {wanted}"),
        _ => format!("{name} is not the solution's"),
    })
}
