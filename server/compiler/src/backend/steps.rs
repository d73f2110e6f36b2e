//! The steps after MLIR, as they are timed, counted and sent.

use crate::report::{Reporter, timed_step};
use cpu_time::ThreadTime;
use lowerdeck_api::{Kind, Step, StepKind};
use lowerdeck_llvm::LlvmModule;

/// Instructions are indented; directives begin with a dot. In PTX, one may begin with its
/// predicate.
pub fn instruction(line: &str) -> Option<&str> {
    let begins = |c: char| c.is_ascii_alphabetic() || c == '@';
    line.strip_prefix('\t').filter(|line| line.starts_with(begins))
}

/// A step whose clock is running.
pub struct Timed<'a> {
    name: &'a str,
    summary: &'a str,
    start: ThreadTime,
}

impl<'a> Timed<'a> {
    pub fn start(name: &'a str, summary: &'a str, reporter: &mut Reporter<'_>) -> Self {
        reporter.begin(name);
        Self { name, summary, start: ThreadTime::now() }
    }

    fn stop(self, kind: StepKind) -> Step {
        timed_step(self.name, self.summary, kind, self.start.elapsed())
    }

    pub fn finish_with_code(self, kind: StepKind, text: String, reporter: &mut Reporter<'_>) {
        let ops = text.lines().filter_map(instruction).count();
        reporter.step(Step { ops, ..self.stop(kind) }, text);
    }

    pub fn finish_with_ir(
        self,
        module: &LlvmModule<'_>,
        text: String,
        reporter: &mut Reporter<'_>,
    ) {
        let step = self.stop(StepKind::LlvmIr);
        reporter.forward_mlir(Kind::Codegen);
        reporter.step(Step { ops: module.instructions().count(), ..step }, text);
    }
}
