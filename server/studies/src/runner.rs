//! What a study needs of the server or the command line.

use lowerdeck_api::{Request, Trace};
use std::fmt::Display;

pub trait Runner: Sync {
    /// Why there is no trace, such as a full queue. A program's own mistakes are in its trace.
    type Error: Display + Send;

    /// Gives a trace with every step's text. Dropping the future ends the job.
    fn execute(&self, request: Request) -> impl Future<Output = Result<Trace, Self::Error>> + Send;
}
