//! A log of `--mlir-print-ir-after-all`, read as a trace.
//!
//! MLIR never sees the text, so the log may come from any compiler and hold any dialect.

mod dumps;
mod header;
mod line;
mod module;
mod steps;

pub use steps::{Item, counted};

use dumps::{Dump, State};
use header::When;
use lowerdeck_api::{Diagnostic, Fix, Kind, Language, Position};
use module::{Module, Stage};
use std::collections::HashMap;
use steps::Steps;

/// Each nested pass costs a copy of the whole module. Past this, its step is its dumps alone.
const MAX_SPLICED_BYTES: usize = 192 << 20;

/// Sends a step for each pass in a log.
pub fn read(log: &str, sink: &mut dyn FnMut(Item)) {
    let mut reader = Reader { steps: Steps::new(log, sink), nest: Nest::default(), spliced: 0 };
    dumps::dumps(&dumps::plain(log)).for_each(|dump| reader.take(dump));
    reader.leave_nest();
    reader.steps.finish();
}

/// The error for a log that came as MLIR. Headers are comments, so a log may even parse; but one
/// dump, or a few functions, copied out with their headers are a program.
pub fn mistaken_for_mlir(text: &str, parses: bool) -> Option<Diagnostic> {
    let plain = crate::has(text, "IR Dump ").then(|| dumps::plain(text))?;
    let is_module = |dump: &Dump| {
        dump.text.lines().find_map(line::OpLine::read).is_some_and(|op| op.name == "module")
    };
    let second = dumps::dumps(&plain).filter(|dump| !parses || is_module(dump)).nth(1)?;
    let message = "This is a log of IR dumps, not one program: another dump begins here. Set \
                   `language` to `log` to see it as a trace.";
    let fix =
        Fix { label: "Open as a log".into(), language: Some(Language::Log), ..Fix::default() };
    Some(
        Diagnostic::error(Kind::WrongLanguage, message)
            .at(Some(Position { line: second.line, column: 1 }))
            .with_fix(fix),
    )
}

struct Reader<'a> {
    steps: Steps<'a>,
    nest: Nest,
    spliced: usize,
}

/// The last whole module, and the nested passes that have run on its parts since.
#[derive(Default)]
struct Nest {
    whole: String,
    /// Made from `whole` once it is needed.
    module: Option<Module>,
    /// Stage 1 and later.
    passes: Vec<NestedPass>,
    stages_of: HashMap<(String, When), Vec<Stage>>,
}

#[derive(Default)]
struct NestedPass {
    dumps: Vec<Dump>,
    changes: bool,
}

impl Reader<'_> {
    fn take(&mut self, dump: Dump) {
        let stands_alone =
            dump.header.is_module_scope || matches!(dump.state, State::Open(_) | State::LlvmIr);
        let Nest { whole, module, passes, stages_of } = &mut self.nest;
        if !stands_alone && may_be_part(&dump.text, whole, module.is_some()) {
            let module = module.get_or_insert_with(|| Module::new(whole));
            if let Some(place) = module.place_of(&dump.text) {
                // The dump joins the first run of its pass that this op has yet to go through.
                let stages = stages_of.entry((dump.header.pass.clone(), dump.header.when));
                let (stages, latest) = (stages.or_default(), module.latest_stage(place));
                let next = stages.partition_point(|&stage| stage <= latest);
                if next == stages.len() {
                    passes.push(NestedPass::default());
                    stages.push(passes.len());
                }
                let pass = &mut passes[stages[next] - 1];
                pass.changes |= module.update(place, stages[next], &dump.text);
                return pass.dumps.push(dump);
            }
        }
        self.leave_nest();
        self.steps.send(std::slice::from_ref(&dump), Some(&dump.text));
        self.nest.whole = if dump.state == State::LlvmIr { String::new() } else { dump.text };
    }

    fn leave_nest(&mut self) {
        let Nest { module: Some(module), passes, .. } = std::mem::take(&mut self.nest) else {
            return;
        };
        for (NestedPass { dumps, changes }, stage) in passes.into_iter().zip(1..) {
            let splices = self.spliced <= MAX_SPLICED_BYTES;
            let text = changes.then(|| match splices {
                true => module.text_at(stage),
                false => dumps.iter().map(|dump| &*dump.text).collect(),
            });
            self.steps.send(&dumps, text.as_deref());
            self.spliced += text.map_or(0, |text| text.len());
            if splices && self.spliced > MAX_SPLICED_BYTES {
                let message = "To keep the trace small, a nested pass after this one shows only \
                               the ops that it ran on, and not the module around them.";
                self.steps.warn(Kind::Remark, message.into(), dumps[0].line);
            }
        }
    }
}

/// Spares the work of placing a dump in the usual case, where one whole module follows another.
fn may_be_part(dump: &str, whole: &str, follows_part: bool) -> bool {
    let nested = ["  module ", "  builtin.module", "  \"builtin.module\""];
    dump.lines().next().and_then(line::OpLine::read).is_some_and(|op| {
        op.name != "module" || follows_part || nested.iter().any(|start| whole.contains(start))
    })
}
