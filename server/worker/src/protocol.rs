//! What the pool, the zygote and a job process say to each other.
//!
//! A message is a frame of MessagePack, and then a frame for each of its payloads. On a socket, a
//! frame comes after its length, in eight big-endian bytes.

use bytes::Bytes;
use lowerdeck_api::{
    Diagnostic, GpuRun, Input, Nanos, Request, RunRequest, Tensor, WrittenArgument,
};
use lowerdeck_runtime::{Program, gpu::cuda::Card};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    io::{self, BufWriter, Read, Write},
    iter, mem,
    sync::Arc,
    time::Duration,
};

pub const HEADER: usize = size_of::<u64>();

pub trait Message: Serialize + DeserializeOwned {
    /// The bytes of its tensors. They travel after it as they are, so that neither end copies them.
    fn payloads(&mut self) -> Vec<&mut Bytes> {
        Vec::new()
    }
}

impl<T: Message> Message for Option<T> {
    fn payloads(&mut self) -> Vec<&mut Bytes> {
        self.as_mut().map(T::payloads).unwrap_or_default()
    }
}

/// What a process may reach. The pool sends it to the zygote with the new job's descriptors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Cpu,
    /// The same, while no core is free: it leaves its code to be mapped as it is used.
    CpuInHaste,
    /// It has a card's driver and device files, and only runs programs.
    Card,
}

#[derive(Serialize, Deserialize)]
pub enum Goal {
    /// The steps and the program, where `auto` begins with these passes.
    Trace(lowerdeck_compiler::Rehearsal),
    /// The program's checked twin alone.
    Twin(lowerdeck_compiler::Twin),
}

/// A process takes these in this order, each at most once.
#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Before a compile or an inquiry, if its request has PDLL.
    Patterns(lowerdeck_compiler::Translation),
    /// Likewise, if it is for a toolchain.
    Visit(Arc<lowerdeck_compiler::Visit>),
    /// Likewise, if some were lifted out of its source.
    Weights(Vec<Bytes>),
    Compile(Box<Request>, Goal),
    Run {
        program: Arc<Program>,
        run: RunRequest,
        threads: u32,
    },
    /// Repeats the call, for up to this long.
    Time(Duration),
    /// In place of all the others.
    Inquire(Box<Request>, lowerdeck_compiler::Inquiry),
    /// A worker has a tool do these three, and needs no job process. The passes of a toolchain.
    ListPasses(String),
    /// A file of bytecode as text, by the toolchain that was chosen, if one was.
    Disassemble(Bytes, Option<String>),
    /// A program of a test's `RUN:` line.
    Invoke(lowerdeck_text::lit::Invocation),
}

impl Message for Job {
    fn payloads(&mut self) -> Vec<&mut Bytes> {
        match self {
            Self::Run { run, .. } => run.inputs.iter_mut().filter_map(Input::payload).collect(),
            Self::Weights(weights) => weights.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
}

/// Untrusted: the sender may be running the user's code.
#[derive(Serialize, Deserialize)]
pub enum Event {
    /// The process has confined itself, or says why it cannot.
    Ready(Result<(), String>),
    /// After that, under [`Profile::Card`]: its card, or why it has none.
    Card(Result<Card, String>),
    Compiler(lowerdeck_compiler::Event),
    Compiled(Box<lowerdeck_compiler::Outcome>),
    Answer(lowerdeck_compiler::Answer),
    /// An inquiry has no more answers.
    Answered,
    /// The program is linked, and its first call begins.
    Calling,
    Ran {
        outputs: Vec<Tensor>,
        written: Vec<WrittenArgument>,
        nanos: Nanos,
        gpu: Option<GpuRun>,
    },
    Timed {
        nanos: Nanos,
        calls: u32,
        profile: Option<Box<lowerdeck_api::Profile>>,
    },
    Failed(Diagnostic),
    /// A twin has found what is wrong with its program.
    Caught(Diagnostic),
    /// The program made the system call of this number.
    Forbidden(i32),
}

impl Message for Event {
    fn payloads(&mut self) -> Vec<&mut Bytes> {
        let Self::Ran { outputs, written, .. } = self else { return Vec::new() };
        let written = written.iter_mut().map(|argument| &mut argument.tensor);
        outputs.iter_mut().chain(written).filter_map(Tensor::payload).collect()
    }
}

/// From the pool to the zygote, on a job's control socket. Closing that socket ends the job.
pub mod control {
    pub const STOP: u8 = b's';
    pub const RESUME: u8 = b'r';
}

/// From the zygote to the pool, on the same socket.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    TooManyThreads,
    TooMuchMemory,
    /// It was stopped, and the stopped jobs had too much memory between them.
    NoRoom,
}

impl Message for Exit {}

pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    rmp_serde::to_vec_named(message).map_err(io::Error::other)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    rmp_serde::from_slice(bytes).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))
}

pub fn frames(mut message: impl Message) -> io::Result<Vec<Bytes>> {
    let payloads: Vec<_> = message.payloads().into_iter().map(mem::take).collect();
    Ok(iter::once(encode(&message)?.into()).chain(payloads).collect())
}

pub fn send(to: impl Write, message: impl Message) -> io::Result<()> {
    let mut to = BufWriter::new(to);
    for frame in frames(message)? {
        to.write_all(&(frame.len() as u64).to_be_bytes())?;
        to.write_all(&frame)?;
    }
    to.flush()
}

/// From the pool, whose lengths are believed.
pub fn receive<T: Message>(mut from: impl Read) -> io::Result<T> {
    let mut frame = || {
        let mut length = [0; HEADER];
        from.read_exact(&mut length)?;
        let length = u64::from_be_bytes(length);
        let mut frame = Vec::with_capacity(length as usize);
        match from.by_ref().take(length).read_to_end(&mut frame)? as u64 == length {
            true => Ok(frame),
            false => Err(io::Error::from(io::ErrorKind::UnexpectedEof)),
        }
    };
    let mut message: T = decode(&frame()?)?;
    for payload in message.payloads() {
        *payload = frame()?.into();
    }
    Ok(message)
}
