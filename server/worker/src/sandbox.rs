//! How a job process confines itself: before it reads its job, and again before the user's code.

use crate::Limits;
use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetStatus, Scope,
};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use std::{collections::BTreeMap, error::Error, fs};
use syscalls::Sysno::{self, *};

pub type Outcome<T> = Result<T, Box<dyn Error>>;
pub type Rules = BTreeMap<i64, Vec<SeccompRule>>;

/// Memory, clocks, the process's own threads and signals, and the descriptors that it already has.
#[rustfmt::skip]
pub const HARMLESS: &[Sysno] = &[
    brk, mmap, mremap, munmap, mprotect, madvise,
    read, readv, write, writev, lseek, close, dup3,
    clock_gettime, clock_getres, clock_nanosleep, nanosleep, gettimeofday, times, getrusage,
    setitimer,
    futex, sched_yield, sched_getaffinity, getcpu, set_robust_list, rseq, clone3,
    rt_sigaction, rt_sigprocmask, rt_sigreturn, sigaltstack, restart_syscall,
    getpid, gettid, getrandom, sysinfo, exit, exit_group,
    // Filters only add up.
    seccomp,
];

/// libc tries these on its own and copes when they fail, so they are no reason to end a run.
const TRIED_BY_LIBC: &[Sysno] = &[fstat, newfstatat, statx, ioctl, fcntl, prctl, prlimit64];

pub const NO_LANDLOCK: &str = "the kernel has no Landlock, which needs Linux 5.13 or later";

/// Forbids all that Landlock can.
pub fn empty_ruleset() -> Outcome<RulesetCreated> {
    let abi = ABI::V6;
    let ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    Ok(ruleset.handle_access(AccessNet::from_all(abi))?.scope(Scope::from_all(abi))?.create()?)
}

/// As much as is wanted, or as much as this process may grant.
pub fn at_most(resource: Resource, wanted: u64) -> Rlimit {
    let most = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    Rlimit { current: most, maximum: most }
}

/// Gives up files, the network, programs and other processes, and takes on the limits.
pub fn confine(limits: &Limits, address_space: u64) -> Outcome<()> {
    take_on_limits(limits, (Resource::As, address_space.saturating_add(limits.memory)), 16)?;
    if !limits.sandboxed {
        return Ok(());
    }
    // No rule allows anything: the toolchain is loaded already.
    enforce(empty_ruleset()?)?;
    filter_calls(Rules::new())
}

pub fn take_on_limits(limits: &Limits, memory: (Resource, u64), descriptors: u64) -> Outcome<()> {
    let cpu_seconds = (limits.time.as_secs() + 1).saturating_mul(Limits::THREADS);
    for (resource, wanted) in [
        memory,
        (Resource::Cpu, cpu_seconds),
        (Resource::Fsize, limits.output),
        (Resource::Nofile, descriptors),
        (Resource::Core, 0),
    ] {
        setrlimit(resource, at_most(resource, wanted))?;
    }
    Ok(())
}

/// For this thread, and those that it starts.
pub fn enforce(ruleset: RulesetCreated) -> Outcome<()> {
    match ruleset.restrict_self()?.ruleset {
        RulesetStatus::NotEnforced => Err(NO_LANDLOCK.into()),
        _ => Ok(()),
    }
}

/// Any system call but these and the harmless ones then fails, in every thread.
pub fn filter_calls(mut allowed: Rules) -> Outcome<()> {
    // A filter cannot see the flags of `clone3`. On this error libc turns to `clone`.
    install(
        unconditional(&[clone3]),
        SeccompAction::Errno(libc::ENOSYS as u32),
        SeccompAction::Allow,
    )?;
    allowed.extend(harmless()?);
    // Installing the later filters sets this flag again.
    let flag = argument(0, SeccompCmpOp::Eq, libc::PR_SET_NO_NEW_PRIVS as u64)?;
    allowed.entry(prctl.id().into()).or_default().push(flag);
    install(allowed, SeccompAction::Allow, SeccompAction::Errno(libc::EACCES as u32))
}

/// From here on a forbidden call raises `SIGSYS` instead of failing, so that it can be named.
pub fn trap_forbidden_calls() -> Outcome<()> {
    let mut quiet = harmless()?;
    quiet.extend(unconditional(TRIED_BY_LIBC));
    install(quiet, SeccompAction::Allow, SeccompAction::Trap)?;
    // `system` blocks all signals before it forks, and a blocked `SIGSYS` kills without a word.
    install(unconditional(&[rt_sigprocmask]), SeccompAction::Errno(0), SeccompAction::Allow)
}

pub fn unconditional(calls: &[Sysno]) -> Rules {
    calls.iter().map(|call| (call.id().into(), Vec::new())).collect()
}

pub fn argument(index: u8, test: SeccompCmpOp, value: u64) -> Outcome<SeccompRule> {
    Ok(SeccompRule::new(vec![SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value)?])?)
}

fn harmless() -> Outcome<Rules> {
    let (mut rules, thread) = (unconditional(HARMLESS), libc::CLONE_THREAD as u64);
    for (call, test, value) in [
        (clone, SeccompCmpOp::MaskedEq(thread), thread),
        (sched_setaffinity, SeccompCmpOp::Eq, 0),
        (tgkill, SeccompCmpOp::Eq, std::process::id().into()),
    ] {
        rules.insert(call.id().into(), vec![argument(0, test, value)?]);
    }
    Ok(rules)
}

pub fn filter(
    rules: Rules,
    on_match: SeccompAction,
    otherwise: SeccompAction,
) -> Outcome<BpfProgram> {
    let arch = std::env::consts::ARCH.try_into()?;
    Ok(SeccompFilter::new(rules, otherwise, on_match, arch)?.try_into()?)
}

fn install(rules: Rules, on_match: SeccompAction, otherwise: SeccompAction) -> Outcome<()> {
    Ok(seccompiler::apply_filter_all_threads(&filter(rules, on_match, otherwise)?)?)
}

/// A number from `/proc/PID/status`.
pub fn status_field(pid: Pid, name: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{}/status", pid.as_raw_nonzero())).ok()?;
    status.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}
