//! The pool's end of the zygote and of a job process.

use crate::{
    ZYGOTE_COMMAND,
    protocol::{self, Event, Exit, Job, Profile, control},
    socket::Socket,
    tool::own_command,
    zygote::Setup,
};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{MemfdFlags, memfd_create},
    net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg},
};
use std::{
    fs::File,
    io::{self, IoSlice},
    mem::MaybeUninit,
    os::{
        fd::{AsFd, OwnedFd},
        unix::{fs::FileExt, net},
    },
    process::Stdio,
    sync::{Arc, Weak},
};
use tokio::process::Child;

/// Dropping it ends the zygote, and with it every job.
pub struct ZygoteHandle {
    socket: net::UnixStream,
    _child: Child,
}

impl ZygoteHandle {
    pub fn start(setup: Setup) -> io::Result<Self> {
        let (socket, theirs) = net::UnixStream::pair()?;
        let child = own_command(ZYGOTE_COMMAND)
            .envs(crate::gpu::environment())
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .process_group(0)
            .spawn()?;
        protocol::send(&socket, setup)?;
        Ok(Self { socket, _child: child })
    }

    /// Does not wait for the fork: the process's first event says that it is ready.
    pub fn spawn(&self, max_event: u64, profile: Profile) -> io::Result<JobProcess> {
        let (channel, their_channel) = net::UnixStream::pair()?;
        let (control, their_control) = net::UnixStream::pair()?;
        let (stdout, stderr) = (Capture::new()?, Capture::new()?);
        let theirs = [
            their_channel.as_fd(),
            their_control.as_fd(),
            stdout.file.as_fd(),
            stderr.file.as_fd(),
        ];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        ancillary.push(SendAncillaryMessage::ScmRights(&theirs));
        let order = [profile as u8];
        sendmsg(&self.socket, &[IoSlice::new(&order)], &mut ancillary, SendFlags::NOSIGNAL)?;

        let orders = Arc::new(control.try_clone()?);
        let [channel, control] = [channel, control].map(|it| Socket::new(it, max_event));
        Ok(JobProcess { channel: channel?, control: control?, orders, stdout, stderr })
    }
}

/// Dropping it ends the process.
pub struct JobProcess {
    channel: Socket,
    control: Socket,
    /// The same socket.
    orders: Arc<net::UnixStream>,
    pub stdout: Capture,
    pub stderr: Capture,
}

impl JobProcess {
    pub async fn send(&mut self, job: Job) -> io::Result<()> {
        self.channel.send(job).await
    }

    pub async fn receive(&mut self) -> io::Result<Event> {
        self.channel.receive().await
    }

    /// Its events can still be read after that.
    pub fn has_ended(&self) -> bool {
        let mut channel = [PollFd::new(self.channel.stream(), PollFlags::RDHUP)];
        poll(&mut channel, Some(&Timespec::default())).is_ok_and(|ready| ready > 0)
    }

    /// Waits for the process to end.
    pub async fn exit(&mut self) -> io::Result<Exit> {
        self.control.receive().await
    }

    pub fn remote(&self) -> Remote {
        Remote(Arc::downgrade(&self.orders))
    }
}

/// Stops a job process and lets it go on, and does not keep it alive.
pub struct Remote(Weak<net::UnixStream>);

impl Remote {
    /// Says whether the process may still be there.
    pub fn set_running(&self, is_running: bool) -> bool {
        let order = [if is_running { control::RESUME } else { control::STOP }];
        self.0
            .upgrade()
            .is_some_and(|it| rustix::net::send(&*it, &order, SendFlags::NOSIGNAL).is_ok())
    }
}

/// What a job prints, in a file in memory. It outlasts a crash, and the job's limit on file size
/// bounds it.
pub struct Capture {
    file: File,
    taken: u64,
}

impl Capture {
    fn new() -> io::Result<Self> {
        Ok(Self { file: memfd_create("output", MemfdFlags::CLOEXEC)?.into(), taken: 0 })
    }

    /// What was printed since the last call.
    pub fn take(&mut self) -> String {
        let length = self.file.metadata().map_or(0, |file| file.len());
        let mut bytes = vec![0; length.saturating_sub(self.taken) as usize];
        let read = self.file.read_at(&mut bytes, self.taken).unwrap_or(0);
        self.taken = length;
        String::from_utf8_lossy(&bytes[..read]).into_owned()
    }
}
