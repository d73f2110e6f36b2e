//! Picks the next rule for a module.

use super::{
    detours::{self, Detours},
    rules,
};
use crate::{
    backend,
    census::{Census, KERNEL_OPS},
    rule::{For, Role, Rule},
    toolchain,
};
use itertools::Itertools;
use lowerdeck_api::Request;
use lowerdeck_llvm::Cpu;
use lowerdeck_tensorflow::passes::shapes_option;
use lowerdeck_text::pipeline::{self, Entry, Mode};
use std::rc::Rc;

/// Two rules that undo each other stop here.
const MAX_USES: usize = 8;

#[derive(Clone)]
pub struct Planner {
    scope: For,
    rules: Rc<[&'static Rule]>,
    pub mode: Mode,
    /// What each `$name` in the rules stands for.
    values: Rc<[(&'static str, String)]>,
    uses: Vec<Uses>,
    running: Option<usize>,
    rewritten: bool,
    detours: Detours,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    /// The source rules it out.
    is_barred: bool,
    times: usize,
    /// The fewest matching ops seen since the rule last ran. Only new ones are worth another try.
    left: usize,
}

/// The shapes that a template is to be compiled for, if the request asks for that and has them.
fn specialized_shapes(request: &Request) -> Option<String> {
    let inputs = &request.run.as_ref().filter(|_| request.specialize)?.inputs;
    let shapes = inputs.iter().map(|input| input.given_shape()).collect::<Option<Vec<_>>>()?;
    (!shapes.is_empty()).then(|| shapes_option(&shapes))
}

impl Planner {
    /// `census` is that of the source, with its marks.
    pub fn new(request: &Request, cpu: &Cpu, mode: Mode, census: &Census) -> Self {
        let rules: Rc<[_]> = rules::table(backend::for_target(request.target)).into();
        // Code that names a device itself is for it, whatever the target.
        let values = backend::ALL.iter().flat_map(|it| it.values(request, cpu, census));
        let shapes = specialized_shapes(request).map(|shapes| ("$shapes", shapes));
        let values = values.chain(shapes).collect();
        let is_barred = |rule: &Rule| !rule.source.is_empty() && !census.has(rule.source);
        let uses = rules.iter().map(|rule| Uses { is_barred: is_barred(rule), ..Uses::default() });
        let (uses, detours) = (uses.collect(), Detours::default());
        let rewritten = request.given_rewrites().is_some();
        let scope = match census.has(KERNEL_OPS) && !census.has("<tfg-layer>") {
            // Rewrites may bring in any op.
            true if census.is_mixed || rewritten => For::Mixed,
            true => For::Kernels,
            false => For::Others,
        };
        Self { scope, rules, mode, values, uses, running: None, rewritten, detours }
    }

    pub fn specializes(&self) -> bool {
        For::TfOps.covers(self.scope) && self.values.iter().any(|(name, _)| *name == "$shapes")
    }

    /// The ways of the next rule for the module that `census` describes, if any would help.
    pub fn next(&mut self, census: &Census) -> Option<Vec<Vec<Entry>>> {
        let (mut chosen, specializes) = (None, self.specializes());
        for (index, (rule, uses)) in self.rules.iter().zip(&mut self.uses).enumerate() {
            let count = census.count(rule.when);
            uses.left = if self.running == Some(index) { count } else { uses.left.min(count) };
            let in_scope =
                rule.scope.covers(self.scope) || (rule.scope == For::Rewritten && self.rewritten);
            let most = if rule.role == Role::Takes { MAX_USES } else { 2 };
            if chosen.is_none()
                && in_scope
                && (specializes || !rule.needs_shapes())
                && rule.mode.is_none_or(|mode| mode == self.mode)
                && count > uses.left
                && uses.times < most
                && !uses.is_barred
                && !census.has(rule.unless)
                && (rule.beside.is_empty() || census.has(rule.beside))
            {
                chosen = Some(index);
            }
        }
        self.running = None;
        let ways = self.rules[chosen?].ways.iter().map(|way| self.entries(way)).collect_vec();
        if let Some(detour) = self.detours.next(census, &ways.concat()) {
            return Some(vec![self.entries(detour)]);
        }
        self.running = chosen;
        self.uses[chosen?].times += 1;
        Some(ways)
    }

    /// Whether [`Self::next`] last gave a way round a fault, and no rule's.
    pub fn is_on_detour(&self) -> bool {
        self.detours.is_running()
    }

    /// Whether the module would lower wrongly without what [`Self::next`] last gave.
    pub fn is_mending(&self) -> bool {
        self.is_on_detour()
            || self.running.is_some_and(|index| self.rules[index].role == Role::Mends)
    }

    /// Passes that are to come before any rule, with the ways round their own faults.
    pub fn opening(&self, passes: &str, census: &Census) -> Vec<Entry> {
        let detours = detours::all_before(census, &self.entries(passes));
        self.entries(&detours.into_iter().chain([passes]).join(","))
    }

    /// Lets each rule have another go at the ops that it left, which may have changed since.
    pub fn reconsider(&mut self) {
        self.uses.iter_mut().for_each(|uses| uses.left = 0);
    }

    fn entries(&self, passes: &str) -> Vec<Entry> {
        let fill = |text: String, (name, value): &(&str, String)| text.replace(name, value);
        let entries = pipeline::parse(&self.values.iter().fold(passes.to_owned(), fill));
        let entries = entries.ok().and_then(|entries| toolchain::resolve(entries).ok());
        entries.unwrap_or_else(|| panic!("a rule holds the bad pipeline `{passes}`"))
    }
}
