//! A count of operations that the compiler writes down, and a run works out.

use serde::{Deserialize, Serialize};

/// A number that is known once the inputs are, in postfix order.
pub type Formula = Vec<Symbol>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Symbol {
    Number(f64),
    /// Of an input, along an axis.
    Size(usize, usize),
    /// An input that is an integer.
    Argument(usize),
    /// The elements of the largest output.
    Elements,
    Add,
    Subtract,
    Multiply,
    Most,
    /// Of a loop, from how far it goes and its step.
    Turns,
}

/// The floating-point operations of a call of the program's own entry.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flops {
    pub formula: Formula,
    pub has_doubles: bool,
}
