//! The `affine` dialect: maps, sets, and loop nests whose iterations may depend on each other.

use super::{
    control::{arm, bindings, iterate},
    elementwise::binary_with,
    operands::{carried, position, scalar, some, successors},
};
use crate::{
    array::Array,
    machine::{Machine, Value},
    number::Elem::Index,
    program::list,
    types::{Form, Type},
    writer::{Room, Step, Writer},
};
use itertools::{Itertools, izip};
use std::fmt;

pub const STEPS: &[(Room, Step)] = &[
    (Room::Scalars, apply),
    (Room::Scalars, delinearize),
    (Room::Scalars, |w| for_loop(w, &[])),
    (Room::Anything, |w| for_loop(w, &[])),
    (Room::Anything, nest),
    (Room::Anything, nest),
];

#[derive(Clone)]
enum Expr {
    Dim(usize),
    Constant(i128),
    Binary(Box<Expr>, &'static str, Box<Expr>),
}

impl Expr {
    fn with(self, op: &'static str, n: i128) -> Self {
        Self::Binary(self.into(), op, Self::Constant(n).into())
    }

    fn draw(w: &mut Writer, dims: usize, depth: usize) -> Self {
        if depth == 0 || w.one_in(4) {
            return match dims {
                0 => Self::Constant(w.rng.i128(-4..5)),
                _ => Self::Dim(w.rng.usize(..dims)),
            };
        }
        let left = Self::draw(w, dims, depth - 1);
        match w.choose(&["+", "+", "-", "*", "mod", "floordiv", "ceildiv"]) {
            op @ ("+" | "-") if w.rng.bool() => {
                Self::Binary(left.into(), op, Self::draw(w, dims, depth - 1).into())
            }
            op @ ("+" | "-" | "*") => left.with(op, w.rng.i128(-4..7)),
            op => left.with(op, w.rng.i128(1..7)),
        }
    }

    fn at(&self, m: &Machine, dims: &[Value]) -> Option<i128> {
        Some(match self {
            Self::Dim(dim) => m[dims[*dim]].first().signed(Index)?,
            Self::Constant(n) => *n,
            Self::Binary(a, op, b) => {
                let (a, b) = (a.at(m, dims)?, b.at(m, dims)?);
                match *op {
                    "+" => a + b,
                    "-" => a - b,
                    "*" => a * b,
                    "mod" => a.rem_euclid(b),
                    "floordiv" => a.div_euclid(b),
                    _ => -(-a).div_euclid(b),
                }
            }
        })
    }

    /// With the values themselves for its dimensions, as in `affine.load`.
    fn of(&self, dims: &[impl fmt::Display]) -> String {
        match self {
            Self::Dim(dim) => dims[*dim].to_string(),
            Self::Constant(n) => n.to_string(),
            Self::Binary(a, op, b) => format!("({} {op} {})", a.of(dims), b.of(dims)),
        }
    }
}

fn names(count: usize) -> Vec<String> {
    (0..count).map(|dim| format!("d{dim}")).collect()
}

/// `affine_map<...>(operands)`
fn map(results: &[Expr], dims: &[Value]) -> String {
    let names = names(dims.len());
    let results = list(results.iter().map(|it| it.of(&names)));
    format!("affine_map<({}) -> ({results})>({})", list(&names), list(dims))
}

fn apply(w: &mut Writer) -> Option<Vec<Value>> {
    let small = |w: &mut Writer| {
        let any = scalar(w, Index);
        binary_with(w, "remsi", any, 100)
    };
    let dims = (0..w.between(1, 2)).map(|_| small(w)).collect_vec();
    let (op, count) = w.choose(&[("apply", 1), ("apply", 1), ("min", 2), ("max", 3)]);
    let results = (0..count).map(|_| Expr::draw(w, dims.len(), 3)).collect_vec();
    let text = format!("affine.{op} {}", map(&results, &dims));
    Some(vec![w.op(&Type::scalar(Index), text, move |m| {
        let results: Vec<_> = results.iter().map(|it| it.at(m, &dims)).collect::<Option<_>>()?;
        let result = if op == "min" { results.iter().min() } else { results.iter().max() };
        Some(Array::scalar(Index.whole(*result?)))
    })])
}

fn delinearize(w: &mut Writer) -> Option<Vec<Value>> {
    let basis = [(); 3].map(|()| w.between(1, 5));
    let (linear, listed) = (position(w, basis.iter().product()), list(basis));
    let text = format!("affine.delinearize_index {linear} into ({listed}) : index, index, index");
    let mut parts =
        w.op_with_blocks(&vec![Type::scalar(Index); 3], text, Vec::new(), move |m, _| {
            let n = m.index(linear)?;
            Some(
                [n / basis[2] / basis[1], n / basis[2] % basis[1], n % basis[2]]
                    .map(Array::index)
                    .into(),
            )
        });
    let (a, b, c) = (parts[0], parts[1], parts[2]);
    let text =
        format!("affine.linearize_index [{c}, {a}, {b}] by ({}, {}) : index", basis[0], basis[1]);
    parts.push(w.op(&Type::scalar(Index), text, move |m| {
        Some(Array::index((m.index(c)? * basis[0] + m.index(a)?) * basis[1] + m.index(b)?))
    }));
    Some(parts)
}

/// A loop whose bounds are the greatest of `lows` and the least of `highs`.
fn write_loop(
    w: &mut Writer,
    outer: &[Value],
    [lows, highs]: [Vec<Expr>; 2],
    inits: Vec<Value>,
    body: impl FnOnce(&mut Writer, &[Value], &[Value]) -> Option<()>,
) -> Option<Vec<Value>> {
    let (types, step) = (w.types(&inits), w.choose(&[1, 1, 1, 2, 3]));
    let arguments = [&[Type::scalar(Index)], &types[..]].concat();
    let body = w.block(&arguments, Room::Anything, |w, arguments| {
        body(w, &[outer, &arguments[..1]].concat(), arguments)?;
        let results = successors(w, &inits);
        w.end("affine.yield", results)
    })?;
    let carries = match &inits[..] {
        [] => String::new(),
        _ => {
            format!(" iter_args({}) -> ({})", bindings(&body.arguments[1..], &inits), list(&types))
        }
    };
    let bound = |exprs: &[Expr], choice: &str| match exprs {
        [Expr::Constant(n)] => n.to_string(),
        _ => format!("{choice} {}", map(exprs, outer)),
    };
    let (counter, low, high) = (body.arguments[0], bound(&lows, "max"), bound(&highs, "min"));
    let text = format!("affine.for {counter} = {low} to {high} step {step}{carries} $");
    let outer = outer.to_vec();
    Some(w.op_with_blocks(&types, text, vec![body], move |m, blocks| {
        let low = lows.iter().filter_map(|it| it.at(m, &outer)).max()?;
        let high = highs.iter().filter_map(|it| it.at(m, &outer)).min()?;
        let counters = (low..high).step_by(step).map(|n| Array::scalar(Index.whole(n)));
        iterate(m, &blocks[0], counters, &inits)
    }))
}

/// `outer` has the counters of the affine loops around it.
fn for_loop(w: &mut Writer, outer: &[Value]) -> Option<Vec<Value>> {
    let lows = vec![Expr::Constant(-3), Expr::draw(w, outer.len(), 2)];
    let highs = vec![Expr::Constant(w.rng.i128(2..7)), Expr::draw(w, outer.len(), 2).with("+", 6)];
    let inits = carried(w);
    write_loop(w, outer, [lows, highs], inits, |w, counters, arguments| {
        w.steps(arguments);
        let inner = match w.rng.u8(..4) {
            0 if counters.len() < 3 => for_loop(w, counters),
            1 => branch(w, counters),
            _ => load(w, counters).map(|item| vec![item]),
        };
        w.scope.extend(inner.unwrap_or_default());
        Some(())
    })
}

fn branch(w: &mut Writer, counters: &[Value]) -> Option<Vec<Value>> {
    let (names, counters) = (names(counters.len()), counters.to_vec());
    let test = |w: &mut Writer| (Expr::draw(w, names.len(), 2), w.choose(&[">=", ">=", "=="]));
    let tests = (0..w.between(1, 2)).map(|_| test(w)).collect_vec();
    let models = carried(w);
    let arms = vec![arm(w, "affine.yield", &models)?, arm(w, "affine.yield", &models)?];
    let set = list(tests.iter().map(|(expr, op)| format!("{} {op} 0", expr.of(&names))));
    let (types, set) = (w.types(&models), format!("affine_set<({}) : ({set})>", list(&names)));
    let text = format!("affine.if {set}({}) -> ({}) $ else $", list(&counters), list(&types));
    Some(w.op_with_blocks(&types, text, arms, move |m, arms| {
        let holds = |(expr, op): &(Expr, &str)| {
            expr.at(m, &counters).is_some_and(|n| n == 0 || (n > 0 && *op == ">="))
        };
        arms[usize::from(!tests.iter().all(holds))].run(m, Vec::new())
    }))
}

/// Any indices that stay inside a buffer.
fn subscripts(w: &mut Writer, buffer: Value, counters: &[Value]) -> Option<Vec<Expr>> {
    let shape = w.ty(buffer).shape();
    let one = |size: usize| {
        (size > 0).then(|| Expr::draw(w, counters.len(), 2).with("mod", size as i128))
    };
    shape.into_iter().map(one).collect()
}

fn place(m: &Machine, exprs: &[Expr], counters: &[Value]) -> Option<Vec<usize>> {
    exprs.iter().map(|it| it.at(m, counters)?.try_into().ok()).collect()
}

fn load_at(w: &mut Writer, buffer: Value, at: Vec<Expr>, counters: &[Value]) -> Value {
    let (ty, counters) = (w.ty(buffer), counters.to_vec());
    let text =
        format!("affine.load {buffer}[{}] : {ty}", list(at.iter().map(|it| it.of(&counters))));
    w.op(&Type::scalar(ty.elem), text, move |m| {
        m.load(&m[buffer].clone(), &place(m, &at, &counters)?).map(Array::scalar)
    })
}

fn load(w: &mut Writer, counters: &[Value]) -> Option<Value> {
    let buffer = w.find(|ty| ty.form == Form::MemRef)?;
    let at = subscripts(w, buffer, counters)?;
    Some(load_at(w, buffer, at, counters))
}

/// A loop for each axis of a buffer, around a store. What is loaded may be a neighbour, or come
/// through another view of the same buffer.
fn nest(w: &mut Writer) -> Option<Vec<Value>> {
    let target = some(w, Form::MemRef, 1..=3)?;
    let margin = w.between(0, 1) as i128;
    nest_from(w, target, margin, &[])
}

fn nest_from(w: &mut Writer, target: Value, margin: i128, outer: &[Value]) -> Option<Vec<Value>> {
    let ty = w.ty(target);
    if let Some(dim) = ty.dims.get(outer.len()) {
        let bounds = [margin, dim.size as i128 - margin].map(|n| vec![Expr::Constant(n)]);
        return write_loop(w, outer, bounds, Vec::new(), |w, counters, _| {
            nest_from(w, target, margin, counters).map(drop)
        });
    }
    let covers = |it: &Type| {
        let is_large = izip!(&it.dims, &ty.dims).all(|(a, b)| a.size >= b.size);
        it.form == Form::MemRef && it.rank() == ty.rank() && is_large
    };
    let source = w.find(covers)?;
    let near = (0..ty.rank()).map(|axis| Expr::Dim(axis).with("+", w.rng.i128(-margin..=margin)));
    let near = near.collect();
    let mut items = vec![load_at(w, source, near, outer)];
    items.extend(if w.one_in(3) { load(w, outer) } else { None });
    let room = std::mem::replace(&mut w.room, Room::Scalars);
    w.steps(&[outer, &items].concat());
    w.room = room;
    let own = (0..ty.rank()).map(Expr::Dim).collect();
    let at = if w.one_in(4) { subscripts(w, target, outer)? } else { own };
    let (item, counters) = (scalar(w, ty.elem), outer.to_vec());
    let text =
        format!("affine.store {item}, {target}[{}] : {ty}", list(at.iter().map(|it| it.of(outer))));
    w.effect(text, move |m| {
        m.store(&m[target].clone(), &place(m, &at, &counters)?, m[item].first())
    });
    Some(Vec::new())
}
