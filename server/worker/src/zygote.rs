//! The process that job processes are forked from. It has one thread, and never sees a job's text.
//!
//! Its standard input is a socket. A message there has a new job's profile and four descriptors.

#![allow(unsafe_code)]

use crate::{
    Limits,
    code::Code,
    gpu, job,
    protocol::{self, Exit, Profile, control},
    sandbox::status_field,
    tool,
};
use lowerdeck_api::Request;
use lowerdeck_compiler::{Rehearsal, Settings, Twin};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg},
    process::{self, DumpableBehavior, Pid, PidfdFlags, Signal, WaitOptions},
    stdio,
};
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    io::{self, IoSliceMut, Read},
    mem::MaybeUninit,
    os::fd::{AsFd, AsRawFd, OwnedFd},
    time::{Duration, Instant},
};

/// The first argument that makes the binary call [`zygote_main`].
pub const ZYGOTE_COMMAND: &str = "__zygote";

/// The kernel's limit on threads is per user, and it has none on resident memory. So both are
/// watched from here, this often.
const PATROL: Duration = Duration::from_millis(100);

/// The first message on the socket.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub limits: Limits,
    pub warm_up: bool,
    /// The jobs that are stopped may have as much memory as this many that run.
    pub slots: u64,
}

impl protocol::Message for Setup {}

struct Child {
    pid: Pid,
    /// Readable once the child has ended.
    pidfd: OwnedFd,
    /// Gone once the pool has closed it.
    control: Option<File>,
    /// The most that it may have resident. Only a job with a card can pass this.
    max_resident: u64,
    /// Why the patrol ended it.
    offence: Option<Exit>,
    is_stopped: bool,
}

struct Zygote {
    setup: Setup,
    settings: Settings,
    /// What a job is likely to run.
    code: Code,
    children: Vec<Child>,
}

pub fn zygote_main() -> io::Result<()> {
    // It was started as /proc/self/exe, and would be listed as `exe`.
    rustix::thread::set_name(c"lowerdeck")?;
    // The server must stay quick to answer while jobs fill the cores.
    tool::lower_priority()?;
    let setup: Setup = protocol::receive(File::from(stdio::stdin().try_clone_to_owned()?))?;
    // SAFETY: plain settings. One arena keeps threads from reserving address space, and a heap that
    // is not trimmed spares jobs from faulting the same pages in twice.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 256 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
    }
    lowerdeck_runtime::load_libraries()?;
    lowerdeck_compiler::initialize();
    let max_passes = setup.limits.passes;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let settings = Settings {
        max_passes,
        cores,
        libdevice: read_libdevice(),
        patterns: None,
        visit: None,
        weights: Vec::new(),
    };
    let code = if setup.warm_up { warm_up(&settings) } else { Code::default() };
    Zygote { setup, settings, code, children: Vec::new() }.serve()
}

fn read_libdevice() -> Option<&'static [u8]> {
    let path = gpu::libdevice()?;
    let complain = |error: &_| eprintln!("lowerdeck: cannot read {}: {error}", path.display());
    Some(fs::read(&path).inspect_err(complain).ok()?.leak())
}

/// Fills the tables that MLIR, LLVM and our own code build on first use.
fn warm_up(settings: &Settings) -> Code {
    let kernel = Request { kernel: Some("tanh".into()), ..Request::default() };
    let flags = Request { pipeline: Some("mlir-opt --cse | cat".into()), ..kernel.clone() };
    for request in [kernel, flags] {
        drop(lowerdeck_compiler::compile(&request, settings, Rehearsal::default(), &mut drop));
    }
    let source = "func.func @f(%m: memref<?xi8>, %i: index) -> i8 {
      %x = memref.load %m[%i] : memref<?xi8>
      %y = arith.shli %x, %x : i8
      return %y : i8
    }";
    let request = Request { source: Some(source.into()), ..Request::default() };
    drop(Twin::default().build(&request, settings));
    // Without it, jobs are only a little slower.
    Code::in_use().unwrap_or_default()
}

impl Zygote {
    /// Returns when the pool has gone. The children then die with this process.
    fn serve(&mut self) -> io::Result<()> {
        let mut patrolled = Instant::now();
        loop {
            let (wants_job, ready) = self.wait()?;
            for (index, [ended, spoke]) in ready.into_iter().enumerate().rev() {
                if ended {
                    self.reap(index)?;
                } else if spoke {
                    self.obey(index);
                }
            }
            if wants_job {
                let Some((profile, descriptors)) = receive_order()? else { return Ok(()) };
                // If this fails the descriptors close, and the pool tells its client.
                let _ = self.fork(profile, descriptors);
            }
            if patrolled.elapsed() >= PATROL {
                patrolled = Instant::now();
                self.patrol();
            }
        }
    }

    /// Whether the pool has spoken, and for each child whether it has ended and has an order.
    fn wait(&self) -> io::Result<(bool, Vec<[bool; 2]>)> {
        let mut watched = vec![PollFd::from_borrowed_fd(stdio::stdin(), PollFlags::IN)];
        for child in &self.children {
            let control = child.control.as_ref().map_or(child.pidfd.as_fd(), File::as_fd);
            watched.extend(
                [child.pidfd.as_fd(), control]
                    .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)),
            );
        }
        let timeout = Timespec::try_from(PATROL).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
        let ready: Vec<_> = watched.iter().map(|fd| !fd.revents().is_empty()).collect();
        Ok((ready[0], ready[1..].as_chunks().0.to_vec()))
    }

    fn fork(&mut self, profile: Profile, descriptors: [OwnedFd; 4]) -> io::Result<()> {
        let [channel, control, stdout, stderr] = descriptors;
        let zygote = process::getpid();
        let address_space = status_field(zygote, "VmSize:").unwrap_or(0) * 1024;
        // SAFETY: this process has one thread, so the child may do anything.
        let pid = match unsafe { libc::fork() } {
            -1 => return Err(io::Error::last_os_error()),
            pid => Pid::from_raw(pid),
        };
        let Some(pid) = pid else {
            let (limits, choice) = (&self.setup.limits, gpu::choice_of_card());
            let settings = self.settings.clone();
            match become_job(&channel, &stdout, &stderr, zygote).map(|()| profile) {
                Ok(Profile::Cpu) => job::main(limits, settings, address_space, &self.code),
                Ok(Profile::CpuInHaste) => {
                    job::main(limits, settings, address_space, &Code::default())
                }
                Ok(Profile::Card) => job::main_with_card(limits, choice),
                Err(_) => std::process::abort(),
            }
        };
        let pidfd = process::pidfd_open(pid, PidfdFlags::empty())?;
        self.children.push(Child {
            pid,
            pidfd,
            control: Some(control.into()),
            max_resident: address_space.saturating_add(self.setup.limits.memory),
            offence: None,
            is_stopped: false,
        });
        Ok(())
    }

    fn obey(&mut self, index: usize) {
        let (child, mut order) = (&mut self.children[index], [0]);
        match child.control.as_ref().map(|mut socket| socket.read(&mut order)) {
            Some(Ok(1)) => {
                child.is_stopped = order[0] == control::STOP;
                child.signal(if child.is_stopped { Signal::STOP } else { Signal::CONT });
            }
            _ => {
                child.control = None;
                child.signal(Signal::KILL);
            }
        }
    }

    fn reap(&mut self, index: usize) -> io::Result<()> {
        let child = self.children.remove(index);
        let status =
            process::waitpid(Some(child.pid), WaitOptions::empty())?.map(|(_, status)| status);
        let exit = match status.and_then(|status| status.terminating_signal()) {
            Some(signal) => Exit::Signal(signal),
            None => Exit::Status(status.and_then(|status| status.exit_status()).unwrap_or(0)),
        };
        if let Some(control) = &child.control {
            // The pool may have lost interest.
            let _ = protocol::send(control, child.offence.unwrap_or(exit));
        }
        Ok(())
    }

    fn patrol(&mut self) {
        for child in &mut self.children {
            let limits = [
                ("Threads:", Limits::THREADS, Exit::TooManyThreads),
                ("VmRSS:", child.max_resident / 1024, Exit::TooMuchMemory),
            ];
            let passed = limits.iter().find(|it| status_field(child.pid, it.0) > Some(it.1));
            if let Some(&(.., offence)) = passed {
                child.offence = Some(offence);
                child.signal(Signal::KILL);
            }
        }
        // Each begins with the zygote's own pages, which it shares.
        let resident = |pid| status_field(pid, "RssAnon:").unwrap_or(0) * 1024;
        let stopped = self.children.iter_mut().filter(|it| it.is_stopped);
        let stopped =
            stopped.map(|it| (resident(it.pid).saturating_sub(resident(process::getpid())), it));
        let stopped: Vec<_> = stopped.collect();
        if stopped.iter().map(|it| it.0).sum::<u64>()
            > self.setup.limits.memory.saturating_mul(self.setup.slots)
            && let Some((_, largest)) = stopped.into_iter().max_by_key(|it| it.0)
        {
            largest.offence = Some(Exit::NoRoom);
            largest.signal(Signal::KILL);
        }
    }
}

impl Child {
    fn signal(&self, signal: Signal) {
        // It may have just ended.
        let _ = process::pidfd_send_signal(&self.pidfd, signal);
    }
}

fn receive_order() -> io::Result<Option<(Profile, [OwnedFd; 4])>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let (mut ancillary, mut byte) = (RecvAncillaryBuffer::new(&mut space), [0]);
    recvmsg(stdio::stdin(), &mut [IoSliceMut::new(&mut byte)], &mut ancillary, RecvFlags::empty())?;
    let others = [Profile::CpuInHaste, Profile::Card];
    let profile = others.into_iter().find(|it| byte == [*it as u8]).unwrap_or(Profile::Cpu);
    Ok(ancillary.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(descriptors) => {
            Some((profile, descriptors.collect::<Vec<_>>().try_into().ok()?))
        }
        _ => None,
    }))
}

/// Leaves the new process with its own descriptors and nothing of the zygote's or another job's.
fn become_job(
    channel: &OwnedFd,
    stdout: &OwnedFd,
    stderr: &OwnedFd,
    zygote: Pid,
) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    stdio::dup2_stdin(File::options().read(true).write(true).open("/dev/null")?)?;
    stdio::dup2_stdout(stdout)?;
    stdio::dup2_stderr(stderr)?;
    // SAFETY: the owners of the closed descriptors are never dropped, since a job never returns.
    let kept = unsafe {
        libc::clearenv();
        libc::dup2(channel.as_raw_fd(), job::CHANNEL) >= 0
            && libc::close_range(job::CHANNEL as u32 + 1, u32::MAX, 0) == 0
    };
    if kept && process::getppid() == Some(zygote) {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}
