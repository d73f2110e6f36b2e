//! TableGen: its syntax, which we read ourselves, and its records, which LLVM reads.

mod causes;
mod entry;
mod kinds;
mod messages;
mod parts;
mod reading;
mod sites;
pub mod syntax;
mod traits;

pub use entry::{Cause, Detail, Entry, Head, Made};
pub use messages::{Message, MessageKind, messages};
pub use reading::Reading;
