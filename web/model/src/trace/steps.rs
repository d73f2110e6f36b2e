//! Names a step so that the choice outlives an edit: `cse`, and `cse.2` for the second of them.

use lowerdeck_api::{Language, Step, StepIndex, StepKind};
use lowerdeck_listing::Syntax;

pub const SOURCE: &str = "source";
/// The last MLIR step.
pub const LAST: &str = "last";
pub const BROADCAST: &str = "tf-broadcast";
pub const IMPORT: &str = "import-graphdef";
pub const UPGRADE: &str = "upgrade-syntax";

pub fn key(steps: &[Step], index: StepIndex) -> String {
    let Some(Step { name, .. }) = steps.get(index) else { return String::new() };
    match steps[..index].iter().filter(|step| step.name == *name).count() {
        0 => name.clone(),
        before => format!("{name}.{}", before + 1),
    }
}

/// The step of that key. The empty one is of the first pass that changes anything. A finished trace
/// without it gives its last MLIR step.
pub fn find(steps: &[Step], key: &str, finished: bool) -> Option<StepIndex> {
    let first_change = || steps.iter().position(|it| it.changed && it.pass_index.is_some());
    if let Some(first) = key.is_empty().then(first_change).flatten() {
        return Some(first);
    }
    let numbered = key.rsplit_once('.').and_then(|(name, n)| Some((name, n.parse().ok()?)));
    // A log's pass may itself have a name that ends in a number.
    let numbered = numbered.filter(|_| steps.iter().all(|step| step.name != key));
    let (name, number): (_, usize) = numbered.unwrap_or((key, 1));
    let named = (0..steps.len()).filter(|&index| steps[index].name == name).take(number);
    match named.enumerate().last() {
        Some((before, index)) if finished || before + 1 == number => Some(index),
        _ if finished || key.is_empty() || key == LAST => {
            steps.iter().rposition(|s| s.kind <= StepKind::Mlir)
        }
        _ => None,
    }
}

/// The step of that key, and no other.
pub fn exactly(steps: &[Step], key: &str) -> Option<StepIndex> {
    find(steps, key, false).filter(|_| !key.is_empty() && key != LAST)
}

/// Two pipelines are compared by where they end, whatever their last passes are called.
pub fn counterpart(ours: &[Step], index: StepIndex, theirs: &[Step]) -> Option<StepIndex> {
    let last = |steps: &[Step]| steps.iter().rposition(|step| step.kind == ours[index].kind);
    let namesake = exactly(theirs, &key(ours, index));
    namesake.filter(|_| last(ours) != Some(index)).or_else(|| last(theirs))
}

/// Of a step of a trace whose source is in that language.
pub fn syntax_in(language: Language, step: &Step) -> Syntax {
    let is_proto = language == Language::Graphdef && step.kind == StepKind::Source;
    if is_proto { Syntax::TextProto } else { syntax(step) }
}

pub fn syntax(step: &Step) -> Syntax {
    match step.kind {
        StepKind::Source | StepKind::Mlir => Syntax::Mlir,
        StepKind::Cpp => Syntax::Cpp,
        StepKind::LlvmIr => Syntax::LlvmIr,
        StepKind::Asm => Syntax::Assembly,
        StepKind::Ptx => Syntax::Ptx,
    }
}
