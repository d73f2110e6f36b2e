//! Sends steps and diagnostics out as they come, each placed in the source as submitted.

use crate::{Event, Stop, rewrites::Rewriter};
use lowerdeck_api::{Diagnostic, Fix, Kind, Position, Step, StepIndex, StepKind};
use lowerdeck_mlir::{AttributeLike, Listener, Location, Op, Origins, Raised, Value, context};
use lowerdeck_text::{
    source::{INPUT_NAME, Source},
    tool::STDIN,
};
use std::{collections::HashMap, rc::Rc, sync::Arc, time::Duration};

/// Past this, a pass that complains of every op is cut short.
const MAX_DIAGNOSTICS: usize = 100;
const MAX_MESSAGE_BYTES: usize = 4000;

pub struct Reporter<'a> {
    pub source: Source,
    sink: &'a mut dyn FnMut(Event),
    rewriter: Option<Rc<Rewriter>>,
    listener: Listener,
    /// Where the ops stand whose locations the source spells out.
    origins: HashMap<usize, usize>,
    /// The step being made.
    step: StepIndex,
    /// The last text that was sent, and its length in lines.
    previous: Option<Arc<str>>,
    lines: usize,
    reported: usize,
    errors: usize,
    /// One cause may raise many errors, and the first has its fix.
    fixes: Vec<Fix>,
}

impl<'a> Reporter<'a> {
    /// Starts after step 0.
    pub fn new(
        source: Source,
        rewriter: Option<Rc<Rewriter>>,
        sink: &'a mut dyn FnMut(Event),
    ) -> Self {
        let (origins, previous) = (HashMap::new(), None);
        Self {
            source,
            sink,
            rewriter,
            listener: Listener::new(MAX_DIAGNOSTICS),
            origins,
            step: 1,
            previous,
            lines: 0,
            reported: 0,
            errors: 0,
            fixes: Vec::new(),
        }
    }

    pub fn send(&mut self, event: Event) {
        (self.sink)(event);
    }

    /// Names the work that follows, so that a crash in it can be blamed.
    pub fn begin(&mut self, name: &str) {
        self.send(Event::Begin(name.to_owned()));
    }

    /// Sends a step. Its text goes along only if it differs from that of the step before.
    pub fn step(&mut self, step: Step, text: String) {
        if self.previous.as_deref() == Some(&text) {
            return self.repeat_step(step);
        }
        (self.lines, self.previous) = (text.lines().count(), Some(text.into()));
        self.send_step(Step { changed: true, text: self.previous.clone(), ..step });
    }

    /// The length of the last step's text.
    pub fn bytes(&self) -> usize {
        self.previous.as_deref().map_or(0, str::len)
    }

    /// Sends a step whose text is that of the step before.
    pub fn repeat_step(&mut self, step: Step) {
        self.send_step(Step { changed: false, ..step });
    }

    fn send_step(&mut self, step: Step) {
        self.send(Event::Step(Box::new(Step { lines: self.lines, ..step })));
        self.step += 1;
    }

    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        self.reported += 1;
        diagnostic.fix.take_if(|fix| self.fixes.contains(fix));
        self.fixes.extend(diagnostic.fix.as_deref().cloned());
        // The first error always goes out: it is what makes the trace an error.
        if self.reported <= MAX_DIAGNOSTICS || (diagnostic.is_error() && self.errors == 1) {
            let end = diagnostic.message.floor_char_boundary(MAX_MESSAGE_BYTES);
            if end < diagnostic.message.len() {
                diagnostic.message.replace_range(end.., "...");
            }
            self.send(Event::Diagnostic(Diagnostic { step: Some(self.step), ..diagnostic }));
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn go_on(&self) -> Result<(), Stop> {
        if self.has_errors() { Err(Stop::Reported) } else { Ok(()) }
    }

    /// Reports an error, and then what MLIR has to add to it.
    pub fn fail(&mut self, error: Diagnostic) -> Stop {
        let kind = error.kind;
        self.report(error);
        self.forward_mlir(kind);
        Stop::Reported
    }

    /// Puts an error that the trace does not have yet in it.
    pub fn settle(&mut self, stop: Stop) -> Stop {
        let Stop::Error(error) = stop else { return stop };
        self.report(error);
        Stop::Reported
    }

    /// What MLIR has raised since the last call.
    pub fn take_mlir(&mut self) -> Vec<Raised> {
        self.listener.take()
    }

    /// `kind` is that of any errors.
    pub fn forward_mlir(&mut self, kind: Kind) {
        for raised in self.take_mlir() {
            self.report(self.locate(raised, kind));
        }
    }

    /// `kind` is its kind if it is an error.
    pub fn locate(&self, raised: Raised, kind: Kind) -> Diagnostic {
        let kind = if raised.is_error() { kind } else { Kind::Remark };
        let diagnostic = Diagnostic::new(raised.severity, kind, raised.message);
        match self.rewriter.as_ref().and_then(|it| it.position_of(raised.location)) {
            Some(position) => diagnostic.at(Some(position)).of_the_rewrites(),
            None => diagnostic.at(self.position_of(raised.location)),
        }
    }

    pub fn set_origins(&mut self, origins: Origins) {
        let origins = origins.into_iter().map(|(op, offset)| (op.location(), offset));
        let known = origins.filter(|&(at, _)| at != Location::unknown(context()));
        self.origins = known.rev().map(|(location, offset)| (key(location), offset)).collect();
    }

    pub fn position_of(&self, location: Location) -> Option<Position> {
        self.offset_of(location).map(|offset| self.source.position(offset))
    }

    /// An op that a pass left without a location is placed with an op that uses it, or holds it.
    pub fn place_of(&self, op: Op) -> Option<Position> {
        let users = op.results().into_iter().flat_map(Value::users);
        let mut near = [op].into_iter().chain(users).chain(op.ancestors());
        near.find_map(|op| self.position_of(op.location()))
    }

    /// The byte of the source's text that a location leads back to.
    pub fn offset_of(&self, at: Location) -> Option<usize> {
        if let Some(&offset) = self.origins.get(&key(at)) {
            Some(offset)
        } else if at.is_file_line_col_range() {
            let ours = at
                .file_line_col_range_filename()
                .as_string_ref()
                .as_str()
                .is_ok_and(|it| it == INPUT_NAME || it == STDIN);
            let line = at.file_line_col_range_start_line();
            self.source.offset(line, at.file_line_col_range_start_column()).filter(|_| ours)
        } else if at.is_call_site() {
            self.offset_of(at.call_site_callee()).or_else(|| self.offset_of(at.call_site_caller()))
        } else if at.is_fused() {
            (0..at.fused_num_locations()).find_map(|index| self.offset_of(at.fused_location(index)))
        } else {
            at.is_name().then(|| self.offset_of(at.name_child_location()))?
        }
    }
}

/// Equal locations are one object.
fn key(location: Location) -> usize {
    location.to_attribute().to_raw().ptr as usize
}

/// A step that has yet to be given its text. `took` is CPU time, since a job may be paused in a pass.
pub fn timed_step(name: &str, summary: &str, kind: StepKind, took: Duration) -> Step {
    let micros = took.as_nanos().div_ceil(1000).try_into().unwrap_or(u64::MAX);
    Step { name: name.into(), summary: summary.into(), kind, micros, ..Step::default() }
}
