//! The connection to NATS, which mends itself.

use super::{Login, error::NatsError};
use async_nats::{Client, ConnectErrorKind, Event, jetstream};
use std::{future::ready, time::Duration};
use tokio::{sync::watch, time::Instant};

const BETWEEN_RECONNECTS: Duration = Duration::from_millis(250);
const TIME_TO_ANSWER: Duration = Duration::from_secs(2);
/// The client gives a connection up after three pings with no answer.
const BETWEEN_PINGS: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    First,
    Down,
    Restored(Instant),
}

#[derive(Clone)]
pub struct Nats {
    pub(super) client: Client,
    pub(super) jetstream: jetstream::Context,
    pub(super) state: watch::Receiver<State>,
    /// With no credentials in it.
    pub address: String,
}

impl Nats {
    pub async fn connect(login: Login) -> Result<Self, NatsError> {
        let (server, options) = login.open()?;
        let address = server.as_url_str().to_owned();
        let (changes, state) = watch::channel(State::First);
        let options = options
            .name("lowerdeck")
            // A server that asks for a trace does not mean to ask itself.
            .no_echo()
            .ping_interval(BETWEEN_PINGS)
            .reconnect_delay_callback(|tries| BETWEEN_RECONNECTS * u32::from(tries > 1))
            .event_callback(move |event| {
                follow(event, &changes);
                ready(())
            });
        let client = options.connect(server).await.map_err(|error| match error.kind() {
            ConnectErrorKind::AuthorizationViolation | ConnectErrorKind::Authentication => {
                NatsError::Refused(address.clone())
            }
            _ => NatsError::Unreachable(address.clone(), error.to_string()),
        })?;
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(TIME_TO_ANSWER);
        Ok(Self { jetstream, client, state, address })
    }

    pub(super) fn state(&self) -> State {
        *self.state.borrow()
    }

    pub(super) fn no_queue(&self, cause: impl ToString) -> NatsError {
        NatsError::NoQueue(self.address.clone(), cause.to_string())
    }
}

fn follow(event: Event, state: &watch::Sender<State>) {
    let is_down = *state.borrow() == State::Down;
    match event {
        Event::Disconnected => {
            tracing::warn!("the connection to NATS is lost; trying again until it is back");
            state.send_replace(State::Down);
        }
        Event::Connected if is_down => {
            tracing::info!("the connection to NATS is back");
            state.send_replace(State::Restored(Instant::now()));
        }
        Event::ServerError(error) => tracing::warn!("NATS says: {error}"),
        _ => {}
    }
}
