//! What came of a compile or a run, as the playground, a link and a lesson all show it.

pub mod answers;
pub mod comparison;
pub mod diagnostics;
pub mod rates;
mod roofline;
pub mod run;
mod tensor;
