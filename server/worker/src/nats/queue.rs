//! The work queues. An offer in it is only the address of a server's door.

use super::{Nats, NatsError};
use async_nats::{
    Subject,
    jetstream::{
        Message,
        consumer::{PullConsumer, pull},
        stream::{self, RetentionPolicy, StorageType},
    },
};
use bytes::Bytes;
use futures_util::StreamExt;
use lowerdeck_api::workers::Worker;
use std::time::Duration;

/// A server offers a job anew after this long, in case the first offer went astray.
pub const RENEWAL: Duration = Duration::from_secs(30);
/// For an offer that went to a worker that hangs, before it goes to another.
const TIME_TO_TAKE: Duration = Duration::from_secs(3);
/// One pull waits this long, which bounds how long a worker that hangs is sent offers.
const PULL: Duration = Duration::from_secs(5);

/// Workers that can do the same jobs share a queue.
#[derive(Clone, PartialEq)]
pub struct Lane(String);

impl Lane {
    /// Each release has its own, so a job never meets a worker that would misread it.
    pub fn of(worker: &Worker) -> Self {
        let (version, toolchain) = (env!("CARGO_PKG_VERSION"), lowerdeck_llvm::version());
        let tools: String = worker.tools.iter().map(|it| format!("+{}", it.name)).collect();
        Self(
            format!("{}-{version}-mlir-{toolchain}{tools}", worker.target.name()).replace('.', "_"),
        )
    }

    fn subject(&self) -> String {
        format!("lowerdeck.jobs.{}", self.0)
    }
}

/// Says whether the queue has it now.
pub async fn offer(nats: &Nats, lane: &Lane, door: &Subject) -> bool {
    match nats.jetstream.publish(lane.subject(), Bytes::copy_from_slice(door.as_bytes())).await {
        Ok(receipt) => receipt.await.is_ok(),
        Err(_) => false,
    }
}

/// A worker's end.
pub struct Queue(PullConsumer);

impl Queue {
    /// Makes the queue, unless another worker has.
    pub async fn open(nats: &Nats, lane: &Lane) -> Result<Self, NatsError> {
        let stream = nats.jetstream.get_or_create_stream(stream::Config {
            name: format!("lowerdeck-{}", lane.0),
            subjects: vec![lane.subject()],
            retention: RetentionPolicy::WorkQueue,
            storage: StorageType::Memory,
            max_age: RENEWAL * 10,
            max_bytes: 16 << 20,
            ..stream::Config::default()
        });
        let stream = stream.await.map_err(|error| nats.no_queue(error))?;
        let (durable_name, ack_wait) = (Some("workers".into()), TIME_TO_TAKE);
        let shared = pull::Config { durable_name, ack_wait, ..pull::Config::default() };
        let consumer = stream.get_or_create_consumer("workers", shared).await;
        consumer.map(Self).map_err(|error| nats.no_queue(error))
    }

    /// Waits for one offer. Gives none if the queue has gone.
    pub async fn next(&self) -> Option<Message> {
        loop {
            let mut batch = self.0.batch().max_messages(1).expires(PULL).messages().await.ok()?;
            if let Some(offer) = batch.next().await {
                return offer.ok();
            }
        }
    }
}
