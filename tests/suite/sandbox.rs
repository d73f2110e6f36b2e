//! Jobs that misbehave. Each aims only at a file or a listener that its test made.

use crate::server::{Checks, Server};
use lowerdeck_api::{StepKind, Trace};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use std::{fs, net::TcpListener};

pub const ENDLESS: &str = "func.func private @usleep(i32) -> i32
func.func @main() {
  %wait = arith.constant 1000 : i32
  cf.br ^again
^again:
  %0 = func.call @usleep(%wait) : (i32) -> i32
  cf.br ^again
}";

/// A program that prints a 1 and then calls libc. A string argument is given in quotes.
fn calling(function: &str, arguments: &[&str]) -> String {
    let (mut globals, mut body, mut types) = (String::new(), String::new(), Vec::new());
    for (n, argument) in arguments.iter().enumerate() {
        if let Some(text) = argument.strip_suffix('"') {
            globals += &format!("llvm.mlir.global private constant @text{n}({text}\\00\")\n");
            body += &format!("%a{n} = llvm.mlir.addressof @text{n} : !llvm.ptr\n");
        } else {
            body += &format!("%a{n} = arith.constant {argument} : i64\n");
        }
        types.push(if argument.ends_with('"') { "!llvm.ptr" } else { "i64" });
    }
    let (values, types) =
        (itertools::join((0..arguments.len()).map(|n| format!("%a{n}")), ", "), types.join(", "));
    format!(
        "{globals}func.func private @{function}({types}) -> i64
        func.func @main() -> i64 {{
          %one = arith.constant 1 : i32
          vector.print %one : i32
          {body}%result = func.call @{function}({values}) : ({types}) -> i64
          return %result : i64
        }}"
    )
}

/// The run fails with these words, its steps are kept, and the next request works.
fn stopped(server: &Server, source: &str, words: &[&str]) -> Trace {
    let trace = server.compile(json!({"source": source, "opt_level": 0, "run": {}}));
    trace.fails_with(words);
    assert_eq!(trace.steps.last().unwrap().kind, StepKind::Asm);
    assert_eq!(server.run(&calling("labs", &["-3"]), &[]).outputs(), ["i64 [] [3]"]);
    trace
}

#[test]
fn files_sockets_and_programs_are_forbidden_by_name() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let canary = folder.path().join("canary");
    fs::write(&canary, "alive").unwrap();
    let (path, remove) = (format!("{canary:?}"), format!("\"rm {}\"", canary.display()));
    for (function, arguments, words) in [
        ("fopen", &[&*path, "\"w\""][..], "open a file (`openat`)"),
        ("unlink", &[&path], "`unlink"),
        ("system", &[&remove], "start a program"),
        ("popen", &[&remove, "\"r\""], "start a program"),
        ("fork", &[], "start a program"),
        ("execv", &[&path, "0"], "start a program (`execve`"),
        ("socket", &["2", "1", "0"], "open a socket (`socket`)"),
        ("kill", &[&server.process.id().to_string(), "0"], "reach another process (`kill`)"),
    ] {
        let trace = stopped(&server, &calling(function, arguments), &[words, "sandbox"]);
        assert_eq!(trace.stdout(), "1\n");
    }
    assert_eq!(fs::read_to_string(&canary).unwrap(), "alive");
}

#[test]
fn a_job_has_no_environment_and_no_spare_descriptors() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    // Without close-on-exec, as a careless parent would leave it.
    let inherited = rustix::io::fcntl_dupfd_cloexec(&listener, 200).unwrap();
    rustix::io::fcntl_setfd(&inherited, rustix::io::FdFlags::empty()).unwrap();
    let server = Server::start();
    assert_eq!(
        server.run(&calling("getenv", &["\"LOWERDECK_TEST_SECRET\""]), &[]).outputs(),
        ["i64 [] [0]"]
    );
    for descriptor in [4, 5, 6, 7, rustix::fd::AsRawFd::as_raw_fd(&inherited)] {
        let closing = calling("syscall", &[&libc::SYS_close.to_string(), &descriptor.to_string()]);
        assert_eq!(server.run(&closing, &[]).outputs(), ["i64 [] [-1]"]);
    }
}

#[test]
fn passes_cannot_read_or_write_files() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let (written, read) = (folder.path().join("written.mlir"), folder.path().join("read.mlir"));
    fs::write(&read, "canary").unwrap();
    let compile =
        |pipeline: String| server.compile(json!({"source": "module {}", "pipeline": pipeline}));
    compile(format!("snapshot-op-locations{{filename={}}}", written.display()))
        .fails_with(&["snapshot-op-locations"]);
    assert!(!written.exists());
    let trace =
        compile(format!("transform-preload-library{{transform-library-paths={}}}", read.display()));
    assert!(!trace.fails_with(&["transform-preload-library"]).messages().contains("canary"));
}

#[test]
fn crashes_are_diagnostics() {
    let server = Server::start();
    stopped(&server, &calling("strlen", &["8"]), &["crashed", "SIGSEGV"]);
    stopped(&server, &calling("abort", &[]), &["`abort`"]);
    stopped(&server, &calling("exit", &["3"]), &["`exit(3)`"]);
    stopped(&server, "func.func @main() { func.call @main() : () -> ()\n return }", &["stack"]);
    stopped(&server, &calling("write", &["3", "\"not a message\"", "13"]), &["The program"]);
}

#[test]
fn a_crash_in_the_compiler_names_its_pass_and_is_not_cached() {
    let server = Server::start();
    let source = "func.func @f(%v: memref<?xi8>, %n: index) -> index {
      %m = memref.expand_shape %v [[0, 1]] output_shape [%n, %n] : memref<?xi8> into memref<?x?xi8>
      %p = memref.extract_aligned_pointer_as_index %m : memref<?x?xi8> -> index
      \"func.call\"(%m) {callee = @g} : (memref<?x?xi8>) -> ()
      return %p : index
    }
    func.func private @g(memref<?x?xi8>)";
    for _ in 0..2 {
        let trace = server
            .compile(json!({"source": source, "pipeline": "--cse --expand-strided-metadata"}));
        trace.fails_with(&["`expand-strided-metadata` crashed"]);
        assert!(trace.names() == ["source", "parse", "cse"] && !trace.cached);
    }
    let deep = format!("module attributes {{a.b = {}}} {{}}", "[".repeat(1_000_000));
    Server::with(&["--max-nesting=2000000"])
        .compile(json!({"source": deep}))
        .fails_with(&["`parse` crashed"]);
}

#[test]
fn limits_are_enforced_and_named() {
    let server = Server::with(&[
        "--max-time",
        "3",
        "--max-memory",
        "256",
        "--max-output",
        "1",
        "--max-trace",
        "1",
    ]);
    stopped(&server, ENDLESS, &["timed out", "3 s"]);
    stopped(&server, &calling("malloc", &["1000000000"]), &["memory limit of 256 MiB"]);
    let flood = ENDLESS.replace(
        "%0 = func.call @usleep(%wait) : (i32) -> i32",
        &format!("vector.print str \"{}\"", "x".repeat(999)),
    );
    assert_eq!(stopped(&server, &flood, &["output limit of 1 MiB"]).stdout().len(), 1 << 20);

    let unrolled = "func.func @f(%x: memref<?xf32>, %v: f32) {
      affine.for %i = 0 to 30000 { affine.store %v, %x[%i] : memref<?xf32> }
      return
    }";
    let trace = server.compile(
        json!({"source": unrolled, "pipeline": "func.func(affine-loop-unroll{unroll-factor=-1})"}),
    );
    trace.fails_with(&["`affine-loop-unroll` passed the trace size limit"]);
}

#[test]
fn threads_work_within_a_limit() {
    let source = |count: u32, sleep: u32| {
        format!(
            "llvm.func @pthread_create(!llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> i32
            llvm.func @sleep(i32) -> i32
            llvm.func @main() -> i32 {{
              %c0 = arith.constant 0 : index
              %c1 = arith.constant 1 : index
              %count = arith.constant {count} : index
              %long = arith.constant 100 : i64
              %id = llvm.alloca %long x i64 : (i64) -> !llvm.ptr
              %null = llvm.mlir.zero : !llvm.ptr
              %body = llvm.mlir.addressof @sleep : !llvm.ptr
              %seconds = arith.constant {sleep} : i32
              %failed = scf.for %i = %c0 to %count step %c1 iter_args(%last = %seconds) -> i32 {{
                %status = llvm.call @pthread_create(%id, %null, %body, %long)
                    : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> i32
                scf.yield %status : i32
              }}
              %left = llvm.call @sleep(%seconds) : (i32) -> i32
              llvm.return %failed : i32
            }}"
        )
    };
    let server = Server::start();
    assert_eq!(server.run(&source(4, 0), &[]).outputs(), ["i32 [] [0]"]);
    stopped(&server, &source(300, 100), &["limit of 272 threads"]);
}

#[test]
fn the_pool_outlives_its_own_processes() {
    let server = Server::start();
    let children = |parent: &str| {
        let threads = fs::read_dir(format!("/proc/{parent}/task")).unwrap();
        let lists =
            threads.map(|thread| fs::read_to_string(thread.unwrap().path().join("children")));
        lists
            .flatten()
            .collect::<String>()
            .split_whitespace()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let zygote = children(&server.process.id().to_string()).remove(0);
    for victims in [children(&zygote), vec![zygote]] {
        for victim in victims {
            // A job that has just ended is gone already.
            let _ = kill_process(Pid::from_raw(victim.parse().unwrap()).unwrap(), Signal::KILL);
            let state = || fs::read_to_string(format!("/proc/{victim}/status")).unwrap_or_default();
            crate::api::eventually(|| state().is_empty() || state().contains("zombie"));
        }
        assert_eq!(server.run(&calling("labs", &["-3"]), &[]).outputs(), ["i64 [] [3]"]);
    }
}
