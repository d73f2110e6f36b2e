//! How a job process confines itself: before it reads its job, and again before the user's code.

use crate::Limits;
use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetStatus, Scope,
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use std::{collections::BTreeMap, error::Error};
use syscalls::Sysno::{self, *};

pub type Outcome<T> = Result<T, Box<dyn Error>>;
type Rules = BTreeMap<i64, Vec<SeccompRule>>;

/// Memory, clocks, the process's own threads and signals, and the descriptors that it already has.
#[rustfmt::skip]
pub const HARMLESS: &[Sysno] = &[
    brk, mmap, mremap, munmap, mprotect, madvise,
    read, readv, write, writev, lseek, close, dup3,
    clock_gettime, clock_getres, clock_nanosleep, nanosleep, gettimeofday, times, getrusage,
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
    let cpu_seconds = (limits.time.as_secs() + 1).saturating_mul(Limits::THREADS);
    for (resource, wanted) in [
        (Resource::As, address_space.saturating_add(limits.memory)),
        (Resource::Cpu, cpu_seconds),
        (Resource::Fsize, limits.output),
        (Resource::Nofile, 16),
        (Resource::Core, 0),
    ] {
        setrlimit(resource, at_most(resource, wanted))?;
    }
    if !limits.sandboxed {
        return Ok(());
    }
    // No rule allows anything: the toolchain is loaded already.
    if empty_ruleset()?.restrict_self()?.ruleset == RulesetStatus::NotEnforced {
        return Err(NO_LANDLOCK.into());
    }
    // A filter cannot see the flags of `clone3`. On this error libc turns to `clone`.
    install(
        unconditional(&[clone3]),
        SeccompAction::Errno(libc::ENOSYS as u32),
        SeccompAction::Allow,
    )?;
    let mut allowed = harmless()?;
    // Installing the later filters sets this flag again.
    allowed.insert(
        prctl.id().into(),
        first_argument(SeccompCmpOp::Eq, libc::PR_SET_NO_NEW_PRIVS as u64)?,
    );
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

fn first_argument(test: SeccompCmpOp, value: u64) -> Outcome<Vec<SeccompRule>> {
    Ok(vec![SeccompRule::new(vec![SeccompCondition::new(
        0,
        SeccompCmpArgLen::Dword,
        test,
        value,
    )?])?])
}

fn harmless() -> Outcome<Rules> {
    let (mut rules, thread) = (unconditional(HARMLESS), libc::CLONE_THREAD as u64);
    rules.insert(clone.id().into(), first_argument(SeccompCmpOp::MaskedEq(thread), thread)?);
    rules.insert(sched_setaffinity.id().into(), first_argument(SeccompCmpOp::Eq, 0)?);
    let own = std::process::id();
    rules.insert(tgkill.id().into(), first_argument(SeccompCmpOp::Eq, own.into())?);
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
    Ok(seccompiler::apply_filter(&filter(rules, on_match, otherwise)?)?)
}
