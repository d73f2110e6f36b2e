//! What a study needs of the server or the command line.

use lowerdeck_api::{Diagnostic, Request, Trace};
use lowerdeck_text::lit::{Invocation, Invoked};
use std::fmt::Display;

pub trait Runner: Sync {
    /// Why there is no trace, such as a full queue. A program's own mistakes are in its trace.
    type Error: Display + Send;

    /// Gives a trace with every step's text. Dropping the future ends the job.
    fn execute(&self, request: Request) -> impl Future<Output = Result<Trace, Self::Error>> + Send;

    /// Likewise, for a request that may well fail, and whose error needs no fix.
    fn probe(&self, request: Request) -> impl Future<Output = Result<Trace, Self::Error>> + Send {
        self.execute(request)
    }
}

/// A runner that also has LLVM's own programs.
pub trait Invoker: Runner {
    /// The inner error says why the program was not run, or did not end.
    fn invoke(
        &self,
        invocation: Invocation,
    ) -> impl Future<Output = Result<Result<Invoked, Diagnostic>, Self::Error>> + Send;
}
