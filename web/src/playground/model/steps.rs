//! Names a step so that the choice outlives an edit: `cse`, and `cse.2` for the second of them.

use lowerdeck_api::{Step, StepIndex, StepKind};

pub fn key(steps: &[Step], index: StepIndex) -> String {
    let Some(Step { name, .. }) = steps.get(index) else { return String::new() };
    match steps[..index].iter().filter(|step| step.name == *name).count() {
        0 => name.clone(),
        before => format!("{name}.{}", before + 1),
    }
}

/// The step of that key. A finished trace without it gives its last MLIR step.
pub fn find(steps: &[Step], key: &str, finished: bool) -> Option<StepIndex> {
    let numbered = key.rsplit_once('.').and_then(|(name, n)| Some((name, n.parse().ok()?)));
    let (name, number): (_, usize) = numbered.unwrap_or((key, 1));
    let named = (0..steps.len()).filter(|&index| steps[index].name == name).take(number);
    match named.enumerate().last() {
        Some((before, index)) if finished || before + 1 == number => Some(index),
        _ if finished || key.is_empty() => steps.iter().rposition(|s| s.kind <= StepKind::Mlir),
        _ => None,
    }
}

/// The steps that have a row. The source and its parse always do.
pub fn listed(steps: &[Step], selected: Option<StepIndex>, unchanged: bool) -> Vec<StepIndex> {
    let is_listed = |&at: &usize| unchanged || at < 2 || steps[at].changed || selected == Some(at);
    (0..steps.len()).filter(is_listed).collect()
}

/// Whether a step and the one before it are in one language.
pub fn has_diff(steps: &[Step], index: StepIndex) -> bool {
    let language = |at: usize| steps[at].kind.max(StepKind::Mlir);
    (1..steps.len()).contains(&index) && language(index) == language(index - 1)
}
