//! The branches and the sequential loops of `scf`, with values of every type carried through.

use super::{
    elementwise::{binary_with, compare, convert, select},
    operands::{carried, condition, of_type, position, successors},
};
use crate::{
    array::Array,
    machine::{Machine, Value},
    number::Elem,
    program::{Block, list},
    types::Type,
    writer::{Room, Step, Writer},
};
use itertools::{Itertools, izip};

pub const STEPS: &[(Room, Step)] = &[
    (Room::Scalars, for_loop),
    (Room::Scalars, for_loop),
    (Room::Scalars, while_loop),
    (Room::Scalars, branch),
    (Room::Scalars, switch),
    (Room::Scalars, region),
    (Room::Scalars, whole_select),
];

/// `%a = %b, ...`
pub fn bindings(arguments: &[Value], values: &[Value]) -> String {
    list(izip!(arguments, values).map(|(argument, value)| format!("{argument} = {value}")))
}

/// Runs a block for each counter, and hands what it yields to the next round.
pub fn iterate(
    m: &mut Machine,
    body: &Block,
    counters: impl IntoIterator<Item = Array>,
    inits: &[Value],
) -> Option<Vec<Array>> {
    let inits = m.all(inits);
    counters.into_iter().try_fold(inits, |state, it| body.run(m, [vec![it], state].concat()))
}

/// A block that yields values like these.
pub fn arm(w: &mut Writer, terminator: &str, models: &[Value]) -> Option<Block> {
    w.block(&[], Room::Anything, |w, _| {
        w.steps(&[]);
        let results = successors(w, models);
        w.end(terminator, results)
    })
}

fn for_loop(w: &mut Writer) -> Option<Vec<Value>> {
    let elem = Some(w.elem()).filter(|it| matches!(it, Elem::Int(7..)) && w.one_in(3));
    let counter = Type::scalar(elem.unwrap_or(Elem::Index));
    let (elem, inits) = (counter.elem, carried(w));
    let bounds = [w.rng.i128(-3..=2), w.rng.i128(-1..=7), w.rng.i128(1..=3)];
    let [low, mut high, step] = bounds.map(|n| w.given(&counter, Array::scalar(elem.whole(n))));
    if w.one_in(3) {
        let computed = position(w, 6);
        high = convert(w, computed, elem, true);
    }
    let types = w.types(&inits);
    let body = w.block(&[&[counter], &types[..]].concat(), Room::Anything, |w, arguments| {
        w.steps(arguments);
        let results = successors(w, &inits);
        w.end("scf.yield", results)
    })?;
    let text = format!(
        "scf.for {} = {low} to {high} step {step} iter_args({}) -> ({}) : {elem} $",
        body.arguments[0],
        bindings(&body.arguments[1..], &inits),
        list(&types),
    );
    Some(w.op_with_blocks(&types, text, vec![body], move |m, blocks| {
        let [low, high, step] = [low, high, step].map(|it| m[it].first().signed(elem));
        let counters = (low?..high?).step_by(step? as usize);
        iterate(m, &blocks[0], counters.map(|n| Array::scalar(elem.whole(n))), &inits)
    }))
}

fn while_loop(w: &mut Writer) -> Option<Vec<Value>> {
    let (start, limit) = (w.index(0), position(w, 5));
    let inits = [vec![start], carried(w)].concat();
    let types = w.types(&inits);
    let before = w.block(&types, Room::Anything, |w, arguments| {
        let mut passed = arguments.to_vec();
        if w.rng.bool() {
            w.steps(arguments);
            passed = [&arguments[..1], &successors(w, &arguments[1..])].concat();
        }
        let goes_on = compare(w, "slt", arguments[0], limit);
        let text = format!("scf.condition({goes_on}) {}", w.typed(&passed));
        Some((text, [vec![goes_on], passed].concat()))
    })?;
    let after = w.block(&types, Room::Anything, |w, arguments| {
        w.steps(arguments);
        let next = binary_with(w, "addi", arguments[0], 1);
        let results = [vec![next], successors(w, &arguments[1..])].concat();
        w.end("scf.yield", results)
    })?;
    let (bound, listed) = (bindings(&before.arguments, &inits), list(&types));
    let text = format!("scf.while ({bound}) : ({listed}) -> ({listed}) $ do $");
    let blocks = vec![before, w.labelled(after)];
    Some(w.op_with_blocks(&types, text, blocks, move |m, blocks| {
        let mut state = m.all(&inits);
        loop {
            state = blocks[0].run(m, state)?;
            if !state.remove(0).first().truth()? {
                return Some(state);
            }
            state = blocks[1].run(m, state)?;
        }
    }))
}

fn branch(w: &mut Writer) -> Option<Vec<Value>> {
    let (test, models) = (condition(w), carried(w));
    let arms = vec![arm(w, "scf.yield", &models)?, arm(w, "scf.yield", &models)?];
    let types = w.types(&models);
    let text = format!("scf.if {test} -> ({}) $ else $", list(&types));
    Some(w.op_with_blocks(&types, text, arms, move |m, arms| {
        arms[usize::from(!m[test].first().truth()?)].run(m, Vec::new())
    }))
}

fn switch(w: &mut Writer) -> Option<Vec<Value>> {
    // Some keys differ only in their high bits.
    const KEYS: [i64; 8] = [0, 1, 2, 3, -1, 1 << 32, (1 << 32) + 1, i64::MIN];
    let cases = (0..w.between(1, 3)).map(|_| w.choose(&KEYS)).unique().collect_vec();
    let given = Array::scalar(Elem::Index.whole(w.choose(&KEYS).into()));
    let key =
        if w.rng.bool() { position(w, 4) } else { w.given(&Type::scalar(Elem::Index), given) };
    let models = carried(w);
    let arms = (0..=cases.len()).map(|_| arm(w, "scf.yield", &models)).collect::<Option<_>>()?;
    let (types, listed) =
        (w.types(&models), cases.iter().map(|it| format!("case {it} $\n")).join(""));
    let text = format!("scf.index_switch {key} -> {}\n{listed}default $", list(&types));
    Some(w.op_with_blocks(&types, text, arms, move |m, arms| {
        let key = m[key].first().signed(Elem::Index)?;
        let taken = cases.iter().position(|&case| key == case.into());
        arms[taken.unwrap_or(cases.len())].run(m, Vec::new())
    }))
}

fn region(w: &mut Writer) -> Option<Vec<Value>> {
    let models = carried(w);
    let (types, body) = (w.types(&models), arm(w, "scf.yield", &models)?);
    let text = format!("scf.execute_region -> ({}) $", list(&types));
    Some(w.op_with_blocks(&types, text, vec![body], |m, blocks| blocks[0].run(m, Vec::new())))
}

fn whole_select(w: &mut Writer) -> Option<Vec<Value>> {
    let (test, a) = (condition(w), carried(w)[0]);
    let b = of_type(w, &w.ty(a));
    Some(vec![select(w, test, a, b)])
}
