//! A kernel of reductions and the ops round them, such as a softmax. Some threads share each point.
//! They join their totals by shuffles, and those of several warps through shared memory.

use super::{
    element::{Held, add_terms, evaluate, load, parts, sources, wide},
    group::{Group, Member},
    plan::SLOTS,
};
use crate::{
    counts::{self, Count, Counting, sum_in_blocks},
    folds::{Fold, combine_all},
    gpu::launch::{
        self, Guard, MAX_THREADS, WARP, barrier, both, join, split, values, when, within,
    },
    linear::Operand,
    schedule::script,
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Value};

const USUAL_THREADS: i64 = 256;

/// How a block's threads are laid out.
#[derive(Clone, Copy)]
struct Team {
    /// Those that share a point.
    sharers: i64,
    /// The points of a block.
    points: i64,
    /// Whether the sharers are neighbouring lanes.
    is_along: bool,
}

impl Team {
    fn new(sharers: i64, is_along: bool) -> Self {
        let least = if is_along { 1 } else { WARP.min(MAX_THREADS / sharers) };
        Self { sharers, points: (USUAL_THREADS / sharers).max(least), is_along }
    }
}

/// One thread's view.
struct Thread {
    team: Team,
    /// Among the sharers, and among the block's points.
    share: Count,
    seat: Count,
    /// A thread past the last point takes that one too, since barriers and shuffles need it.
    number: Count,
    is_live: Guard,
}

impl Thread {
    fn new(b: Builder, team: Team, [block, thread]: [Count; 2], count: Count) -> Self {
        let [seat, share] = match team.is_along {
            true => split(b, thread, team.sharers),
            false => {
                let [share, seat] = split(b, thread, team.points);
                [seat, share]
            }
        };
        let number = join(b, block, team.points, seat);
        let is_live = within(b, number, count, team.points);
        let number = is_live.map_or(number, |_| b.least(number, b.minus(count, 1.into())));
        Self { team, share, seat, number, is_live }
    }

    fn is_first(&self, b: Builder) -> Guard {
        let is_first =
            (self.team.sharers > 1).then(|| b.compare_with("eq", self.share.value(b), 0));
        both(b, self.is_live, is_first)
    }

    fn end(&self, b: Builder, count: Count) -> Count {
        let end = |is_live| Count::of(b.select(is_live, count.value(b), b.index(0)), count.guess);
        self.is_live.map_or(count, end)
    }

    /// Its own totals of every `by`th turn below `count`.
    fn total(
        &self,
        b: Builder,
        folds: &[Fold],
        [from, count, by]: [Count; 3],
        turn: &mut counts::Turn<'_>,
    ) -> Vec<Value> {
        let (range, zeros) = ([from, self.end(b, count), by], identities(b, folds));
        let is_short = count.known().is_some_and(|it| it <= 64 * by.guess);
        if is_short || !folds.iter().any(Fold::is_float_sum) {
            return counts::carry(b, range, &zeros, turn);
        }
        sum_in_blocks(b, range, &zeros, &|b, xs, ys| combine_all(folds, b, xs, ys), turn)
    }

    /// Each sharer gets the same bits.
    fn join_totals(&self, b: Builder, folds: &[Fold], mut totals: Vec<Value>) -> Vec<Value> {
        let Team { sharers, points, is_along } = self.team;
        let lanes = if is_along { sharers.min(WARP) } else { 1 };
        for bit in (0..lanes.ilog2()).rev() {
            let others =
                totals.iter().map(|&it| launch::shuffle_xor(b, it, 1 << bit)).collect_vec();
            totals = combine_all(folds, b, &totals, &others);
        }
        let (count, [own, lane]) = (sharers / lanes, split(b, self.share, lanes));
        if count == 1 {
            return totals;
        }
        let boards = totals.iter().map(|it| launch::shared(b, it.r#type(), &[count, points]));
        let boards = boards.collect_vec();
        when(b, (lanes > 1).then(|| b.compare_with("eq", lane.value(b), 0)), |b| {
            let at = values(b, [own, self.seat]);
            izip!(&totals, &boards).for_each(|(&total, &board)| b.store(total, board, &at));
        });
        barrier(b);
        let range = [0.into(), count.into(), 1.into()];
        counts::carry(b, range, &identities(b, folds), &mut |b, at, so_far| {
            let others = boards.iter().map(|&it| b.load(it, &values(b, [at, self.seat])));
            combine_all(folds, b, so_far, &others.collect_vec())
        })
    }
}

fn identities(b: Builder, folds: &[Fold]) -> Vec<Value> {
    folds.iter().map(|it| it.identity(b, wide(it.term.r#type()))).collect()
}

pub fn emit(b: Builder, group: &Group, is_along: bool, [sharers, parts]: [i64; 2]) {
    let (lead, team) = (group.lead(), Team::new(sharers, is_along));
    let (count, name) = (lead.turns(b, &lead.points), script::name(lead.linear.op));
    let partials = (parts > 1).then(|| in_parts(b, lead, team, parts));
    let team = if parts > 1 { Team::new(parts.min(USUAL_THREADS), true) } else { team };
    let blocks = b.quotient_up(count, team.points.into());
    launch::launch(b, &name, blocks, team.sharers * team.points, |b, block, thread| {
        let thread = Thread::new(b, team, [block, thread], count);
        let point = launch::digits(b, thread.number, &lead.sizes(b, &lead.points));
        let columns = lead.turns(b, &lead.columns).known();
        let columns = columns.filter(|&it| it <= SLOTS * team.sharers && group.members.len() > 2);
        let slot = |number: i64| {
            let column = join(b, number.into(), team.sharers, thread.share);
            let end = columns.filter(|&end| (number + 1) * team.sharers > end);
            let is_inside = end.map(|end| b.compare_with("ult", column.value(b), end));
            (column, both(b, thread.is_live, is_inside))
        };
        let slots = columns.map(|count| (0..(count + team.sharers - 1) / team.sharers).map(slot));
        let slots =
            slots.map(|all| all.map(|(at, guard)| (at, guard, Held::guarded(guard))).collect());
        let mut row = Row { thread, held: Held::default(), slots };
        for member in &group.members {
            let (b, at) = (b.located(member.linear.op.location()), member.at(&point));
            let totals = match (&member.folds, &partials) {
                (Some(folds), Some(partials)) => Some(row.gather(b, folds, partials, parts)),
                (None, _) if member.columns.is_empty() => {
                    row.held.map(b, member, &at);
                    None
                }
                _ => row.walk(b, member, &at),
            };
            if let Some((folds, totals)) = member.folds.as_ref().zip(totals) {
                let totals = row.thread.join_totals(b, folds, totals);
                row.held.finish(b, member, &at, &totals);
            }
        }
        row.store(b, group);
    });
    partials.into_iter().flatten().for_each(|it| b.dealloc(it));
}

/// A first kernel, which leaves a total for each part of each point.
fn in_parts(b: Builder, lead: &Member, team: Team, count: i64) -> Vec<Value> {
    let (folds, points) = (lead.folds.as_deref().unwrap_or_default(), lead.turns(b, &lead.points));
    let room = b.times(points, count.into()).value(b);
    let partials = folds.iter().map(|it| b.alloc(room, wide(it.term.r#type()))).collect_vec();
    let blocks = b.times(b.quotient_up(points, team.points.into()), count.into());
    let name = script::name(lead.linear.op) + "_parts";
    launch::launch(b, &name, blocks, team.sharers * team.points, |b, block, thread| {
        let [block, part] = split(b, block, count);
        let thread = Thread::new(b, team, [block, thread], points);
        let at = lead.at(&launch::digits(b, thread.number, &lead.sizes(b, &lead.points)));
        let first = join(b, part, team.sharers, thread.share);
        let range = [first, lead.turns(b, &lead.columns), (count * team.sharers).into()];
        let totals = thread.total(b, folds, range, &mut |b, column, totals| {
            let mut at = at.clone();
            lead.place(b, &mut at, &lead.columns, column);
            let made = evaluate(b, lead, &at, &parts(folds), |b, it| load(b, it, &at));
            add_terms(b, folds, totals, &made)
        });
        let totals = thread.join_totals(b, folds, totals);
        when(b, thread.is_first(b), |b| {
            let at = join(b, thread.number, count, part).value(b);
            izip!(totals, &partials).for_each(|(total, &buffer)| b.store(total, buffer, &[at]));
        });
    });
    partials
}

/// What a thread has of its point.
struct Row {
    thread: Thread,
    held: Held,
    /// Its columns, if they are few enough for registers.
    slots: Option<Vec<(Count, Guard, Held)>>,
}

impl Row {
    fn gather(&self, b: Builder, folds: &[Fold], partials: &[Value], count: i64) -> Vec<Value> {
        let Thread { share, team, number, .. } = self.thread;
        let range = [share, count.into(), team.sharers.into()];
        self.thread.total(b, folds, range, &mut |b, part, totals| {
            let at = join(b, number, count, part).value(b);
            combine_all(
                folds,
                b,
                totals,
                &partials.iter().map(|&it| b.load(it, &[at])).collect_vec(),
            )
        })
    }

    /// Runs an op on this thread's columns. Of a reduction, it gives the thread's own totals.
    fn walk(&mut self, b: Builder, member: &Member, at: &[Count]) -> Option<Vec<Value>> {
        let Self { thread, held, slots } = self;
        let folds = member.folds.as_deref().unwrap_or_default();
        let wanted =
            member.folds.as_deref().map_or_else(|| member.linear.op.body().contents().1, parts);
        let is_fixed = |operand: &Operand| Held::has_no_column(member, operand);
        for (_, operand) in sources(member, &wanted).into_iter().filter(|it| is_fixed(it.1)) {
            held.read(b, member, operand, at);
        }
        let mut turn = |b: Builder, own: &mut Held, column: Count, totals: &[Value]| {
            let mut at = at.to_vec();
            member.place(b, &mut at, &member.columns, column);
            let made = evaluate(b, member, &at, &wanted, |b, it| {
                if is_fixed(it) { &mut *held } else { &mut *own }.read(b, member, it, &at)
            });
            if member.folds.is_none() {
                own.write(b, member, &at, &made);
            }
            add_terms(b, folds, totals, &made)
        };
        let totals = match slots {
            Some(slots) => {
                slots.iter_mut().fold(identities(b, folds), |totals, (at, guard, own)| {
                    let next = izip!(turn(b, own, *at, &totals), &totals);
                    next.map(|(new, &old)| guard.map_or(new, |holds| b.select(holds, new, old)))
                        .collect()
                })
            }
            None => {
                let range =
                    [thread.share, member.turns(b, &member.columns), thread.team.sharers.into()];
                thread.total(b, folds, range, &mut |b, column, totals| {
                    let mut own = Held::default();
                    let totals = turn(b, &mut own, column, totals);
                    own.store(b, None);
                    totals
                })
            }
        };
        member.folds.is_some().then_some(totals)
    }

    fn store(&self, b: Builder, group: &Group) {
        for (_, guard, own) in self.slots.iter().flatten() {
            when(b, *guard, |b| own.store(b, Some(group)));
        }
        // One thread is about to write what others have read.
        let is_shared = self.thread.team.sharers > 1 || self.thread.is_live.is_some();
        if is_shared && group.written().any(|it| self.held.loaded.contains(&it)) {
            barrier(b);
        }
        when(b, self.thread.is_first(b), |b| self.held.store(b, Some(group)));
    }
}
