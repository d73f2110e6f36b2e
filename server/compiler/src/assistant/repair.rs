//! Searches for a few small edits that make a given pipeline work.
//!
//! What `auto` would do from the place where the pipeline goes wrong suggests the edits, and how
//! many passes it would still need after an edit says how good that edit is.

use super::{
    edit::{Edit, Proposal},
    ptx,
};
use crate::{
    census::Census,
    planner::{self, Planner},
    replay::Replay,
    toolchain,
    trial::Trial,
};
use itertools::Itertools;
use lowerdeck_text::pipeline::Entry;
use std::{cell::OnceCell, rc::Rc, time::Instant};

const MAX_ROUNDS: usize = 8;
/// How many of `auto`'s next passes are each tried alone.
const SUGGESTIONS: usize = 4;

pub struct Repair {
    pub entries: Vec<Entry>,
    pub edits: Vec<Edit>,
    pub lowers: bool,
}

/// How far a pipeline is from working. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    /// `auto` finishes it with this many passes.
    Short(usize),
    /// It runs, and leaves this many kinds of op that `auto` cannot take from there.
    Stuck(usize),
    /// A pass fails, with this many after it.
    Fails(usize),
}

const THERE: Distance = Distance::Short(0);

struct Attempt {
    entries: Vec<Entry>,
    /// The module before each entry that was reached, and after the last if none failed.
    states: Vec<Rc<Trial>>,
    distance: Distance,
}

struct Mender {
    planner: Planner,
    /// What `auto` would run on the source, once an edit is sought.
    usual: OnceCell<Vec<Entry>>,
    must_lower: bool,
    deadline: Instant,
}

pub fn repair(
    replay: &Replay,
    entries: Vec<Entry>,
    wants_run: bool,
    deadline: Instant,
) -> Option<Repair> {
    let start = replay.trial();
    let (entries, mut edits) = respell(entries);
    // With no marks, the planner leaves out `free-buffers`: a fix adds only what lowering needs.
    let (planner, usual) = (replay.planner(&Census::of(&start.root().walk())), OnceCell::new());
    let mut mender = Mender { planner, usual, must_lower: wants_run, deadline };
    let nothing = Attempt { entries: Vec::new(), states: vec![start], distance: THERE };
    let mut current = mender.attempt(entries, &nothing);
    // The fault is then in the user's rewrites, and no pipeline mends that.
    if current.entries.get(current.states.len() - 1).is_some_and(Entry::applies_rewrites) {
        return None;
    }
    // With no fault in a whole pipeline's passes, the error was in translating their result.
    let is_whole = replay.task.reading.rest.is_none();
    if edits.is_empty() && current.distance == THERE && !wants_run && is_whole {
        mender.must_lower = true;
        current = mender.attempt(current.entries.clone(), &current);
    }
    let is_chosen = |name: &&str| planner::rank(name).is_none() && edits.is_empty();
    let chosen = current.failed().filter(is_chosen).map(String::from);
    for _ in 0..MAX_ROUNDS {
        let Some((edit, better)) = mender.improve(&current) else { break };
        edits.push(edit);
        current = better;
    }
    if current.distance != THERE {
        let Proposal { edit, entries } = mender.hand_over(&current)?;
        edits.push(edit);
        current = mender.attempt(entries, &current);
    }
    // To give up a pass that was the point, and lower by another way, is no help to its user.
    if edits.len() > 1
        && chosen.is_some_and(|name| current.entries.iter().all(|it| it.name != name))
    {
        return None;
    }
    let lowers = mender.must_lower;
    (current.distance == THERE).then_some(Repair { entries: current.entries, edits, lowers })
}

/// Gives each pass today's name and the level that it runs at.
fn respell(entries: Vec<Entry>) -> (Vec<Entry>, Vec<Edit>) {
    let (mut all, mut edits) = (Vec::<Entry>::new(), Vec::new());
    for old in entries {
        if let Ok(sound) = toolchain::resolve(vec![old.clone()]) {
            all.extend(sound);
            continue;
        }
        let mut new = toolchain::nearest(&old);
        // Several old passes may have one successor.
        new.retain(|pass| pass.name == old.name || all.last() != Some(pass));
        all.extend(new.iter().cloned());
        edits.push(Edit::Replace { old: vec![old], new });
    }
    (all, edits)
}

impl Attempt {
    fn failed(&self) -> Option<&str> {
        self.entries.get(self.states.len() - 1).map(|it| &*it.name)
    }

    /// The passes that changed the IR and are no mere lowering: the person chose them for a reason.
    fn purposeful(&self) -> impl Iterator<Item = &str> {
        let effects = self.entries.iter().zip(self.states.iter().tuple_windows());
        let changed = effects.filter(|(_, (before, after))| !Rc::ptr_eq(before, after));
        changed.map(|(entry, _)| &*entry.name).filter(|name| planner::rank(name).is_none())
    }

    /// Rewrites that a pipeline does not name would run first, which nobody has tried.
    fn loses_its_rewrites(&self, entries: &[Entry]) -> bool {
        self.entries.iter().any(Entry::applies_rewrites)
            && !entries.iter().any(Entry::applies_rewrites)
    }

    /// A pipeline for OpenMP is not mended by lowering its loops before they get there.
    fn keeps_the_point_of(&self, other: &Self) -> bool {
        let chosen = |name: &&str| !matches!(*name, "canonicalize" | "cse");
        // The pass that failed had found work to do. If it still runs, it must still find some.
        let has_run =
            |name: &&str| self.entries[..self.states.len() - 1].iter().any(|it| it.name == *name);
        let failed = other.failed().filter(has_run).filter(|name| planner::rank(name).is_none());
        other.purposeful().chain(failed).filter(chosen).all(|name| self.purposeful().contains(name))
    }
}

impl Mender {
    /// Reuses what the pipeline has in common with `known`.
    fn attempt(&self, entries: Vec<Entry>, known: &Attempt) -> Attempt {
        let shared = entries.iter().zip(&known.entries).take_while(|(a, b)| a == b).count();
        let mut states = known.states.iter().take(shared + 1).cloned().collect_vec();
        while let Some(entry) = entries.get(states.len() - 1) {
            let Some(next) = states[states.len() - 1].after(entry) else {
                let distance = Distance::Fails(entries.len() - states.len());
                return Attempt { entries, states, distance };
            };
            states.push(next);
        }
        let distance = if self.must_lower { self.distance(&states[entries.len()]) } else { THERE };
        Attempt { entries, states, distance }
    }

    fn distance(&self, end: &Rc<Trial>) -> Distance {
        if end.is_lowered() {
            return THERE;
        }
        let plan = planner::descend(end, &self.planner, self.deadline);
        match plan.lowers {
            true if !plan.entries.is_empty() => Distance::Short(plan.entries.len()),
            _ => Distance::Stuck(plan.end.census.leftovers().count()),
        }
    }

    /// The best single edit, if it is worth more than the pass that it may add.
    fn improve(&self, current: &Attempt) -> Option<(Edit, Attempt)> {
        let mut bar = match current.distance {
            THERE => return None,
            Distance::Short(passes) => Distance::Short((passes - 1).max(1)),
            other => other,
        };
        let mut best = None;
        // Half of the time is kept for handing over to `auto`.
        let deadline = Instant::now() + self.deadline.saturating_duration_since(Instant::now()) / 2;
        for Proposal { edit, entries } in self.proposals(current) {
            if bar == THERE || Instant::now() > deadline {
                break;
            }
            // To leave a pass out is no answer while another edit gets past it.
            let removes = entries.len() < current.entries.len();
            if (removes && best.is_some()) || current.loses_its_rewrites(&entries) {
                continue;
            }
            let attempt = self.attempt(entries, current);
            // A pass that fails at another place has not been helped.
            let is_put_off = matches!(edit, Edit::Move { .. })
                && attempt.failed().is_some_and(|it| Some(it) == current.failed());
            if !is_put_off && attempt.distance < bar && attempt.keeps_the_point_of(current) {
                bar = attempt.distance;
                best = Some((edit, attempt));
            }
        }
        best
    }

    /// Likeliest first.
    fn proposals(&self, current: &Attempt) -> Vec<Proposal> {
        let (entries, reached) = (&current.entries[..], current.states.len() - 1);
        let failed = entries.get(reached);
        let plan = planner::descend(&current.states[reached], &self.planner, self.deadline).entries;
        let usual = || planner::descend(&current.states[0], &self.planner, self.deadline).entries;
        let usual = self.usual.get_or_init(usual);
        let mut all = failed
            .map_or_else(Vec::new, |_| other_options(&current.states[reached], entries, reached));
        let is_failed = |pass: &Entry| failed.is_some_and(|failed| same_pass(failed, pass));
        // Of what `auto` runs before the pass that failed, the last is the likeliest to be for it.
        let ready_at = plan.iter().position(is_failed);
        let suggested = match ready_at {
            Some(at) => plan[..=at].iter().rev().collect_vec(),
            None => plan.iter().collect(),
        };
        // It may be too late here for a pass that the pipeline lacks, or has with other options.
        let lacking = usual.iter().filter(|&pass| {
            !entries.iter().any(|it| same_pass(it, pass) && it.options == pass.options)
        });
        let suggested =
            suggested.into_iter().take(SUGGESTIONS).interleave(lacking.take(SUGGESTIONS));
        let as_usual = |pass| usual.iter().find(|usual| same_pass(usual, pass)).unwrap_or(pass);
        for pass in suggested.map(as_usual).unique_by(|pass| &pass.name) {
            all.extend(ways_to_run(pass, entries, reached));
        }
        if failed.is_some() {
            all.extend(
                ready_at
                    .filter(|&at| at > 1)
                    .map(|at| Proposal::add(entries, reached, &plan[..at])),
            );
            all.extend(
                (reached + 1..entries.len()).map(|to| Proposal::shift(entries, reached, to)),
            );
            all.push(Proposal::replace(entries, reached..reached + 1, &[]));
        }
        all
    }

    /// Keeps as much of the pipeline as `auto` can go on from.
    fn hand_over(&self, current: &Attempt) -> Option<Proposal> {
        let entries = &current.entries;
        let states = current.states.iter().enumerate().rev();
        let mut states = states.filter(|&(kept, _)| !current.loses_its_rewrites(&entries[..kept]));
        states.find_map(|(kept, state)| {
            let plan = planner::search(state, &self.planner, self.deadline);
            (plan.lowers && plan.end.is_lowered()).then(|| match kept == entries.len() {
                true => Proposal::add(entries, kept, &plan.entries),
                false => Proposal::replace(entries, kept..entries.len(), &plan.entries),
            })
        })
    }
}

fn same_pass(one: &Entry, other: &Entry) -> bool {
    one.name == other.name
}

/// The entry without each of its options in turn, and without them all, if it does not take them.
/// A GPU pass that takes them may only have to stop at PTX.
fn other_options(trial: &Trial, entries: &[Entry], at: usize) -> Vec<Proposal> {
    if trial.takes_the_options_of(&entries[at]) {
        let entry = ptx::stopping_there(&entries[at]).into_iter();
        return entry.map(|entry| Proposal::replace(entries, at..at + 1, &[entry])).collect();
    }
    let options = entries[at].options.split_whitespace().collect_vec();
    let without = |dropped: &&str| options.iter().filter(|option| *option != dropped).join(" ");
    let fewer = options.iter().map(without).chain([String::new()]).unique();
    let entry = |options| Entry { options, ..entries[at].clone() };
    fewer.map(|options| Proposal::replace(entries, at..at + 1, &[entry(options)])).collect()
}

/// The edits that have `pass` run by the time that the pipeline gets to `reached`.
fn ways_to_run(pass: &Entry, entries: &[Entry], reached: usize) -> Vec<Proposal> {
    let mut all = Vec::new();
    for at in entries.iter().positions(|entry| same_pass(entry, pass)) {
        if entries[at].options != pass.options && !pass.options.is_empty() {
            all.push(Proposal::replace(entries, at..at + 1, std::slice::from_ref(pass)));
        }
        let places = if at > reached { reached..reached + 1 } else { at + 1..reached };
        all.extend(places.map(|to| Proposal::shift(entries, at, to)));
    }
    let rank = planner::rank(&pass.name);
    let is_lower = |entry: &Entry| rank.is_some() && planner::rank(&entry.name) > rank;
    let usual = entries[..reached].iter().position(is_lower);
    let places = usual.into_iter().chain((0..=reached).rev()).unique();
    all.extend(places.map(|at| Proposal::add(entries, at, std::slice::from_ref(pass))));
    all
}
