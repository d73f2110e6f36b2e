//! Runs one fixed program, confined like a job: it reads the files that it was given, and prints.

#![allow(unsafe_code)]

use crate::{
    Limits,
    limits::mebibytes,
    sandbox::{self, HARMLESS, NO_LANDLOCK, Outcome, at_most},
};
use landlock::{AccessFs, PathBeneath, PathFd, RulesetCreatedAttr};
use lowerdeck_text::prose::tells_of_no_memory;
use rustix::{
    fs::{CWD, Mode, OFlags, ResolveFlags},
    process::{Resource, Rlimit, Signal, set_parent_process_death_signal, setrlimit},
};
use seccompiler::{BpfProgram, SeccompAction, SeccompCmpOp::MaskedEq};
use std::{
    fs::File,
    io,
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::process::ExitStatusExt,
    },
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    time::{Duration, SystemTime},
};
use syscalls::Sysno::{self, *};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    process::Command,
};

/// Where LLVM is installed.
pub const TOOLCHAIN: &str = env!("MLIR_SYS_220_PREFIX");

/// Landlock decides which files these reach.
const FOR_FILES: &[Sysno] = &[openat, pread64, fstat, newfstatat, statx, fcntl, readlink, getcwd];

#[cfg(target_arch = "x86_64")]
const FOR_STARTING: &[Sysno] = &[execve, set_tid_address, arch_prctl];
#[cfg(not(target_arch = "x86_64"))]
const FOR_STARTING: &[Sysno] = &[execve, set_tid_address];

/// Address space for the program's own code and libraries.
const CODE: u64 = 512 << 20;

/// A program, and the libraries that it needs to start.
pub struct Tool {
    program: PathBuf,
    libraries: Vec<PathBuf>,
    threads: bool,
}

impl Tool {
    pub async fn find(program: PathBuf) -> io::Result<Self> {
        // With this variable the loader lists them, and does not run the program.
        let listed = command(&program).env("LD_TRACE_LOADED_OBJECTS", "1").output().await?.stdout;
        let listed = String::from_utf8_lossy(&listed);
        let libraries = listed
            .lines()
            .filter_map(|line| Some(PathBuf::from(line[line.find('/')?..].rsplit_once(" (")?.0)));
        let libraries = libraries.chain(["/etc/ld.so.cache".into()]).collect();
        Ok(Self { libraries, program, threads: false })
    }

    /// For a program that cannot be told to do without. It can still start no process.
    pub fn with_threads(self) -> Self {
        Self { threads: true, ..self }
    }

    pub async fn run(
        &self,
        arguments: &[String],
        readable: Vec<&Path>,
        limits: &Limits,
    ) -> io::Result<Output> {
        self.feed(arguments, &[], readable, limits).await
    }

    /// When it or a library was last written, in milliseconds since 1970.
    pub fn modified(&self) -> io::Result<u64> {
        let of = |file: &PathBuf| file.metadata()?.modified();
        let libraries = self.libraries.iter().filter_map(|it| of(it).ok());
        let last = libraries.fold(of(&self.program)?, SystemTime::max);
        Ok(last.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as u64)
    }

    /// As [`Self::run`], with a standard input.
    pub async fn feed(
        &self,
        arguments: &[String],
        input: &[u8],
        readable: Vec<&Path>,
        limits: &Limits,
    ) -> io::Result<Output> {
        let programs = self.libraries.iter().chain([&self.program]).map(PathBuf::as_path);
        let confinement = Confinement::new(readable, programs.collect(), self.threads, limits)?;
        let mut command = command(&self.program);
        // Else each thread would reserve address space of its own.
        command.env("MALLOC_ARENA_MAX", "1");
        // SAFETY: `enter` only makes system calls, which is all that may happen after a fork.
        unsafe { command.args(arguments).pre_exec(move || confinement.enter()) };
        supervise(command, input, limits).await
    }
}

/// This binary, with a hidden command.
pub fn own_command(name: &str) -> Command {
    // This path leads to the running binary even after an upgrade has replaced its file.
    let mut command = command(Path::new("/proc/self/exe"));
    command.arg0("lowerdeck").arg(name);
    command
}

fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    // Set when the toolchain was unpacked outside the system's folders.
    let libraries = option_env!("LOWERDECK_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path));
    command.env_clear().envs(libraries).current_dir("/").kill_on_drop(true);
    command
}

/// For a hidden command that is a tool itself. It must still have one thread.
pub fn confine_self(readable: Vec<&Path>, limits: &Limits) -> io::Result<()> {
    Confinement::new(readable, Vec::new(), false, limits)?.enter()
}

/// Lets every other process go first.
pub fn lower_priority() -> io::Result<()> {
    Ok(rustix::process::nice(10).map(drop)?)
}

pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub failure: Option<Failure>,
}

/// What became of a program that did not succeed. Its words follow the program's name.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("ran past the time limit of {} s", .0.as_secs_f32())]
    OutOfTime(Duration),
    #[error("printed more than the output limit of {}", mebibytes(*.0))]
    TooMuchOutput(u64),
    #[error("ran past the memory limit of {}", mebibytes(*.0))]
    OutOfMemory(u64),
    #[error("crashed ({0})")]
    Crashed(ExitStatus),
    #[error("failed ({0})")]
    Refused(ExitStatus),
    /// It ended well, and did not print what it was run for.
    #[error("gave no records")]
    Silent,
}

/// Holds a command to the limits on time and output. Dropping the future ends it.
pub async fn supervise(mut command: Command, input: &[u8], limits: &Limits) -> io::Result<Output> {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (stdin, out, err) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let feed = async {
        // A program that ends early explains itself on stderr.
        let _ = stdin.expect("it was piped").write_all(input).await;
        Ok(())
    };
    let work = async {
        let most = limits.output;
        tokio::try_join!(feed, collect(out, &mut stdout, most), collect(err, &mut stderr, most))?;
        child.wait().await
    };
    let ended = tokio::time::timeout(limits.time, work).await;
    let stderr = String::from_utf8_lossy(&stderr).into_owned();
    let failure = match ended {
        Err(_) => Some(Failure::OutOfTime(limits.time)),
        Ok(Err(error)) if error.kind() == io::ErrorKind::FileTooLarge => {
            Some(Failure::TooMuchOutput(limits.output))
        }
        Ok(Err(error)) => return Err(error),
        Ok(Ok(status)) if status.success() => None,
        Ok(Ok(_)) if tells_of_no_memory(&stderr) => Some(Failure::OutOfMemory(limits.memory)),
        Ok(Ok(status)) if status.signal().is_some() => Some(Failure::Crashed(status)),
        Ok(Ok(status)) => Some(Failure::Refused(status)),
    };
    Ok(Output { stdout, stderr, failure })
}

async fn collect(
    stream: Option<impl AsyncRead + Unpin>,
    into: &mut Vec<u8>,
    most: u64,
) -> io::Result<()> {
    let count =
        stream.expect("it was piped").take(most.saturating_add(1)).read_to_end(into).await?;
    if count as u64 > most { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
}

/// Made beforehand, so that entering it needs no memory.
struct Confinement {
    limits: [(Resource, Rlimit); 4],
    /// Landlock's ruleset and seccomp's filter.
    sandbox: Option<(OwnedFd, BpfProgram)>,
}

impl Confinement {
    fn new(
        readable: Vec<&Path>,
        programs: Vec<&Path>,
        threads: bool,
        limits: &Limits,
    ) -> io::Result<Self> {
        let sandbox =
            limits.sandboxed.then(|| Self::sandbox(readable, programs, threads)).transpose();
        let wanted = [
            (Resource::As, limits.memory.saturating_add(CODE)),
            (Resource::Cpu, limits.time.as_secs().saturating_add(2)),
            (Resource::Fsize, 0),
            (Resource::Core, 0),
        ];
        Ok(Self {
            limits: wanted.map(|(resource, wanted)| (resource, at_most(resource, wanted))),
            sandbox: sandbox.map_err(|error| io::Error::other(error.to_string()))?,
        })
    }

    fn sandbox(
        readable: Vec<&Path>,
        programs: Vec<&Path>,
        threads: bool,
    ) -> Outcome<(OwnedFd, BpfProgram)> {
        let mut calls = [HARMLESS, FOR_FILES].concat();
        calls.extend(FOR_STARTING.iter().filter(|_| !programs.is_empty()));
        // A filter cannot see the flags of `clone3`. On `ENOSYS` libc turns to `clone`.
        calls.retain(|call| *call != clone3);
        let (mut rules, thread) = (sandbox::unconditional(&calls), libc::CLONE_THREAD as u64);
        if threads {
            rules.insert(clone.id().into(), vec![sandbox::argument(0, MaskedEq(thread), thread)?]);
        }
        let refusal =
            SeccompAction::Errno(if threads { libc::ENOSYS } else { libc::EACCES } as u32);
        let filter = sandbox::filter(rules, SeccompAction::Allow, refusal)?;

        let mut ruleset = sandbox::empty_ruleset()?;
        // A link or a folder may have taken the place of a file since that was listed.
        for file in readable.into_iter().filter_map(|it| plain_file(it, ResolveFlags::NO_SYMLINKS))
        {
            ruleset = ruleset.add_rule(PathBeneath::new(file, AccessFs::ReadFile))?;
        }
        for file in programs.into_iter().filter_map(|it| plain_file(it, ResolveFlags::empty())) {
            let rights = AccessFs::ReadFile | AccessFs::Execute;
            ruleset = ruleset.add_rule(PathBeneath::new(file, rights))?;
        }
        // For a tool that must have an output file.
        let nowhere = PathBeneath::new(PathFd::new("/dev/null")?, AccessFs::WriteFile);
        let ruleset = ruleset.add_rule(nowhere)?;
        Ok((Option::<OwnedFd>::from(ruleset).ok_or(NO_LANDLOCK)?, filter))
    }

    fn enter(&self) -> io::Result<()> {
        set_parent_process_death_signal(Some(Signal::KILL))?;
        self.limits.iter().try_for_each(|(resource, limit)| setrlimit(*resource, *limit))?;
        let Some((ruleset, filter)) = &self.sandbox else { return Ok(()) };
        rustix::thread::set_no_new_privs(true)?;
        // SAFETY: the call takes a descriptor, which is open, and flags.
        if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } != 0 {
            return Err(io::Error::last_os_error());
        }
        seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
    }
}

fn plain_file(path: &Path, how: ResolveFlags) -> Option<File> {
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::openat2(CWD, path, flags, Mode::empty(), how).ok()?);
    file.metadata().ok()?.is_file().then_some(file)
}
