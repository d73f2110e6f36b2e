//! The pool's end of a socket that carries `protocol`'s messages.

use crate::protocol::{self, HEADER, Message};
use bytes::Bytes;
use std::{io, mem, os::unix::net};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, BufReader, BufWriter},
    net::UnixStream,
};

pub struct Socket {
    stream: BufReader<UnixStream>,
    /// What has come of the next frame.
    partial: Vec<u8>,
    max_message: u64,
}

impl Socket {
    pub fn new(socket: net::UnixStream, max_message: u64) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        let stream = BufReader::new(UnixStream::from_std(socket)?);
        Ok(Self { stream, partial: Vec::new(), max_message })
    }

    pub fn stream(&self) -> &UnixStream {
        self.stream.get_ref()
    }

    pub async fn send(&mut self, message: impl Message) -> io::Result<()> {
        let mut to = BufWriter::new(self.stream.get_mut());
        for frame in protocol::frames(message)? {
            to.write_u64(frame.len() as u64).await?;
            to.write_all(&frame).await?;
        }
        to.flush().await
    }

    /// A message over the limit is an error of the kind `FileTooLarge`. The future may be dropped
    /// and made again, unless the message has payloads.
    pub async fn receive<T: Message>(&mut self) -> io::Result<T> {
        let mut room = self.max_message;
        let mut message: T = protocol::decode(&self.frame(&mut room).await?)?;
        for payload in message.payloads() {
            *payload = self.frame(&mut room).await?;
        }
        Ok(message)
    }

    /// Each frame has memory of its own, so that a tensor that is kept holds nothing else.
    async fn frame(&mut self, room: &mut u64) -> io::Result<Bytes> {
        self.fill(HEADER).await?;
        let length = u64::from_be_bytes(self.partial.as_chunks().0[0]);
        *room = room.checked_sub(length).ok_or(io::ErrorKind::FileTooLarge)?;
        self.fill(HEADER + length as usize).await?;
        Ok(Bytes::from(mem::take(&mut self.partial)).split_off(HEADER))
    }

    async fn fill(&mut self, length: usize) -> io::Result<()> {
        while let missing @ 1.. = length.saturating_sub(self.partial.len()) {
            if self.partial.capacity() < length {
                self.partial.try_reserve_exact(missing)?;
            }
            if (&mut self.stream).take(missing as u64).read_buf(&mut self.partial).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        Ok(())
    }
}
