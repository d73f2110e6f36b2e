//! Applies PDL patterns, and tells of each whether it matched and whether it did harm.

use super::places::{blamed, first_fault, location};
use itertools::Itertools;
use lowerdeck_api::Severity;
use lowerdeck_mlir::{
    Builder, Location, Module, Op, Raised, Value,
    drivers::{self, Native},
    string_attr,
};
use lowerdeck_text::prose::{self, Said};
use std::cell::{Cell, RefCell};

/// What is kept of a pattern, since the driver takes its ops.
struct Pattern {
    /// To begin a sentence.
    title: String,
    location: Location,
    /// The ops that it builds.
    builds: Vec<(String, Location)>,
    applied: Cell<usize>,
}

impl Pattern {
    fn of(op: Op) -> Self {
        let built = op.find_all("pdl.rewrite").into_iter().flat_map(Op::walk);
        let builds = built.filter_map(|op| Some((op.text_attribute("opName")?, op.location())));
        Self {
            title: op.symbol().map_or("This pattern".into(), |name| format!("Pattern `{name}`")),
            location: op.location(),
            builds: builds.collect(),
            applied: Cell::new(0),
        }
    }

    fn outcome(&self) -> Raised {
        let (severity, what) = match self.applied.get() {
            0 => (Severity::Warning, "matches nothing in the IR at this step".into()),
            1 => (Severity::Note, "was applied once".into()),
            times => (Severity::Note, format!("was applied {times} times")),
        };
        Raised::new(severity, format!("{} {what}.", self.title), self.location)
    }
}

pub fn apply(pdl: Module, module: Op) -> Vec<Raised> {
    let ops = pdl.root().find_all("pdl.pattern");
    if ops.is_empty() {
        let message = "Nothing is rewritten: there is no `Pattern` here.";
        return vec![Raised::new(Severity::Warning, message, location(1, 1))];
    }
    let patterns = ops.iter().map(|&op| Pattern::of(op)).collect_vec();
    let misuse = RefCell::new(None);
    let mut natives = Vec::new();
    for (&op, pattern) in ops.iter().zip(&patterns) {
        for rewrite in op.find_all("pdl.rewrite") {
            let end = Builder::at_end(rewrite.body(), rewrite.location());
            let start = rewrite.body().ops().first().map_or(end, |&op| Builder::before(op));
            call(start, rewrite.operand(0), &mut natives, move |_| {
                pattern.applied.update(|times| times + 1);
                false
            });
        }
        op.find_all("pdl.erase").into_iter().for_each(|op| guard(op, &misuse, &mut natives));
    }
    let per_sweep = 1000 + 10 * module.walk().len();
    let converged = drivers::apply_greedily(pdl, &natives, module, per_sweep);
    if let Some(errors) = misuse.take() {
        return errors.into();
    }
    let busiest = patterns.iter().max_by_key(|it| it.applied.get()).expect("there is a pattern");
    if !converged {
        return endless(busiest, &patterns);
    }
    match first_fault(module) {
        Some(fault) => invalid(fault, busiest, &patterns).into(),
        None => patterns.iter().map(Pattern::outcome).collect(),
    }
}

/// Makes a rewrite call `work` with an op at this point.
fn call<'a>(at: Builder, op: Value, all: &mut Vec<Native<'a>>, work: impl Fn(Op) -> bool + 'a) {
    let name = all.len().to_string();
    at.op("pdl.apply_native_rewrite", &[op], &[]).attr("name", string_attr(&name)).build();
    all.push((name, Box::new(work)));
}

/// Without its assertions, MLIR erases an op that is still used, and crashes later.
fn guard<'a>(erase: Op, misuse: &'a RefCell<Option<[Raised; 2]>>, all: &mut Vec<Native<'a>>) {
    let location = erase.location();
    call(Builder::before(erase), erase.operand(0), all, move |op| {
        let Some(user) = op.results().into_iter().flat_map(Value::users).next() else {
            return true;
        };
        let why = format!("`{}` still uses its result. Use `replace ... with`.", user.name());
        let what = format!("`{}` cannot be erased", op.name());
        misuse.borrow_mut().get_or_insert(blamed(
            &what,
            location,
            Raised::error(why, op.location()),
        ));
        false
    });
    erase.erase();
}

fn endless(busiest: &Pattern, patterns: &[Pattern]) -> Vec<Raised> {
    let times = busiest.applied.get();
    let message = format!(
        "{} never converges: it was applied {times} times and still matches. What it builds must \
         not match it again, nor be turned back by another pattern.",
        busiest.title
    );
    let others = patterns.iter().filter(|it| it.location != busiest.location);
    let partners = others.filter(|it| it.applied.get() > times / 2).map(Pattern::outcome);
    [Raised::error(message, busiest.location)].into_iter().chain(partners).collect()
}

/// The verifier names the op, and so does the pattern that built it.
fn invalid(mut fault: Raised, busiest: &Pattern, patterns: &[Pattern]) -> [Raised; 2] {
    if prose::read(&fault.message) == Some(Said::NullOperand) {
        fault.message = "an op is replaced with itself, or with too few values".into();
    }
    let builder = patterns.iter().filter(|it| it.applied.get() > 0).find_map(|pattern| {
        let is_named = |name: &str| prose::names_op(&fault.message, name);
        Some((pattern, pattern.builds.iter().find(|(name, _)| is_named(name))?.1))
    });
    match builder {
        Some((pattern, at)) => blamed(&format!("{} made invalid IR", pattern.title), at, fault),
        None => blamed("The patterns made invalid IR", busiest.location, fault),
    }
}
