//! What a schedule is made for.

use crate::cpu::registers::Registers;

#[derive(Clone, Copy)]
pub struct Machine {
    pub registers: Registers,
    pub threads: i64,
    /// The fewest turns that are worth handing to a thread.
    pub grain: i64,
}
