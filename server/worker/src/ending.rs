//! Puts into words why a job ended before it was done.

use crate::{Limits, limits::mebibytes, protocol::Exit};
use lowerdeck_api::Diagnostic;
use syscalls::Sysno;

pub enum Ending {
    /// The job said why.
    Failed(Diagnostic),
    /// Likewise, for a twin whose check has failed.
    Caught(Diagnostic),
    Forbidden(i32),
    Exited(Exit),
    OutOfTime,
    TraceTooLarge,
    /// It sent what makes no sense, or the zygote died.
    Broken,
}

const SIGNALS: [(i32, &str); 7] = [
    (libc::SIGSEGV, "a segmentation fault (SIGSEGV): a bad address, or a stack that overflowed"),
    (libc::SIGBUS, "a bus error (SIGBUS)"),
    (libc::SIGFPE, "an arithmetic fault (SIGFPE), such as an integer division by zero"),
    (libc::SIGILL, "an illegal instruction (SIGILL)"),
    (libc::SIGTRAP, "a trap (SIGTRAP)"),
    (libc::SIGABRT, "an abort (SIGABRT)"),
    (libc::SIGSYS, "a system call that the sandbox forbids (SIGSYS)"),
];

/// What a system call is for, by how its name begins.
const PURPOSES: [(&str, &str); 4] = [
    ("open creat", "open a file"),
    ("socket connect bind listen", "open a socket"),
    ("exec clone fork vfork pipe", "start a program"),
    ("kill tgkill tkill ptrace pidfd process_vm", "reach another process"),
];

/// What LLVM, libstdc++ and Rust print when an allocation fails.
const OUT_OF_MEMORY: [&str; 4] =
    ["out of memory", "bad_alloc", "memory allocation of", "Allocation failed"];

impl Ending {
    /// `who` is what was at work: "The program", "`cse`". `stderr` is what it printed.
    pub fn describe(self, who: &str, stderr: &str, limits: &Limits) -> Diagnostic {
        let out_of_memory =
            || format!("passed the memory limit of {} (`--max-memory`)", mebibytes(limits.memory));
        let what = match self {
            Self::Failed(diagnostic) | Self::Caught(diagnostic) => return diagnostic,
            Self::Forbidden(number) => forbidden(number),
            Self::OutOfTime | Self::Exited(Exit::Signal(libc::SIGXCPU)) => {
                format!(
                    "timed out: a job's time limit is {} s (`--max-time`)",
                    limits.time.as_secs_f64()
                )
            }
            Self::TraceTooLarge => {
                format!(
                    "passed the trace size limit of {} (`--max-trace`)",
                    mebibytes(limits.trace)
                )
            }
            Self::Exited(Exit::Signal(libc::SIGXFSZ)) => {
                format!(
                    "printed more than the output limit of {} (`--max-output`)",
                    mebibytes(limits.output)
                )
            }
            Self::Exited(Exit::TooManyThreads) => {
                format!("passed the limit of {} threads", Limits::THREADS)
            }
            Self::Exited(Exit::TooMuchMemory) => out_of_memory(),
            Self::Exited(_) if OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign)) => {
                out_of_memory()
            }
            Self::Exited(Exit::Signal(signal)) => {
                let known = SIGNALS.iter().find(|(number, _)| *number == signal);
                known.map_or(format!("was ended by signal {signal}"), |(_, cause)| {
                    format!("crashed with {cause}")
                })
            }
            Self::Exited(Exit::Status(status)) => format!("ended its process with status {status}"),
            Self::Broken => "broke its connection to the server".into(),
        };
        Diagnostic::error(format!("{who} {what}."))
    }
}

fn forbidden(number: i32) -> String {
    let call = usize::try_from(number).ok().and_then(Sysno::new);
    let name = call.map_or(number.to_string(), |call| call.name().to_owned());
    let purpose =
        PURPOSES.iter().find(|(starts, _)| starts.split(' ').any(|start| name.starts_with(start)));
    let purpose = purpose.map_or("make a system call", |(_, purpose)| purpose);
    let usual = if purpose == "start a program" {
        ", as `system`, `popen`, `fork` and `exec` do"
    } else {
        ""
    };
    format!("tried to {purpose} (`{name}`{usual}), which the sandbox forbids")
}
