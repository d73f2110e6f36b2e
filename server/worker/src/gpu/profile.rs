//! How a job process confines itself around NVIDIA's driver.
//!
//! What the driver asks of the system as it starts is not documented, and changes. So it starts
//! under Landlock alone, which its threads inherit, and before the process has read its job. The
//! limits and the filter of system calls follow, for all threads.

#![allow(unsafe_code)]

use super::Variables;
use crate::{
    Limits,
    sandbox::{self, Outcome, Rules, argument, status_field, unconditional},
};
use landlock::{AccessFs, BitFlags, PathBeneath, PathFd, RulesetCreatedAttr, make_bitflags};
use lowerdeck_runtime::gpu::{
    self,
    cuda::{self, Card, Cuda},
};
use rustix::{
    process::{Resource, getpid},
    thread::{CapabilitySet, CapabilitySets, set_capabilities},
};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use std::{
    env, fs,
    path::{Path, PathBuf},
};
use syscalls::Sysno::{self, *};

const READ: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | ReadDir});
const WRITE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{WriteFile | Truncate});
const DRIVE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | WriteFile | IoctlDev});

/// Not all of /proc: another process's command line may hold a password.
const PATHS: [(&str, BitFlags<AccessFs>); 6] = [
    ("/etc/ld.so.cache /usr/lib /usr/lib64 /dev/urandom /dev/nvidia-caps", READ),
    ("/proc/self /proc/driver /proc/devices /proc/modules /proc/cpuinfo /proc/meminfo", READ),
    ("/proc/filesystems /proc/sys/vm /sys/devices /sys/bus/pci /sys/module /sys/kernel/mm", READ),
    // The driver fails to start if it cannot name its threads here.
    ("/proc/self/task", WRITE),
    ("/dev/null /dev/zero", DRIVE),
    // The card, under WSL.
    ("/dev/dxg", DRIVE),
];

/// What the driver goes on calling. Landlock decides which files it can open.
#[rustfmt::skip]
const FOR_THE_DRIVER: &[Sysno] = &[
    openat, pread64, getdents64, readlink, access, stat, lstat, fstat, newfstatat, statx,
    eventfd2, pipe2, poll, ppoll, select, pselect6,
    get_mempolicy, set_mempolicy, mbind, mincore,
    uname, getuid, geteuid, sched_get_priority_max, sched_get_priority_min,
];

/// The type in a request's number is `F` for /dev/nvidia* and `G` for /dev/dxg. Unified memory's
/// requests have none, and are below 2048 but for their top bits.
const IOCTL_MASKS: [(u64, u64); 3] = [(0xff00, 0x4600), (0xff00, 0x4700), (0xf800, 0)];
/// Not `F_SETOWN`, which would signal other processes.
const FCNTLS: [i32; 5] =
    [libc::F_GETFD, libc::F_SETFD, libc::F_GETFL, libc::F_SETFL, libc::F_DUPFD_CLOEXEC];

/// The driver opens a descriptor for much of the memory that it maps.
const DESCRIPTORS: u64 = 1024;

/// Confines this process, which must still have one thread, and makes the first card its GPU.
/// `choice` says which that is. An error is a clause.
pub fn open_card(limits: &Limits, choice: Variables) -> Result<Card, String> {
    let driver = cuda::driver_file().ok_or(cuda::NO_DRIVER)?;
    // SAFETY: the process has one thread.
    unsafe {
        choice.into_iter().for_each(|(name, value)| env::set_var(name, value));
        // One job's compiled code must not reach another.
        env::set_var("CUDA_CACHE_DISABLE", "1");
        if !Path::new("/dev/nvidia-uvm").exists() {
            cuda::make_device_files();
        }
    }
    let failed = |error| format!("the sandbox failed: {error}");
    if limits.sandboxed {
        restrict_files(&driver).map_err(failed)?;
    }
    let cuda = Cuda::open(limits.memory)?;
    restrict_the_rest(limits).map_err(failed)?;
    let card = cuda.card.clone();
    gpu::install(cuda);
    Ok(card)
}

fn files_named(folder: &Path, start: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(start));
    named.map(|entry| entry.path()).filter(|path| !path.is_dir()).collect()
}

fn restrict_files(driver: &Path) -> Outcome<()> {
    // The driver lets a process with capabilities manage the card.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;

    let listed = PATHS.iter().flat_map(|&(paths, rights)| {
        paths.split(' ').map(move |path| (PathBuf::from(path), rights))
    });
    // Its compiler of PTX is one of these, and they need not be in /usr/lib.
    let libraries = files_named(driver.parent().unwrap_or(driver), "libnvidia-");
    let paths = listed
        .chain(libraries.into_iter().map(|path| (path, READ)))
        .chain(files_named("/dev".as_ref(), "nvidia").into_iter().map(|path| (path, DRIVE)));
    let mut ruleset = sandbox::empty_ruleset()?;
    for (path, rights) in paths {
        let Ok(file) = PathFd::new(&path) else { continue };
        ruleset = ruleset.add_rule(PathBeneath::new(&file, rights))?;
        // A rule is for an inode, and /proc makes new ones for what nobody holds open.
        if path.starts_with("/proc") {
            std::mem::forget(file);
        }
    }
    sandbox::enforce(ruleset)
}

fn restrict_the_rest(limits: &Limits) -> Outcome<()> {
    // The driver reserves more address space than there is memory, so the limit is on what is
    // private and writable. The zygote watches what is resident.
    let data = status_field(getpid(), "VmData:").ok_or("/proc is not mounted")? * 1024;
    let memory = (Resource::Data, data.saturating_add(limits.memory));
    sandbox::take_on_limits(limits, memory, DESCRIPTORS)?;
    if limits.sandboxed { sandbox::filter_calls(driver_calls()?) } else { Ok(()) }
}

fn driver_calls() -> Outcome<Rules> {
    let mut rules = unconditional(FOR_THE_DRIVER);
    let ioctls = IOCTL_MASKS.map(|(mask, value)| (ioctl, argument(1, MaskedEq(mask), value)));
    let fcntls = FCNTLS.map(|command| (fcntl, argument(1, Eq, command as u64)));
    let own = [(prctl, argument(0, Eq, libc::PR_SET_NAME as u64)), (prlimit64, argument(0, Eq, 0))];
    for (call, rule) in ioctls.into_iter().chain(fcntls).chain(own) {
        rules.entry(call.id().into()).or_default().push(rule?);
    }
    Ok(rules)
}
