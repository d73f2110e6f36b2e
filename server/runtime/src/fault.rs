//! How a program's run is ended from inside it.

use lowerdeck_api::Diagnostic;
use std::sync::OnceLock;

/// Why a program cannot go on, where that is better known here than from a signal.
pub enum Fault {
    /// It called `abort`. `cf.assert` prints its message just before.
    Aborted {
        last_printed: Option<String>,
    },
    OutOfMemory {
        bytes: usize,
    },
    Exited {
        status: i32,
    },
    /// The card or the simulation failed, and says why.
    Gpu(Diagnostic),
    /// Likewise, at an allocation.
    GpuMemory(Diagnostic),
    /// A twin's check has failed.
    Caught(Diagnostic),
}

type Handler = Box<dyn Fn(Fault) + Send + Sync>;

static HANDLER: OnceLock<Handler> = OnceLock::new();

/// The process aborts if the handler returns.
pub fn on_fault(handler: impl Fn(Fault) + Send + Sync + 'static) {
    HANDLER.get_or_init(|| Box::new(handler));
}

pub fn raise(fault: Fault) -> ! {
    if let Some(handler) = HANDLER.get() {
        handler(fault);
    }
    std::process::abort()
}
