//! The server's routes. Dropping a call's future closes its connection, which ends its job.

use crate::kept_logs;
use futures::{Stream, stream};
use gloo_net::http::{Request as Http, RequestBuilder, Response};
use gloo_timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use lowerdeck_api::{
    CLIENT_HEADER, ErrorBody, Kernel, KernelList, Progress, Request, StepIndex, Times, Trace,
    agreement::{Agreement, Changes},
};
use serde::{Serialize, de::DeserializeOwned};
use std::{fmt, sync::Arc};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, ReadableStreamDefaultReader, ReadableStreamReadResult};

/// How often a request waits out a full queue before it gives up.
const RETRIES: u32 = 3;

#[derive(Debug)]
pub enum Error {
    Unreachable,
    /// The server no longer has the trace.
    Expired,
    /// It has no room or no worker just now.
    Busy(String),
    Refused(String),
    Unreadable(serde_json::Error),
}

impl Error {
    /// The same request may work later.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Unreachable | Self::Busy(_))
    }
}

/// Waits before a request is sent again, for a time that varies so that a class does not come back at once.
pub async fn pause() {
    TimeoutFuture::new(2000 + (js_sys::Math::random() * 2000.0) as u32).await;
}

thread_local! {
    /// Gives this tab a share of the server, also where a whole class has one address.
    static NAME: String = ((js_sys::Math::random() * 1e15) as u64).to_string();
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable => f.write_str("The server does not answer. Is it still running?"),
            Self::Expired => f.write_str("The server no longer has this trace."),
            Self::Busy(cause) | Self::Refused(cause) => f.write_str(cause),
            Self::Unreadable(cause) => {
                write!(f, "The server's answer is unreadable ({cause}). Reload the page.")
            }
        }
    }
}

pub async fn get<T: DeserializeOwned>(route: String) -> Result<T, Error> {
    Call::get(&route).await?.json().await
}

pub async fn kernels() -> Result<Vec<Kernel>, Error> {
    Ok(Call::get("kernels").await?.json::<KernelList>().await?.kernels)
}

/// The text of a step, which comes with its trace if the server's store was full. A source is kept
/// as it was saved, and its carriage returns would show as marks.
pub async fn text_of(trace: &Trace, step: StepIndex) -> Result<Arc<str>, Error> {
    let text = match &trace.steps[step].text {
        Some(text) => text.clone(),
        None => Call::get(&format!("traces/{}/steps/{step}", trace.id)).await?.text().await?.into(),
    };
    Ok(if step == 0 { text.replace("\r\n", "\n").into() } else { text })
}

pub async fn trace(id: &str) -> Result<Trace, Error> {
    Call::get(&format!("traces/{}", escaped(id))).await?.json().await
}

/// Of the runs of two traces or links, by their ids.
pub async fn agreement([a, b]: [&str; 2]) -> Result<Agreement, Error> {
    Call::get(&format!("traces/{a}/agreement?with={b}")).await?.json().await
}

pub async fn changes([then, now]: [&str; 2]) -> Result<Changes, Error> {
    Call::get(&format!("traces/{then}/changes?with={now}")).await?.json().await
}

pub async fn times([a, b]: [&str; 2]) -> Result<Times, Error> {
    Call::get(&format!("traces/{a}/times?with={b}")).await?.json().await
}

/// A text as a part of an address.
pub fn escaped(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

pub async fn compile(request: &Request) -> Result<Trace, Error> {
    Call::post("compile", request).await?.json().await
}

/// Never ends by itself: a body that stops before `Progress::Done` is an error.
pub async fn compile_stream(
    request: &Request,
) -> Result<impl Stream<Item = Result<Progress, Error>> + use<>, Error> {
    Call::post("compile/stream", request).await?.lines()
}

/// Sends a log again that the server has forgotten, and gives the text with its new id.
pub async fn with_log_anew(text: &str, log: JsValue) -> Result<String, Error> {
    let trace: Trace = Call::post_body("compile", &log).await?.json().await?;
    kept_logs::keep(trace.id, log);
    Ok(kept_logs::named_in(text).map_or_else(|| text.into(), |it| it.1))
}

struct Lines {
    reader: ReadableStreamDefaultReader,
    unread: Vec<u8>,
    _call: Call,
}

impl Lines {
    async fn next(&mut self) -> Result<String, Error> {
        let mut searched = 0;
        loop {
            if let Some(end) = self.unread[searched..].iter().position(|&byte| byte == b'\n') {
                let line = self.unread.drain(..=searched + end).collect();
                return String::from_utf8(line).map_err(|_| Error::Unreachable);
            }
            searched = self.unread.len();
            let chunk = JsFuture::from(self.reader.read()).await.map_err(|_| Error::Unreachable)?;
            let bytes = chunk.unchecked_into::<ReadableStreamReadResult>().get_value();
            let bytes = bytes.dyn_into::<Uint8Array>().map_err(|_| Error::Unreachable)?;
            self.unread.extend(bytes.to_vec());
        }
    }
}

pub struct Call {
    response: Response,
    _connection: Connection,
}

struct Connection(AbortController);

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Call {
    pub async fn get(route: &str) -> Result<Self, Error> {
        let Some((log, current)) = kept_logs::named_in(route) else {
            return Self::send(Http::get, route, None).await;
        };
        match Self::send(Http::get, &current, None).await {
            Err(Error::Expired) => {
                Self::send(Http::get, &with_log_anew(route, log).await?, None).await
            }
            answer => answer,
        }
    }

    pub async fn post(route: &str, request: &impl Serialize) -> Result<Self, Error> {
        let body = serde_json::to_string(request).expect("a request is plain data");
        Self::post_body(route, &body.into()).await
    }

    /// `body` is a string or a blob: JSON, but for a route that takes a file as it is.
    pub async fn post_body(route: &str, body: &JsValue) -> Result<Self, Error> {
        Self::send(Http::post, route, Some(body)).await
    }

    async fn send(
        method: fn(&str) -> RequestBuilder,
        route: &str,
        body: Option<&JsValue>,
    ) -> Result<Self, Error> {
        let mut retries = 0..RETRIES;
        loop {
            let connection = Connection(AbortController::new().map_err(|_| Error::Unreachable)?);
            // Relative, so that the site can live under a path.
            let http = method(&format!("api/v1/{route}"));
            let http = http.abort_signal(Some(&connection.0.signal()));
            let http = NAME.with(|name| http.header(CLIENT_HEADER, name));
            let http = match body {
                Some(body) => http.header("Content-Type", "application/json").body(body),
                None => http.build(),
            };
            let sent = http.map_err(|_| Error::Unreachable)?.send().await;
            let response = sent.map_err(|_| Error::Unreachable)?;
            let wait = response.headers().get("Retry-After").and_then(|s| s.parse::<u32>().ok());
            let call = Self { response, _connection: connection };
            match (call.response.status(), wait) {
                (200, _) => return Ok(call),
                (410, _) => return Err(Error::Expired),
                (429 | 503, Some(seconds)) if retries.next().is_some() => {
                    TimeoutFuture::new(seconds.clamp(1, 30) * 1000).await;
                }
                (status, _) => {
                    let body = serde_json::from_str::<ErrorBody>(&call.text().await?);
                    let unexplained = |_| format!("The server answered with status {status}.");
                    let error = if matches!(status, 429 | 502..=504) {
                        Error::Busy
                    } else {
                        Error::Refused
                    };
                    return Err(error(body.map_or_else(unexplained, |body| body.error)));
                }
            }
        }
    }

    pub async fn json<T: DeserializeOwned>(self) -> Result<T, Error> {
        // Parsed here and not by the browser, whose JSON rounds 64-bit integers.
        serde_json::from_str(&self.text().await?).map_err(Error::Unreadable)
    }

    /// A line of JSON at a time. The end of the body is an error, so a reader stops at its last.
    pub fn lines<T: DeserializeOwned>(self) -> Result<impl Stream<Item = Result<T, Error>>, Error> {
        let reader = self.response.body().ok_or(Error::Unreachable)?.get_reader().unchecked_into();
        let lines = Lines { reader, unread: Vec::new(), _call: self };
        Ok(stream::unfold(lines, async |mut lines| {
            let line = lines.next().await;
            // From bytes, each type would have a second parser in the first load.
            let parse = |line: String| serde_json::from_str(&line).map_err(Error::Unreadable);
            Some((line.and_then(parse), lines))
        }))
    }

    pub async fn text(self) -> Result<String, Error> {
        self.response.text().await.map_err(|_| Error::Unreachable)
    }
}
