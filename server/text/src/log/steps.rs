//! Sends a log's steps, within the limits of a trace.

use super::{
    dumps::{Dump, State},
    header::{Header, When},
    line::count_dialects,
};
use lowerdeck_api::{Diagnostic, Kind, Limit, Position, Severity, Step, StepKind};

/// Both are a little under a trace's limits, which would end the job with an error.
const MAX_STEPS: usize = 19_990;
const MAX_BYTES: usize = 500 << 20;
const MAX_WARNINGS: usize = 100;

/// What a log is read as, in order.
pub enum Item {
    /// Of the step that follows: the class of its pass, and whether that failed.
    Pass {
        class: String,
        has_failed: bool,
    },
    Step(Box<Step>),
    Diagnostic(Diagnostic),
}

pub struct Steps<'a> {
    sink: &'a mut dyn FnMut(Item),
    /// The pass that the last dump came before, with the dump's line. The next shows what it did.
    awaited: Option<(Header, usize)>,
    has_after_dumps: bool,
    previous: Step,
    sent: usize,
    bytes: usize,
    warnings: usize,
    /// The line of the first dump that did not fit, and how many did not.
    left_out: Option<(usize, usize)>,
}

impl<'a> Steps<'a> {
    pub fn new(log: &str, sink: &'a mut dyn FnMut(Item)) -> Self {
        let (awaited, has_after_dumps, previous, sent, warnings, left_out) = Default::default();
        Self {
            sink,
            awaited,
            has_after_dumps,
            previous,
            sent,
            bytes: log.len(),
            warnings,
            left_out,
        }
    }

    /// One step for the dumps of a pass. Without a text, it has that of the step before.
    pub fn send(&mut self, dumps: &[Dump], text: Option<&str>) {
        let Some(first @ Dump { header, .. }) = dumps.first() else { return };
        let text = text.filter(|&text| self.previous.text.as_deref() != Some(text));
        let (ran, is_before) = (self.awaited.take(), header.when == When::Before);
        self.awaited = is_before.then(|| (header.clone(), first.line));
        self.has_after_dumps |= !is_before;
        let ran = ran.filter(|_| is_before).map(|(ran, _)| Header { when: When::After, ..ran });
        if text.is_none() && is_before && ran.is_none() {
            return;
        }
        let header = ran.as_ref().unwrap_or(header);
        self.bytes += text.map_or(0, str::len);
        if self.sent == MAX_STEPS || self.bytes > MAX_BYTES {
            self.left_out.get_or_insert((first.line, 0)).1 += dumps.len();
            return;
        }
        if let Some(text) = text {
            self.previous = measure(text, first.state == State::LlvmIr);
        }
        let (name, summary, changed) = (header.step_name(), header.summary(), text.is_some());
        let text = self.previous.text.clone().filter(|_| changed);
        let has_failed = dumps.iter().any(|it| it.header.when == When::Failed);
        (self.sink)(Item::Pass { class: header.class.clone(), has_failed });
        (self.sink)(Item::Step(Box::new(Step {
            name,
            summary,
            changed,
            text,
            ..self.previous.clone()
        })));
        self.sent += 1;
        dumps.iter().for_each(|dump| self.report_trouble(dump));
    }

    fn report_trouble(&mut self, dump: &Dump) {
        let pass = &dump.header.pass;
        if dump.header.when == When::Failed {
            let cause = dump.error.as_ref().map_or(".".into(), |error| format!(": {error}"));
            self.warn(
                Kind::PassFailed,
                format!("The log says that `{pass}` failed{cause}"),
                dump.line,
            );
        }
        if matches!(dump.state, State::Open(_) | State::InResources) {
            self.warn(
                Kind::Syntax,
                format!("The log's dump for `{pass}` is cut short."),
                dump.line,
            );
        }
    }

    /// About the step that was sent last.
    pub fn warn(&mut self, kind: Kind, message: String, line: usize) {
        self.warnings += 1;
        if self.warnings <= MAX_WARNINGS {
            let warning = Diagnostic::warning(kind, message).at(Some(Position { line, column: 1 }));
            (self.sink)(Item::Diagnostic(Diagnostic { step: Some(self.sent), ..warning }));
        }
    }

    pub fn finish(mut self) {
        if let Some((last, line)) = self.awaited.take().filter(|_| !self.has_after_dumps) {
            let message =
                format!("The log ends before `{}`, so it lacks what that pass did.", last.pass);
            let note = Diagnostic::note(message).at(Some(Position { line, column: 1 }));
            (self.sink)(Item::Diagnostic(Diagnostic { step: Some(self.sent), ..note }));
        }
        if let Some((line, count)) = self.left_out {
            let message = format!(
                "A trace holds 20,000 steps and 512 MiB of text, so the {count} dumps from this \
                 line on are left out. Cut the log here, or make it with \
                 `--mlir-print-ir-after-change`."
            );
            let over =
                Diagnostic::over(Limit::Trace, message).at(Some(Position { line, column: 1 }));
            let (severity, step) = (Severity::Warning, Some(self.sent));
            (self.sink)(Item::Diagnostic(Diagnostic { severity, step, ..over }));
        } else if self.sent == 0 {
            (self.sink)(Item::Diagnostic(Diagnostic::error(
                Kind::WrongLanguage,
                "This log has no dumps: no line such as `// -----// IR Dump After CSE (cse) \
                 //----- //` with IR under it. Run the compiler with `--mlir-print-ir-after-all` \
                 and keep its standard error (`2> log.txt`). For plain MLIR, set `language` to \
                 `mlir`.",
            )));
        }
    }
}

fn measure(text: &str, is_llvm_ir: bool) -> Step {
    let step = Step { lines: text.lines().count(), text: Some(text.into()), ..Step::default() };
    if is_llvm_ir {
        let ops = text.lines().filter(|line| line.starts_with("  ")).count();
        return Step { kind: StepKind::LlvmIr, ops, ..step };
    }
    counted(Step { kind: StepKind::Mlir, ..step }, text)
}

/// A step with the ops of a text counted, a line at a time.
pub fn counted(step: Step, text: &str) -> Step {
    let dialects = count_dialects(text);
    Step { ops: dialects.values().sum(), dialects, ..step }
}
