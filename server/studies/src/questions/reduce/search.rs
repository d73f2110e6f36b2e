//! Tries cuts, large ones first, and keeps each after which the failure is still there.

use super::{
    cuts::{self, Cut},
    symptom::Symptom,
};
use crate::{questions::conclusion::OnHeadway, runner::Runner, units::counted};
use lowerdeck_api::{Request, question::Headway};
use lowerdeck_text::generic::Module;
use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    ops::Range,
    time::{Duration, Instant},
};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Search<'a, R> {
    pub symptom: Symptom,
    /// All but the source.
    pub request: Request,
    /// The smallest so far.
    pub source: String,
    pub runner: &'a R,
    pub tries: usize,
    /// The hashes of the texts that did not fail.
    refused: (RandomState, HashSet<u64>),
    start: Instant,
    tell: OnHeadway<'a>,
}

/// The runs of a list to try taking out: halves, then quarters, each from the end. What stands last
/// is used by nothing, and so is the likeliest to go.
struct Runs {
    length: usize,
    end: usize,
}

impl Runs {
    fn of(count: usize) -> Self {
        Self { length: count, end: count }
    }

    /// `count` is the length of the list by now.
    fn next(&mut self, count: usize) -> Option<Range<usize>> {
        if self.end == 0 {
            (self.length, self.end) =
                (if self.length > 1 { self.length.div_ceil(2) } else { 0 }, count);
        }
        let run = self.end.saturating_sub(self.length)..self.end;
        self.end = run.start;
        Some(run).filter(|it| !it.is_empty())
    }
}

impl<'a, R: Runner> Search<'a, R> {
    pub fn new(
        symptom: Symptom,
        request: Request,
        source: &str,
        runner: &'a R,
        tell: OnHeadway<'a>,
    ) -> Self {
        let (source, refused, start) = (source.into(), Default::default(), Instant::now());
        Self { symptom, request, source, runner, tries: 0, refused, start, tell }
    }

    pub fn is_late(&self) -> bool {
        self.start.elapsed() > PATIENCE
    }

    pub fn with(&self, source: &str) -> Request {
        Request { source: Some(source.into()), kernel: None, ..self.request.clone() }
    }

    pub fn request_as_it_fails(&self) -> Request {
        Request { until: None, ..self.symptom.with_call(self.with(&self.source)) }
    }

    /// Keeps the text if it fails in the same way.
    pub async fn accepts(&mut self, source: &str) -> Result<bool, R::Error> {
        let hash = self.refused.0.hash_one(source);
        if self.refused.1.contains(&hash) {
            return Ok(false);
        }
        self.tries += 1;
        let fails = self.symptom.is_shown_by(self.with(source), self.runner).await?;
        match fails {
            true => source.clone_into(&mut self.source),
            false => _ = self.refused.1.insert(hash),
        }
        Ok(fails)
    }

    fn tell(&self, left: usize, all: usize, what: &str) {
        let doing = format!("{} left", counted(left as u64, what));
        (self.tell)(Headway { done: all - left.min(all), planned: all, doing });
    }

    /// Until no cut is left that keeps the failure.
    pub async fn shrink_module(&mut self, mut module: Module) -> Result<(), R::Error> {
        let all = module.root.walk().len();
        loop {
            let before = self.source.clone();
            for depth in 0.. {
                let Some(mut ops) = cuts::removable_at(&module.root, depth) else { break };
                let mut runs = Runs::of(ops.len());
                while let Some(run) = runs.next(ops.len()) {
                    if self.make(&Cut::Remove(ops[run.clone()].into()), &mut module, all).await? {
                        ops.drain(run);
                    }
                }
            }
            for cut in cuts::others(&module.root) {
                self.make(&cut, &mut module, all).await?;
            }
            if self.source == before {
                return Ok(());
            }
        }
    }

    async fn make(&mut self, cut: &Cut, module: &mut Module, all: usize) -> Result<bool, R::Error> {
        if self.is_late() {
            return Ok(false);
        }
        let mut smaller = module.clone();
        cut.make(&mut smaller.root);
        let text = smaller.to_string();
        let is_kept = text != self.source && self.accepts(&text).await?;
        if is_kept {
            *module = smaller;
            self.tell(module.root.walk().len(), all, "op");
        }
        Ok(is_kept)
    }

    /// For a text that is no valid module.
    pub async fn shrink_lines(&mut self, mut lines: Vec<String>) -> Result<(), R::Error> {
        let all = lines.len();
        loop {
            let (before, mut runs) = (lines.len(), Runs::of(lines.len()));
            while let Some(run) = runs.next(lines.len()).filter(|_| !self.is_late()) {
                // A run that ends inside braces is never valid, so it goes on to their end.
                let run = run.start..balanced_end(&lines, run);
                let text = [&lines[..run.start], &lines[run.end..]].concat().join("\n") + "\n";
                if self.accepts(&text).await? {
                    lines.drain(run);
                    self.tell(lines.len(), all, "line");
                }
            }
            if lines.len() == before {
                return Ok(());
            }
        }
    }

    /// A named pipeline is taken apart first. A pipeline that fails only as a whole stays as it is.
    pub async fn shrink_passes(&mut self, given: Vec<String>) -> Result<Vec<String>, R::Error> {
        let trace = self.runner.probe(Request { run: None, ..self.with(&self.source) }).await?;
        let own = if self.symptom.with_passes(&self.request, &given) == self.request {
            given
        } else {
            trace.passes.clone()
        };
        let mut passes = Vec::new();
        for (at, entry) in own.iter().enumerate() {
            let first =
                trace.steps.iter().find(|it| it.pass_index == Some(at) && it.entry.is_some());
            let parts = first.map(|it| it.entry.iter().chain(&it.pending).cloned().collect());
            passes.extend(parts.unwrap_or_else(|| vec![entry.clone()]));
        }
        if !self.accepts_passes(&passes).await? {
            passes = own;
        }
        let (all, mut runs) = (passes.len(), Runs::of(passes.len()));
        while let Some(run) = runs.next(passes.len()) {
            let fewer = [&passes[..run.start], &passes[run.end..]].concat();
            if self.accepts_passes(&fewer).await? {
                passes = fewer;
                self.tell(passes.len(), all, "step");
            }
        }
        Ok(passes)
    }

    async fn accepts_passes(&mut self, passes: &[String]) -> Result<bool, R::Error> {
        let request = self.symptom.with_passes(&self.with(&self.source), passes);
        self.tries += 1;
        let fails = self.symptom.is_shown_by(request.clone(), self.runner).await?;
        if fails {
            self.request = request;
        }
        Ok(fails)
    }
}

fn balanced_end(lines: &[String], run: Range<usize>) -> usize {
    let mut open = 0;
    let is_closed = |&at: &usize| {
        open += lines[at].matches('{').count().cast_signed()
            - lines[at].matches('}').count().cast_signed();
        at + 1 >= run.end && open <= 0
    };
    (run.start..lines.len()).find(is_closed).map_or(run.end, |at| at + 1)
}
