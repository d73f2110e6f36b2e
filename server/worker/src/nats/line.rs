//! A line between two processes, for messages of any size.
//!
//! NATS limits a message's size, drops what it cannot deliver, and cuts off a reader that falls
//! behind. So a line sends pieces, numbers them, and keeps few under way. It mends nothing: after a
//! gap or a silence, it is lost.

use crate::protocol;
use async_nats::{Client, Message, Subject, Subscriber};
use bytes::{Bytes, BytesMut};
use futures_util::{StreamExt, stream::Peekable};
use serde::{Deserialize, Serialize};
use std::{pin::Pin, time::Duration};
use tokio::{
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    time::{Instant, MissedTickBehavior, interval_at},
};

const PULSE: Duration = Duration::from_secs(1);
/// A process that has ended is noticed at the next pulse. This is for one that hangs or is cut off.
const SILENCE: Duration = Duration::from_secs(8);
/// Bytes under way. By default NATS holds 64 MiB for a reader, for all its lines together.
const WINDOW: u64 = 1 << 20;
const MAX_PIECE: usize = 1 << 18;
/// More than a frame takes beside its piece.
const FRAMING: usize = 128;

pub struct Lost;

#[derive(Serialize, Deserialize)]
struct Frame {
    /// How many bytes the sender has sent before these, and how many it has received.
    sent: u64,
    received: u64,
    /// Empty in a pulse or a receipt.
    piece: Bytes,
    ends_message: bool,
}

/// One end of a line that has no other end yet.
pub struct Door {
    client: Client,
    pub address: Subject,
    frames: Peekable<Subscriber>,
}

impl Door {
    pub async fn open(client: &Client) -> Result<Self, Lost> {
        let address = Subject::from(client.new_inbox());
        let frames = client.subscribe(address.clone()).await.map_err(|_| Lost)?.peekable();
        Ok(Self { client: client.clone(), address, frames })
    }

    /// Waits for the first caller. There is none if NATS says that nobody was there to ask.
    pub async fn caller(&mut self) -> Option<Subject> {
        Pin::new(&mut self.frames).peek().await?.reply.clone()
    }

    /// The end that calls must speak first.
    pub fn connect(self, peer: Subject) -> Line {
        let ((outgoing, to_send), (arrived, incoming)) = (unbounded_channel(), unbounded_channel());
        let mut pump =
            Pump { door: self, peer, counts: Counts::default(), partial: BytesMut::new() };
        tokio::spawn(async move {
            let _ = pump.run(to_send, arrived).await;
            // An empty message is also how NATS says that nobody is at an address.
            let _ = pump.publish(Bytes::new()).await;
        });
        Line { outgoing, incoming }
    }
}

/// Dropping it hangs up at once, whatever is still to be sent.
pub struct Line {
    outgoing: UnboundedSender<Bytes>,
    incoming: UnboundedReceiver<Bytes>,
}

impl Line {
    /// If the line is lost, so is the message, and the next `receive` says so.
    pub fn send(&self, message: impl protocol::Message) {
        for frame in protocol::frames(message).expect("our own types encode") {
            let _ = self.outgoing.send(frame);
        }
    }

    pub async fn receive<T: protocol::Message>(&mut self) -> Result<T, Lost> {
        let first = self.incoming.recv().await.ok_or(Lost)?;
        let mut message: T = protocol::decode(&first).map_err(|error| {
            tracing::warn!("a message makes no sense, and may be from another build: {error}");
            Lost
        })?;
        for payload in message.payloads() {
            *payload = self.incoming.recv().await.ok_or(Lost)?;
        }
        Ok(message)
    }

    pub async fn closed(&self) {
        self.outgoing.closed().await;
    }
}

/// In bytes.
#[derive(Default)]
struct Counts {
    sent: u64,
    /// Of those sent, how many the other end has.
    delivered: u64,
    received: u64,
    /// Of those received, how many the other end knows of.
    confirmed: u64,
}

struct Pump {
    door: Door,
    peer: Subject,
    counts: Counts,
    partial: BytesMut,
}

impl Pump {
    async fn run(
        &mut self,
        mut to_send: UnboundedReceiver<Bytes>,
        arrived: UnboundedSender<Bytes>,
    ) -> Result<(), Lost> {
        let (mut unsent, mut heard) = (Bytes::new(), Instant::now());
        let mut pulse = interval_at(heard + PULSE, PULSE);
        pulse.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            while !unsent.is_empty() && self.counts.sent < self.counts.delivered + WINDOW {
                let most = self.door.client.max_payload().saturating_sub(FRAMING);
                let piece = unsent.split_to(unsent.len().min(most.clamp(1, MAX_PIECE)));
                self.send(piece, unsent.is_empty()).await?;
            }
            tokio::select! {
                // After a stall of our own, what has arrived meanwhile counts first.
                biased;
                () = arrived.closed() => return Ok(()),
                message = self.door.frames.next() => {
                    let Some(frame) = self.sift(message.ok_or(Lost)?).await? else { continue };
                    heard = Instant::now();
                    if let Some(whole) = self.take_in(frame).await? {
                        arrived.send(whole).map_err(|_| Lost)?;
                    }
                }
                next = to_send.recv(), if unsent.is_empty() => {
                    unsent = next.ok_or(Lost)?;
                    // An empty tensor has no pieces.
                    if unsent.is_empty() {
                        self.send(Bytes::new(), true).await?;
                    }
                }
                _ = pulse.tick() => {
                    if heard.elapsed() > SILENCE {
                        return Err(Lost);
                    }
                    self.send(Bytes::new(), false).await?;
                }
            }
        }
    }

    /// An offer may reach two workers. The later one is turned away.
    async fn sift(&mut self, message: Message) -> Result<Option<Frame>, Lost> {
        match message.reply {
            Some(stranger) if stranger != self.peer => {
                // With no return address: NATS's word that it has gone would end this line.
                let _ = self.door.client.publish(stranger, Bytes::new()).await;
                Ok(None)
            }
            _ => protocol::decode(&message.payload).map(Some).map_err(|_| Lost),
        }
    }

    async fn take_in(&mut self, frame: Frame) -> Result<Option<Bytes>, Lost> {
        if frame.sent != self.counts.received {
            return Err(Lost);
        }
        self.counts.delivered = frame.received;
        self.counts.received += frame.piece.len() as u64;
        self.partial.extend_from_slice(&frame.piece);
        if self.counts.received - self.counts.confirmed >= WINDOW / 4 {
            self.send(Bytes::new(), false).await?;
        }
        Ok(frame.ends_message.then(|| std::mem::take(&mut self.partial).freeze()))
    }

    async fn send(&mut self, piece: Bytes, ends_message: bool) -> Result<(), Lost> {
        let Counts { sent, received, .. } = self.counts;
        (self.counts.sent, self.counts.confirmed) = (sent + piece.len() as u64, received);
        let frame = protocol::encode(&Frame { sent, received, piece, ends_message });
        self.publish(frame.map_err(|_| Lost)?.into()).await
    }

    async fn publish(&self, payload: Bytes) -> Result<(), Lost> {
        let Door { client, address, .. } = &self.door;
        let sending = client.publish_with_reply(self.peer.clone(), address.clone(), payload);
        sending.await.map_err(|_| Lost)
    }
}
