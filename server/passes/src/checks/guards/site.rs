//! The guards before one op, and the arithmetic in them. What is known needs no code.

use crate::checks::ledger::Ledger;
use lowerdeck_mlir::{Builder, TypeExt, Value, integer_type};

/// It takes whether all is well, a site, and three indices for the site's message.
pub const GUARD: &str = "lowerdeck.guard";

/// A pass may have given it a C interface.
pub fn is_guard(function: &str) -> bool {
    function.ends_with(GUARD)
}

/// An index, or whether something holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Known(i64),
    Of(Value),
}

use Number::{Known, Of};

pub const TRUE: Number = Known(1);

impl From<Value> for Number {
    fn from(value: Value) -> Self {
        value.constant_integer().map_or(Of(value), |number| Known(number as i64))
    }
}

/// A list that an op keeps as an attribute, with an operand for each of its gaps.
pub fn mixed(fixed: Vec<Option<i64>>, dynamic: &[Value]) -> Vec<Number> {
    let mut dynamic = dynamic.iter().copied().map(Number::from);
    fixed.into_iter().filter_map(|number| number.map(Known).or_else(|| dynamic.next())).collect()
}

pub struct Guards<'a, 'l> {
    pub b: Builder,
    pub place: u32,
    pub ledger: &'a mut Ledger<'l>,
    pub count: usize,
}

impl Guards<'_, '_> {
    fn index(&self, number: Number) -> Value {
        match number {
            Known(number) => self.b.index(number as u64),
            Of(value) => value,
        }
    }

    fn apply(&self, name: &str, x: Number, y: Number) -> Number {
        Of(self.b.apply(name, &[self.index(x), self.index(y)]))
    }

    pub fn add(&self, x: Number, y: Number) -> Number {
        match (x, y) {
            (Known(x), Known(y)) => Known(x.wrapping_add(y)),
            (Known(0), other) | (other, Known(0)) => other,
            _ => self.apply("arith.addi", x, y),
        }
    }

    pub fn mul(&self, x: Number, y: Number) -> Number {
        match (x, y) {
            (Known(x), Known(y)) => Known(x.wrapping_mul(y)),
            (Known(1), other) | (other, Known(1)) => other,
            _ => self.apply("arith.muli", x, y),
        }
    }

    fn compare(&self, test: &str, x: Number, y: Number, known: fn(i64, i64) -> bool) -> Number {
        match (x, y) {
            (Known(x), Known(y)) => Known(known(x, y).into()),
            _ if x == y => Known(known(0, 0).into()),
            _ => Of(self.b.compare(test, self.index(x), self.index(y))),
        }
    }

    pub fn equal(&self, x: Number, y: Number) -> Number {
        self.compare("eq", x, y, |x, y| x == y)
    }

    pub fn at_most(&self, x: Number, y: Number) -> Number {
        self.compare("sle", x, y, |x, y| x <= y)
    }

    /// From zero to just below `size`.
    pub fn within(&self, index: Number, size: Number) -> Number {
        self.compare("ult", index, size, |x, y| (x as u64) < y as u64)
    }

    pub fn and(&self, x: Number, y: Number) -> Number {
        match (x, y) {
            (Of(x), Of(y)) => Of(self.b.and(x, y)),
            (Known(0), _) | (_, Known(0)) => Known(0),
            (Known(_), other) | (other, _) => other,
        }
    }

    pub fn or(&self, x: Number, y: Number) -> Number {
        match (x, y) {
            (Of(x), Of(y)) => Of(self.b.or(x, y)),
            (Known(0), other) | (other, Known(0)) => other,
            _ => TRUE,
        }
    }

    /// Of a ranked tensor or memref; of any other value, none.
    pub fn sizes(&self, shaped: Value) -> Vec<Number> {
        let shape = shaped.r#type().shape().unwrap_or_default().into_iter();
        let size = |(size, axis): (Option<u64>, u64)| match size {
            Some(size) => Known(size as i64),
            None => Of(self.b.dim(shaped, self.b.index(axis))),
        };
        shape.zip(0..).map(size).collect()
    }

    /// `message` follows the op's name, with `{0}` to `{2}` for the values.
    pub fn demand(&mut self, holds: Number, message: &str, values: &[Number]) {
        let holds = match holds {
            Known(0) => self.b.boolean(false),
            Known(_) => return,
            Of(value) => value,
        };
        let site = self.b.number(self.ledger.site(self.place, message).0, integer_type(64));
        let values = values.iter().chain([&Known(0); 3]).take(3).map(|&value| self.index(value));
        self.b.call(GUARD, &[holds, site].into_iter().chain(values).collect::<Vec<_>>(), &[]);
        self.count += 1;
    }

    /// `x` and `y` each name a size, and give it.
    pub fn demand_equal(&mut self, x: (&str, Number), y: (&str, Number)) {
        let message = format!("has sizes that disagree: {} is {{0}}, and {} is {{1}}", x.0, y.0);
        self.demand(self.equal(x.1, y.1), &message, &[x.1, y.1]);
    }
}

/// Nothing, if there is only one axis.
pub fn on_axis(axis: usize, rank: usize) -> String {
    if rank > 1 { format!(" on axis {axis}") } else { String::new() }
}

/// `operand` counts from 0, and is shown from 1.
pub fn axis_of(axis: usize, operand: usize) -> String {
    format!("axis {axis} of operand {}", operand + 1)
}
