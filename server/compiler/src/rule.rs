//! A rule of the planner: which passes take which ops.

use lowerdeck_text::pipeline::Mode::{self, Plain};

use For::{Kernels, Mixed, NoTfOps, Others, TfOps};

/// Which programs a rule is for, by what their source holds.
#[derive(Clone, Copy, PartialEq)]
pub enum For {
    Any,
    /// Those of `tf` ops alone, so that a pass may do to every op what a `tf` op asks for.
    Kernels,
    /// Those with `tf` ops and ops of their own, which must mean what they would mean alone.
    Mixed,
    /// Both of these.
    TfOps,
    /// All but kernels.
    Others,
    /// Those with no `tf` op.
    NoTfOps,
    /// Programs with the user's own rewrites, whose `scf.forall` is meant for the CPU's threads.
    Rewritten,
}

impl For {
    /// `program` is `Kernels`, `Mixed`, or `Others` for one with no `tf` op.
    pub fn covers(self, program: Self) -> bool {
        [Self::Any, program].contains(&self)
            || matches!(
                (self, program),
                (TfOps, Kernels | Mixed) | (Others, Mixed) | (NoTfOps, Others)
            )
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It removes the ops that it matches, so a message about such an op may name it.
    Takes,
    /// It only readies them for a later rule.
    Prepares,
    /// Likewise, and without it that rule would give a wrong answer.
    Mends,
    /// It is no rule: the back end's own go in its place.
    Room(Room),
}

/// The places in the order of lowering where back ends differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Room {
    /// While a program's own structured ops can still be told from those that `tf` ops become.
    OwnOps,
    /// After `tf` ops have become upstream's.
    Calls,
    /// When all that is done to tensors is done by structured ops.
    Tensors,
    /// Where structured ops become loops.
    Loops,
    /// After the math library has been inlined.
    Threads,
    /// Before launches are outlined.
    Launches,
}

pub struct Rule {
    pub scope: For,
    /// `Auto` for a schedule, and `Plain` for what stands in for one.
    pub mode: Option<Mode>,
    pub role: Role,
    /// Op names, `prefix*` patterns and the census's `<marks>`.
    pub when: &'static str,
    /// Patterns that rule it out.
    pub unless: &'static str,
    /// Patterns of which the module must have one too, if any are given.
    pub beside: &'static str,
    /// Patterns of which the source must have had one, if any are given.
    pub source: &'static str,
    /// Pipelines, best first. The next is tried if one fails, gets no closer or leads to a dead
    /// end. `$name` stands for a value that the request decides. With no `$shapes`, a rule that
    /// needs them is passed over.
    pub ways: &'static [&'static str],
}

pub const fn take(when: &'static str, ways: &'static [&'static str]) -> Rule {
    let (scope, role) = (For::Any, Role::Takes);
    Rule { scope, mode: None, role, when, unless: "", beside: "", source: "", ways }
}

pub const fn prepare(when: &'static str, ways: &'static [&'static str]) -> Rule {
    Rule { role: Role::Prepares, ..take(when, ways) }
}

pub const fn mend(when: &'static str, ways: &'static [&'static str]) -> Rule {
    Rule { role: Role::Mends, ..take(when, ways) }
}

pub const fn room(room: Room) -> Rule {
    Rule { role: Role::Room(room), ..take("", &[]) }
}

impl Rule {
    /// Whether a message may name its passes as what takes an op.
    pub fn explains(&self) -> bool {
        self.role == Role::Takes
            && self.mode != Some(Plain)
            && self.scope != Mixed
            && self.beside.is_empty()
            && self.source.is_empty()
    }

    pub fn needs_shapes(&self) -> bool {
        self.ways[0].contains("$shapes")
    }

    pub const fn only(self, scope: For) -> Self {
        Self { scope, ..self }
    }

    pub const fn under(self, mode: Mode) -> Self {
        Self { mode: Some(mode), ..self }
    }

    pub const fn if_source_has(self, source: &'static str) -> Self {
        Self { source, ..self }
    }

    pub const fn beside(self, beside: &'static str) -> Self {
        Self { beside, ..self }
    }

    pub const fn unless(self, unless: &'static str) -> Self {
        Self { unless, ..self }
    }
}
