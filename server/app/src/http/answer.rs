//! Answers that may be many times the size of what they hold, and are written as they are read.

use super::{ApiError, budget::Allowance};
use axum::{
    BoxError,
    body::{Body, Bytes},
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::{
    Stream, StreamExt,
    stream::{self, BoxStream},
};
use serde::Serialize;
use std::{
    io::{self, BufWriter, Write},
    thread,
};
use tokio::sync::mpsc;

pub const BYTES: &str = "application/octet-stream";
pub const NDJSON: &str = "application/x-ndjson";

/// JSON up to this size is written in one go.
const AT_ONCE: usize = 1 << 20;
const PIECE: usize = 128 << 10;
/// What a streamed answer has under way, here and in the connection.
const BUFFERS: usize = 1 << 20;

type Pieces = BoxStream<'static, io::Result<Bytes>>;

/// `size` is what the value takes in memory. It counts against the budget until it has been read.
pub fn json(
    value: impl Serialize + Send + 'static,
    size: usize,
    allowance: Allowance,
) -> Result<Response, ApiError> {
    let body = match at_once(&value) {
        Some(json) => Body::from(json),
        None => {
            allowance.cover(size + BUFFERS)?;
            streamed(piecemeal(value, b"", allowance))
        }
    };
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}

/// The allowance covers the pieces, and lasts until they have been read.
pub fn bytes(pieces: Vec<Bytes>, allowance: Allowance) -> Response {
    let held = futures_util::stream::iter(pieces).map(move |piece| {
        let _held = &allowance;
        io::Result::Ok(piece)
    });
    ([(header::CONTENT_TYPE, BYTES)], streamed(held)).into_response()
}

/// A line of JSON for each value, as it comes. The allowance covers them, and lasts as long.
pub fn lines<T: Serialize + Send + 'static>(
    values: impl Stream<Item = T> + Send + 'static,
    allowance: Allowance,
) -> Response {
    let body = streamed(values.flat_map(move |value| line(value, &allowance)));
    // The second header keeps nginx from gathering the lines.
    ([(header::CONTENT_TYPE.as_str(), NDJSON), ("x-accel-buffering", "no")], body).into_response()
}

fn line(value: impl Serialize + Send + 'static, allowance: &Allowance) -> Pieces {
    match at_once(&value) {
        Some(mut json) => {
            json.push(b'\n');
            stream::iter([Ok(json.into())]).boxed()
        }
        None => piecemeal(value, b"\n", allowance.clone()),
    }
}

/// A body that keeps the allowance until it has been read.
pub fn counted<E: Into<BoxError>>(
    pieces: impl Stream<Item = Result<String, E>> + Send + 'static,
    allowance: Allowance,
) -> Body {
    streamed(pieces.inspect(move |_| {
        let _kept = &allowance;
    }))
}

/// Compression asks a body for more after its end, which not every stream allows.
fn streamed<T: Into<Bytes>, E: Into<BoxError>>(
    pieces: impl Stream<Item = Result<T, E>> + Send + 'static,
) -> Body {
    Body::from_stream(pieces.fuse())
}

fn at_once(value: &impl Serialize) -> Option<Vec<u8>> {
    let mut short = Short(Vec::new());
    serde_json::to_writer(&mut short, value).is_ok().then_some(short.0)
}

/// serde cannot pause, so a thread waits for the reader. The budget bounds how many there are.
fn piecemeal(
    value: impl Serialize + Send + 'static,
    end: &'static [u8],
    allowance: Allowance,
) -> Pieces {
    let (sender, mut receiver) = mpsc::channel(2);
    let write = move || {
        let mut out = BufWriter::with_capacity(PIECE, Sent(&sender));
        let written = serde_json::to_writer(&mut out, &value).map_err(io::Error::from);
        if let Err(error) = written.and_then(|()| out.write_all(end)).and_then(|()| out.flush()) {
            // Most likely the reader has gone.
            let _ = sender.blocking_send(Err(error));
        }
        drop((value, allowance));
    };
    match thread::Builder::new().name("answer".into()).spawn(write) {
        Ok(_) => stream::poll_fn(move |context| receiver.poll_recv(context)).boxed(),
        Err(error) => stream::iter([Err(error)]).boxed(),
    }
}

struct Short(Vec<u8>);

impl Write for Short {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.len() + bytes.len() <= AT_ONCE {
            true => self.0.write(bytes),
            false => Err(io::ErrorKind::StorageFull.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Sent<'a>(&'a mpsc::Sender<io::Result<Bytes>>);

impl Write for Sent<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(PIECE)];
        let sent = self.0.blocking_send(Ok(Bytes::copy_from_slice(piece)));
        sent.map(|()| piece.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
