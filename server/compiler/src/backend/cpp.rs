//! EmitC goes on to C, which is shown and not compiled.

use crate::{
    Stop, leftovers,
    report::{Reporter, timed_step},
};
use cpu_time::ThreadTime;
use lowerdeck_api::{Diagnostic, Kind, Step, StepKind};
use lowerdeck_mlir::Op;

const NAME: &str = "translate-to-cpp";

/// The steps so far are sound, so what keeps the module from C is a warning.
pub fn show_cpp(root: Op, reporter: &mut Reporter<'_>) -> Stop {
    reporter.begin(NAME);
    let start = ThreadTime::now();
    if let Some(text) = root.to_cpp() {
        let step = timed_step(NAME, "Print EmitC as C or C++", StepKind::Cpp, start.elapsed());
        let ops = text.lines().filter(|line| line.ends_with(';')).count();
        reporter.step(Step { ops, ..step }, text);
    } else if let Some(raised) = reporter.take_mlir().into_iter().next() {
        let message = format!("The module does not translate to C: {}", raised.message);
        let warning = Diagnostic::warning(Kind::NotLowered, message);
        reporter.report(warning.at(reporter.position_of(raised.location)));
        leftovers::casts_in(root, reporter).into_iter().for_each(|note| reporter.report(note));
    }
    Stop::cannot_run("EmitC's C is only shown: there is nothing to run.")
}
