//! The work queues. An offer in it is only the address of a server's door.

use super::{Nats, NatsError, line::Lost};
use async_nats::{
    Subject,
    jetstream::{
        Message,
        consumer::{PullConsumer, pull},
        context::PublishError,
        stream::{self, RetentionPolicy, StorageType},
    },
};
use bytes::Bytes;
use futures_util::StreamExt;
use lowerdeck_api::workers::Worker;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// A server offers a job anew after this long, in case the first offer went astray.
pub const RENEWAL: Duration = Duration::from_secs(30);
/// For an offer that went to a worker that hangs, before it goes to another.
const TIME_TO_TAKE: Duration = Duration::from_secs(3);
/// One pull waits this long, which bounds how long a worker that hangs is sent offers.
const PULL: Duration = Duration::from_secs(5);

/// In a cluster, so that the queue outlasts a node.
const REPLICAS: usize = 3;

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

pub async fn offer(nats: &Nats, lane: &Lane, door: &Subject) -> Result<(), PublishError> {
    let address = Bytes::copy_from_slice(door.as_bytes());
    nats.jetstream.publish(lane.subject(), address).await?.await.map(drop)
}

/// How long a queue may be away before it is given up. The nodes of a cluster must elect a leader.
pub fn patience(nats: &Nats) -> Duration {
    Duration::from_secs(if is_a_cluster(nats) { 20 } else { 3 })
}

fn is_a_cluster(nats: &Nats) -> bool {
    let info = nats.client.server_info();
    info.jetstream && info.cluster.is_some()
}

/// A worker's end.
pub struct Queue(PullConsumer);

impl Queue {
    /// For a worker that starts together with its cluster.
    pub async fn open_once_elected(nats: &Nats, lane: &Lane) -> Result<Self, NatsError> {
        let end = Instant::now() + patience(nats);
        loop {
            match Self::open(nats, lane).await {
                Err(_) if is_a_cluster(nats) && Instant::now() < end => {
                    sleep(TIME_TO_TAKE / 10).await
                }
                opened => return opened,
            }
        }
    }

    /// Makes the queue, unless another worker has.
    pub async fn open(nats: &Nats, lane: &Lane) -> Result<Self, NatsError> {
        let nodes = nats.client.server_info().connect_urls.len();
        let config = stream::Config {
            name: format!("lowerdeck-{}", lane.0),
            subjects: vec![lane.subject()],
            retention: RetentionPolicy::WorkQueue,
            storage: StorageType::Memory,
            max_age: RENEWAL * 10,
            max_bytes: 16 << 20,
            num_replicas: if is_a_cluster(nats) { REPLICAS } else { 1 },
            ..stream::Config::default()
        };
        let stream = match nats.jetstream.get_or_create_stream(config.clone()).await {
            Err(_) if (1..REPLICAS).contains(&nodes) => {
                nats.jetstream
                    .get_or_create_stream(stream::Config { num_replicas: 1, ..config.clone() })
                    .await
            }
            stream => stream,
        };
        let stream = stream.map_err(|error| nats.no_queue(error))?;
        if stream.cached_info().config.num_replicas < config.num_replicas && nodes >= REPLICAS {
            nats.jetstream.update_stream(config).await.map_err(|error| nats.no_queue(error))?;
        }
        let (durable_name, ack_wait) = (Some("workers".into()), TIME_TO_TAKE);
        let shared = pull::Config { durable_name, ack_wait, ..pull::Config::default() };
        let consumer = stream.get_or_create_consumer("workers", shared).await;
        consumer.map(Self).map_err(|error| nats.no_queue(error))
    }

    /// Waits a while for an offer.
    pub async fn next(&self) -> Result<Option<Message>, Lost> {
        let mut batch =
            self.0.batch().max_messages(1).expires(PULL).messages().await.map_err(|_| Lost)?;
        batch.next().await.transpose().map_err(|_| Lost)
    }

    /// One that is there already.
    pub async fn left_over(&self) -> Result<Option<Message>, Lost> {
        let fetch = self.0.fetch().max_messages(1).expires(TIME_TO_TAKE / 100);
        fetch.messages().await.map_err(|_| Lost)?.next().await.transpose().map_err(|_| Lost)
    }
}
