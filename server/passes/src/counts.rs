//! Sizes, strides and places, which cost no ops where they are known at compile time.

use lowerdeck_mlir::{Builder, Value};

/// How many terms of a long sum are added up before their total joins the others.
const BLOCK: i64 = 32;
/// How many blocks within blocks a sum of unknown length gets.
const LEVELS: u32 = 3;

#[derive(Clone, Copy)]
pub struct Count {
    value: Option<Value>,
    /// The number if it is known, and else one to plan with.
    pub guess: i64,
}

impl PartialEq for Count {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value && self.known() == other.known()
    }
}

impl From<i64> for Count {
    fn from(guess: i64) -> Self {
        Self { value: None, guess }
    }
}

impl Count {
    pub fn of(value: Value, guess: i64) -> Self {
        let known = value.constant_integer().map(|number| (number as i64).into());
        known.unwrap_or(Self { value: Some(value), guess })
    }

    pub fn known(self) -> Option<i64> {
        self.value.is_none().then_some(self.guess)
    }

    pub fn is(self, number: i64) -> bool {
        self.known() == Some(number)
    }

    pub fn value(self, b: Builder) -> Value {
        self.value.unwrap_or_else(|| b.index(self.guess as u64))
    }
}

/// From, to, and by.
pub type Range = [Count; 3];

/// Only what is not negative is divided.
pub trait Counting: Copy {
    fn binary(self, name: &str, x: Count, y: Count, fold: fn(i64, i64) -> i64) -> Count;

    fn plus(self, x: Count, y: Count) -> Count {
        match () {
            () if x.is(0) => y,
            () if y.is(0) => x,
            () => self.binary("arith.addi", x, y, i64::wrapping_add),
        }
    }

    fn minus(self, x: Count, y: Count) -> Count {
        if y.is(0) { x } else { self.binary("arith.subi", x, y, i64::wrapping_sub) }
    }

    fn times(self, x: Count, y: Count) -> Count {
        match () {
            () if x.is(0) || y.is(1) => x,
            () if y.is(0) || x.is(1) => y,
            () => self.binary("arith.muli", x, y, i64::saturating_mul),
        }
    }

    fn product(self, factors: impl IntoIterator<Item = Count>) -> Count {
        factors.into_iter().fold(1.into(), |x, y| self.times(x, y))
    }

    fn least(self, x: Count, y: Count) -> Count {
        self.binary("arith.minsi", x, y, i64::min)
    }

    fn most(self, x: Count, y: Count) -> Count {
        self.binary("arith.maxsi", x, y, i64::max)
    }

    fn quotient(self, x: Count, y: Count) -> Count {
        if y.is(1) || x.is(0) { x } else { self.binary("arith.divui", x, y, |x, y| x / y.max(1)) }
    }

    fn remainder(self, x: Count, y: Count) -> Count {
        match y.is(1) || x.is(0) {
            true => 0.into(),
            false => self.binary("arith.remui", x, y, |x, y| x % y.max(1)),
        }
    }

    fn quotient_up(self, x: Count, y: Count) -> Count {
        self.quotient(self.plus(x, self.minus(y, 1.into())), y)
    }

    fn round_up(self, x: Count, to: i64) -> Count {
        self.times(self.quotient_up(x, to.into()), to.into())
    }

    fn round_down(self, x: Count, to: i64) -> Count {
        self.minus(x, self.remainder(x, to.into()))
    }
}

impl Counting for Builder {
    fn binary(self, name: &str, x: Count, y: Count, fold: fn(i64, i64) -> i64) -> Count {
        let value = x.value.or(y.value).map(|_| self.apply(name, &[x.value(self), y.value(self)]));
        Count { value, guess: fold(x.guess, y.guess) }
    }
}

/// One turn of a loop: from its index and the values that it is given, those that it hands on.
pub type Turn<'a> = dyn FnMut(Builder, Count, &[Value]) -> Vec<Value> + 'a;

/// Adds two lists of sums, each to each.
pub type Add<'a> = dyn Fn(Builder, &[Value], &[Value]) -> Vec<Value> + 'a;

/// An `scf.for`, unless it is known to have one turn or none.
pub fn carry(b: Builder, range: Range, carried: &[Value], turn: &mut Turn<'_>) -> Vec<Value> {
    match range.map(Count::known) {
        [Some(from), Some(to), _] if to <= from => carried.to_vec(),
        [Some(from), Some(to), Some(by)] if to - from <= by => turn(b, range[0], carried),
        _ => {
            let guess = range[0].guess;
            let body = |b, index, carried: &[Value]| turn(b, Count::of(index, guess), carried);
            b.repeat(range.map(|it| it.value(b)), carried, body).results()
        }
    }
}

pub fn each(b: Builder, range: Range, mut turn: impl FnMut(Builder, Count)) {
    carry(b, range, &[], &mut |b, index, _| {
        turn(b, index);
        Vec::new()
    });
}

/// As [`carry`] from `zeros`, for sums of floats. Each block of turns starts from zero, and so does
/// each block of blocks, so that no small term is added to a large total.
pub fn sum_in_blocks(
    b: Builder,
    range: Range,
    zeros: &[Value],
    add: &Add<'_>,
    turn: &mut Turn<'_>,
) -> Vec<Value> {
    let levels = match range.map(Count::known) {
        [Some(from), Some(to), Some(by)] => (((to - from) / by - 1) / 2).max(1).ilog(BLOCK),
        _ => LEVELS,
    };
    sum_levels(b, range, levels, zeros, add, turn)
}

fn sum_levels(
    b: Builder,
    [from, to, by]: Range,
    levels: u32,
    zeros: &[Value],
    add: &Add<'_>,
    turn: &mut Turn<'_>,
) -> Vec<Value> {
    if levels == 0 {
        return carry(b, [from, to, by], zeros, turn);
    }
    let block = b.times(by, BLOCK.pow(levels).into());
    carry(b, [from, to, block], zeros, &mut |b, start, totals| {
        let end = b.least(b.plus(start, block), to);
        add(b, totals, &sum_levels(b, [start, end, by], levels - 1, zeros, add, turn))
    })
}
