//! Puts into words why a job ended before it was done.

use crate::{Limits, limits::mebibytes, protocol::Exit};
use lowerdeck_api::{Diagnostic, Kind, Limit};
use lowerdeck_text::prose::tells_of_no_memory;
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
    /// It sent what makes no sense.
    Broken,
    /// The zygote died, and its jobs with it.
    Orphaned,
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

impl Ending {
    /// `who` is what was at work: "The program", "`cse`". `stderr` is what it printed.
    pub fn describe(self, who: &str, stderr: &str, limits: &Limits) -> Diagnostic {
        let said = |kind, what: &str| Diagnostic::error(kind, format!("{who} {what}."));
        let over = |limit, what: String| Diagnostic::over(limit, format!("{who} {what}."));
        let out_of_memory = || {
            let most = mebibytes(limits.memory);
            over(Limit::Memory, format!("passed the memory limit of {most} (`--max-memory`)"))
        };
        match self {
            Self::Failed(diagnostic) | Self::Caught(diagnostic) => diagnostic,
            Self::Forbidden(number) => said(Kind::ForbiddenCall, &forbidden(number)),
            Self::OutOfTime | Self::Exited(Exit::Signal(libc::SIGXCPU)) => {
                let most = limits.time.as_secs_f64();
                over(
                    Limit::Time,
                    format!("timed out: a job's time limit is {most} s (`--max-time`)"),
                )
            }
            Self::TraceTooLarge => {
                let most = mebibytes(limits.trace);
                over(Limit::Trace, format!("passed the trace size limit of {most} (`--max-trace`)"))
            }
            Self::Exited(Exit::Signal(libc::SIGXFSZ)) => {
                let most = mebibytes(limits.output);
                let what = format!("printed more than the output limit of {most} (`--max-output`)");
                over(Limit::Output, what)
            }
            Self::Exited(Exit::TooManyThreads) => {
                over(Limit::Threads, format!("passed the limit of {} threads", Limits::THREADS))
            }
            Self::Exited(Exit::TooMuchMemory) => out_of_memory(),
            Self::Exited(Exit::NoRoom) => said(
                Kind::Server,
                "was ended while it waited, since the waiting jobs had taken all the memory that the server has for them. Try again",
            ),
            Self::Orphaned => Diagnostic::error(
                Kind::Server,
                "The server's process that starts its jobs, the zygote, has ended, and took this job with it. That is no fault of the program's. Try again.",
            ),
            Self::Exited(_) if tells_of_no_memory(stderr) => out_of_memory(),
            Self::Exited(Exit::Signal(signal)) => {
                let what = match SIGNALS.iter().find(|(number, _)| *number == signal) {
                    Some((_, cause)) => format!("crashed with {cause}"),
                    None if signal == libc::SIGKILL => "was killed from outside (SIGKILL), as the system does when it runs out of memory".into(),
                    None => format!("was ended by signal {signal}"),
                };
                let kind = if signal == libc::SIGSYS { Kind::ForbiddenCall } else { Kind::Crash };
                said(kind, &what).with_facts(|it| it.signal = Some(signal))
            }
            Self::Exited(Exit::Status(status)) => {
                said(Kind::Aborted, &format!("ended its process with status {status}"))
            }
            Self::Broken => said(Kind::Server, "broke its connection to the server"),
        }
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
