//! Work that is made of several requests.
//!
//! Every "same", "agrees" and "differs" that Lowerdeck says of results comes from [`agreement`].

#![forbid(unsafe_code)]

pub mod agreement;
mod changes;
mod recovery;
mod side;

pub use changes::changes;
pub use recovery::{agreement_in_full, recover};
pub use side::Side;
