//! Builds a program's checked twin: the same source by the same passes, with guards put in before
//! them and shadows after. `docs/checks.md` has the design.

mod guards;
mod ledger;
mod marks;
mod shadow;
mod twin;

pub use twin::Twin;
