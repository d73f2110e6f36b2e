//! The sandbox of a job with a card. It aims only at a file that its test made.

use super::{launcher, mock_server, on_gpu, program};
use crate::server::{Checks, Server, typed};
use lowerdeck_api::Trace;
use serde_json::json;
use std::fs;

/// A program with a kernel, which returns what a system call gives. It may name `%path`, and
/// numbers as `%n0` and so on. With `touch`, it then writes so many bytes at the result and waits.
fn system_call(path: &str, numbers: &[i64], arguments: &str, touch: i64) -> String {
    let constants = numbers.iter().enumerate();
    let constants = constants.map(|(at, n)| format!("%n{at} = arith.constant {n} : i64\n"));
    let host = format!(
        "llvm.mlir.global private constant @path(\"{path}\\00\")
        func.func private @syscall(i64, i64, i64, i64, i64, i64, i64) -> i64
        func.func private @memset(i64, i64, i64) -> i64
        func.func private @usleep(i64) -> i32
        func.func @main(%grid: index, %block: index, %shared: i32) -> i64 {{
          LAUNCH
          %text = llvm.mlir.addressof @path : !llvm.ptr
          %path = llvm.ptrtoint %text : !llvm.ptr to i64
          %zero = arith.constant 0 : i64
          %touch = arith.constant {touch} : i64
          %long = arith.constant {wait} : i64
          {}%result = func.call @syscall({arguments}) : (i64, i64, i64, i64, i64, i64, i64) -> i64
          %set = func.call @memset(%result, %zero, %touch) : (i64, i64, i64) -> i64
          %left = func.call @usleep(%long) : (i64) -> i32
          return %result : i64
        }}",
        constants.collect::<String>(),
        wait = if touch > 0 { 10_000_000 } else { 0 },
    );
    program("k", &host)
}

fn run(server: &Server, source: &str) -> Trace {
    on_gpu(server, source, json!({"inputs": typed(&["1", "1", "0"])}))
}

#[test]
fn it_has_the_drivers_files_and_no_others() {
    let (server, folder) = (mock_server(&[]), tempfile::tempdir().unwrap());
    let canary = folder.path().join("canary");
    fs::write(&canary, "alive").unwrap();
    let path = canary.to_str().unwrap();
    let at_path = "%n0, %zero, %path, %n1, %zero, %zero, %zero";
    for (numbers, arguments) in [
        ([libc::SYS_openat, libc::O_RDONLY.into()], at_path),
        ([libc::SYS_openat, (libc::O_WRONLY | libc::O_TRUNC).into()], at_path),
        ([libc::SYS_unlinkat, 0], at_path),
        ([libc::SYS_socket, 1], "%n0, %n1, %n1, %zero, %zero, %zero, %zero"),
        ([libc::SYS_clone, 0], "%n0, %zero, %zero, %zero, %zero, %zero, %zero"),
        // An ordinary process may ask this of its standard output.
        ([libc::SYS_ioctl, libc::FIOCLEX as i64], "%n0, %zero, %n1, %zero, %zero, %zero, %zero"),
    ] {
        let trace = run(&server, &system_call(path, &numbers, arguments, 0));
        assert_eq!(trace.outputs(), ["i64 [] [-1]"], "{numbers:?}");
    }
    assert_eq!(fs::read_to_string(&canary).unwrap(), "alive");

    // The mock has opened this file of its own. A simulation has the profile of a CPU's job.
    let maps = system_call("/proc/self/maps", &[libc::SYS_openat, 0], at_path, 0);
    assert_ne!(run(&server, &maps).outputs(), ["i64 [] [-1]"]);
    on_gpu(&server, &maps, json!({"inputs": typed(&["1", "1", "0"]), "simulate": true}))
        .fails_with(&["open a file", "sandbox"]);
}

#[test]
fn the_drivers_threads_are_confined_too() {
    for (flags, state) in [(&[][..], "thread confined"), (&["--unsafe-no-sandbox"], "thread free")]
    {
        let trace = run(&mock_server(flags), &launcher("wakes"));
        assert!(trace.ok().run.as_ref().unwrap().stderr.contains(state));
    }
}

#[test]
fn the_memory_limit_holds_with_no_limit_on_address_space() {
    let server = mock_server(&["--max-memory", "64"]);
    let map = |protection: i32, flags: i32, touch| {
        let flags = flags | libc::MAP_ANONYMOUS;
        let numbers = [libc::SYS_mmap, 1 << 30, protection.into(), flags.into(), -1];
        run(&server, &system_call("", &numbers, "%n0, %zero, %n1, %n2, %n3, %n4, %zero", touch))
    };
    let writable = libc::PROT_READ | libc::PROT_WRITE;
    assert_ne!(map(libc::PROT_NONE, libc::MAP_PRIVATE, 0).outputs(), ["i64 [] [-1]"]);
    assert_eq!(map(writable, libc::MAP_PRIVATE, 0).outputs(), ["i64 [] [-1]"]);
    map(writable, libc::MAP_SHARED, 1 << 30).fails_with(&["memory limit of 64 MiB"]);
}

/// With no card, the driver still loads, reads about the machine and looks for its devices. It must
/// come to the same end in the sandbox as outside it.
#[test]
#[ignore = "it needs NVIDIA's driver, a large download: scripts/gpu driver runs it"]
fn the_real_driver_starts_in_it() {
    use std::os::unix::{fs::PermissionsExt, process::CommandExt};
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    let binary = folder.path().join("lowerdeck");
    fs::copy(env!("CARGO_BIN_EXE_lowerdeck"), &binary).unwrap();
    let [confined, free] = [&[][..], &["--unsafe-no-sandbox"]].map(|flags| {
        let mut command = std::process::Command::new(&binary);
        command.args(["run", "--kernel", "abs", "--target", "gpu", "-i", "[1]"]).args(flags);
        command.env_clear().env("LD_LIBRARY_PATH", std::env::var("NVIDIA_DRIVER").unwrap());
        // As root, the driver would make device files.
        if rustix::process::getuid().is_root() {
            command.uid(65534).gid(65534);
        }
        String::from_utf8(command.current_dir(&folder).output().unwrap().stderr).unwrap()
    });
    assert!(confined.contains("sees no card") && confined == free, "{confined}\n{free}");
}
