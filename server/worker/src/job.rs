//! The job process: it confines itself, compiles, runs, and ends.

#![allow(unsafe_code)]

use crate::{
    Limits, backtrace,
    code::Code,
    gpu::{Variables, open_card},
    limits::mebibytes,
    protocol::{self, Event, Goal, HEADER, Job},
    sandbox,
};
use lowerdeck_api::{Diagnostic, Kind, Limit, Nanos, RunRequest, Tensor};
use lowerdeck_compiler::{Inquiry, Settings, Stop};
use lowerdeck_runtime::{Call, Fault, Program, gpu, summarize};
use std::{
    ffi::{c_int, c_void},
    fs::File,
    io::{self, Write},
    mem::ManuallyDrop,
    os::fd::{FromRawFd, RawFd},
    ptr::null_mut,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

/// The only descriptor besides the standard three. Standard input is `/dev/null`.
pub const CHANNEL: RawFd = 3;

/// How long a profile samples for.
const SAMPLING: Duration = Duration::from_millis(500);

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

fn channel() -> ManuallyDrop<File> {
    // SAFETY: the zygote put the socket there, and it is never closed.
    ManuallyDrop::new(unsafe { File::from_raw_fd(CHANNEL) })
}

/// Skips destructors: the kernel frees everything faster.
fn end() -> ! {
    // SAFETY: always allowed.
    unsafe { libc::_exit(0) }
}

/// What was printed goes out first, so that the pool finds it when the event arrives.
fn send(event: Event) {
    // SAFETY: null stands for all streams.
    unsafe { libc::fflush(null_mut()) };
    if protocol::send(&*channel(), event).is_err() {
        end();
    }
}

/// From here on, what is printed goes to `/dev/null`.
fn mute() {
    for stream in [libc::STDOUT_FILENO, libc::STDERR_FILENO] {
        // SAFETY: both descriptors are open.
        unsafe { libc::dup3(libc::STDIN_FILENO, stream, 0) };
    }
}

fn receive() -> Job {
    protocol::receive(&*channel()).unwrap_or_else(|_| end())
}

fn prepare_for_crashes() {
    // SAFETY: nothing has been printed yet. Whole lines then outlive a crash.
    unsafe { libc::setvbuf(stdout, null_mut(), libc::_IOLBF, 0) };
    for signal in [libc::SIGSEGV, libc::SIGBUS] {
        // SAFETY: this only removes Rust's handler, which would turn a full stack into an abort.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

pub fn main(limits: &Limits, mut settings: Settings, address_space: u64, ahead: &Code) -> ! {
    prepare_for_crashes();
    backtrace::print_on_crash();
    ahead.map();
    let confined = sandbox::confine(limits, address_space).map_err(|error| error.to_string());
    send(Event::Ready(confined.clone()));
    while confined.is_ok() {
        match receive() {
            Job::Patterns(translation) => settings.patterns = Some(translation),
            Job::Visit(visit) => settings.visit = Some(visit),
            Job::Weights(weights) => settings.weights = weights,
            Job::Compile(request, Goal::Twin(twin)) => {
                send(Event::Compiled(Box::new(
                    twin.build(&request, &settings).map_err(Stop::Error),
                )));
            }
            Job::Compile(request, Goal::Trace(rehearsal)) => {
                let sink = &mut |event| send(Event::Compiler(event));
                let outcome = lowerdeck_compiler::compile(&request, &settings, rehearsal, sink);
                send(Event::Compiled(Box::new(outcome)));
            }
            Job::Run { program, run, threads } => {
                backtrace::stop_printing();
                run_program(&program, run, threads, limits, limits.sandboxed)
                    .unwrap_or_else(|error| send(Event::Failed(error)));
                break;
            }
            Job::Inquire(request, inquiry) => {
                if !matches!(inquiry, Inquiry::Passes) {
                    mute();
                }
                let sink = &mut |answer| send(Event::Answer(answer));
                lowerdeck_compiler::inquire(&request, &settings, inquiry, sink);
                send(Event::Answered);
                break;
            }
            Job::Time(_) | Job::ListPasses(_) | Job::Disassemble(..) | Job::Invoke(_) => break,
        }
    }
    end()
}

/// `Ready` comes first, so that the job's time limit holds for a driver that hangs as it starts.
pub fn main_with_card(limits: &Limits, choice: Variables) -> ! {
    prepare_for_crashes();
    send(Event::Ready(Ok(())));
    let card = open_card(limits, choice);
    send(Event::Card(card.clone()));
    if card.is_ok()
        && let Job::Run { program, run, threads } = receive()
    {
        // The driver works on the program's thread, and may try a call that it can do without.
        run_program(&program, run, threads, limits, false)
            .unwrap_or_else(|error| send(Event::Failed(error)));
    }
    end()
}

fn run_program(
    program: &Arc<Program>,
    mut run: RunRequest,
    threads: u32,
    limits: &Limits,
    trap_calls: bool,
) -> Result<(), Diagnostic> {
    let mut call = Call::prepare(program, &run, threads)?;
    // The call has its own copies.
    run.inputs.clear();
    if let Some(device) = program.device.as_ref().filter(|_| run.simulate) {
        gpu::install(gpu::Simulator::new(device)?);
    }
    static FIRST_CALL: OnceLock<Nanos> = OnceLock::new();
    let (checks, memory) = (Arc::clone(program), limits.memory);
    lowerdeck_runtime::on_fault(move |fault| {
        send(match (fault, FIRST_CALL.get()) {
            // Few programs free what they allocate, and repeats must not fail a run that succeeded.
            (Fault::OutOfMemory { .. } | Fault::GpuMemory(_), Some(&nanos)) => {
                Event::Timed { nanos, calls: 1, profile: None }
            }
            (fault, _) => describe(fault, &checks, memory),
        });
        end()
    });
    if trap_calls {
        catch_forbidden_calls();
        let trapped = sandbox::trap_forbidden_calls();
        trapped.map_err(|error| {
            Diagnostic::error(Kind::Server, format!("The sandbox failed: {error}"))
        })?;
    }
    send(Event::Calling);
    let first = call.run(run.whole_outputs, Tensor::MAX_KEPT.min(limits.trace / 4))?;
    let took = gpu::take_time().unwrap_or(first.took);
    let nanos = *FIRST_CALL.get_or_init(|| summarize(vec![took]));
    let gpu = gpu::take_run(&first);
    send(Event::Ran { outputs: first.outputs, written: first.written, nanos, gpu });

    let Job::Time(budget) = receive() else { return Ok(()) };
    // Only the first call's output is kept.
    mute();
    let (start, peak) = (Instant::now(), peak_memory());
    let mut kernel_times = Vec::new();
    let go_on = |times: &[Duration]| {
        kernel_times.extend(times.last().and_then(|_| gpu::take_time()));
        let in_time = start.elapsed() + times.last().copied().unwrap_or_default() < budget;
        // Stopping before a leak reaches the limit keeps the times so far.
        let in_memory = || peak_memory() - peak < memory / 4;
        let may_have_grown =
            times.len().is_multiple_of(64) || times.last() > Some(&Duration::from_micros(20));
        times.is_empty() || (in_time && (!may_have_grown || in_memory()))
    };
    let mut times = call.time(run.repeat.unwrap_or(1), go_on)?;
    if let Some(last) = gpu::take_time() {
        // `go_on` is not asked after the last of the repeats.
        kernel_times.resize(times.len(), last);
        times = kernel_times;
    }
    let start = Instant::now();
    let go_on = |times: &[Duration]| {
        times.is_empty() || (start.elapsed() < SAMPLING && peak_memory() - peak < memory / 2)
    };
    let profile = run.profile.then(|| call.sample(RunRequest::MAX_REPEAT, go_on)).transpose()?;
    send(Event::Timed {
        calls: times.len() as u32,
        nanos: summarize(times),
        profile: profile.map(Box::new),
    });
    Ok(())
}

fn peak_memory() -> u64 {
    // SAFETY: all zeros is a valid `rusage`, which the call then fills.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_maxrss.unsigned_abs() * 1024
    }
}

fn describe(fault: Fault, program: &Program, memory: u64) -> Event {
    let aborted = |message: String| Event::Failed(Diagnostic::error(Kind::Aborted, message));
    match fault {
        Fault::Aborted { last_printed: Some(message) } => {
            Event::Failed(program.failed_check(message.trim_end()))
        }
        Fault::Aborted { last_printed: None } => aborted("The program called `abort`.".into()),
        Fault::Exited { status: 0 } => {
            let (outputs, written) = Default::default();
            Event::Ran { outputs, written, nanos: Nanos::default(), gpu: None }
        }
        Fault::Caught(error) => Event::Caught(error),
        Fault::Gpu(error) | Fault::GpuMemory(error) => Event::Failed(error),
        Fault::Exited { status } => aborted(format!("The program called `exit({status})`.")),
        Fault::OutOfMemory { bytes } => Event::Failed(Diagnostic::over(
            Limit::Memory,
            format!(
                "The program asked for {bytes} bytes, and that is over the memory limit of {} \
             (`--max-memory`).",
                mebibytes(memory)
            ),
        )),
    }
}

fn catch_forbidden_calls() {
    extern "C" fn report(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        // SAFETY: the kernel passes the details of a `SIGSYS`.
        let event = Event::Forbidden(unsafe { (*info).si_syscall() });
        // A signal handler must not allocate.
        let mut frame = io::Cursor::new([0; 64]);
        frame.set_position(HEADER as u64);
        if rmp_serde::encode::write_named(&mut frame, &event).is_ok() {
            let (length, mut frame) = (frame.position() as usize, frame.into_inner());
            frame[HEADER - 1] = (length - HEADER) as u8;
            let _ = (&*channel()).write_all(&frame[..length]);
        }
        end()
    }
    // SAFETY: all zeros is a valid `sigaction`, and the handler has the form that `SA_SIGINFO`
    // needs.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = report as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGSYS, &action, null_mut());
    }
}
