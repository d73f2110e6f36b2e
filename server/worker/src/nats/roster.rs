//! Which workers there are. Each announces itself every second, and whenever it is called.

use crate::{PoolError, host::Host, protocol};
use async_nats::{Client, Message, Request, RequestErrorKind, Subscriber};
use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, future::join_all};
use lowerdeck_api::workers::{Worker, WorkerState};
use serde::{Deserialize, Serialize};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};
use tokio::{
    task::unconstrained,
    time::{Instant, sleep},
};

pub const ANNOUNCEMENTS: &str = "lowerdeck.workers";
pub const CALL_TO_ALL: &str = "lowerdeck.call";
pub const BETWEEN_ANNOUNCEMENTS: Duration = Duration::from_secs(1);
/// A worker that has ended is struck off when it is called. This is for one that hangs.
const SILENCE: Duration = Duration::from_secs(6);
const TIME_TO_ANSWER: Duration = Duration::from_millis(500);

pub fn call_to(id: &str) -> String {
    format!("{CALL_TO_ALL}.{id}")
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Announcement {
    pub worker: Worker,
    pub host: Host,
}

type Entries = HashMap<String, (Announcement, Instant)>;

pub struct Roster {
    client: Client,
    /// Whoever reads the entries first takes in the announcements, and so misses none.
    state: Mutex<(Subscriber, Entries)>,
}

fn enter(entries: &mut Entries, message: &Message) {
    let Ok(mut announced) = protocol::decode::<Announcement>(&message.payload) else { return };
    let Worker { version, toolchain, state, .. } = &mut announced.worker;
    if version != env!("CARGO_PKG_VERSION") || *toolchain != lowerdeck_llvm::version() {
        *state = WorkerState::Incompatible;
    }
    entries.insert(announced.worker.id.clone(), (announced, Instant::now()));
}

impl Roster {
    pub async fn keep(client: Client) -> Result<Arc<Self>, PoolError> {
        let announcements = client.subscribe(ANNOUNCEMENTS).await.map_err(|_| PoolError::NoNats)?;
        let call = client.publish_with_reply(CALL_TO_ALL, ANNOUNCEMENTS, Bytes::new());
        call.await.map_err(|_| PoolError::NoNats)?;
        let roster = Arc::new(Self { client, state: Mutex::new((announcements, Entries::new())) });
        // All answer that call. This one waits for the first of them, unless there is none.
        roster.call(CALL_TO_ALL.into()).await;
        let keeper = Arc::clone(&roster);
        // An announcement counts from when it is taken in.
        tokio::spawn(async move {
            loop {
                sleep(BETWEEN_ANNOUNCEMENTS).await;
                keeper.with_entries(|_| ());
            }
        });
        Ok(roster)
    }

    fn with_entries<T>(&self, work: impl FnOnce(&mut Entries) -> T) -> T {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let (announcements, entries) = &mut *state;
        while let Some(message) = unconstrained(announcements.next()).now_or_never().flatten() {
            enter(entries, &message);
        }
        entries.retain(|_, (_, heard)| heard.elapsed() < SILENCE);
        work(entries)
    }

    /// Says whether anyone may be there.
    async fn call(&self, subject: String) -> bool {
        let call = Request::new().timeout(Some(TIME_TO_ANSWER));
        let answer = self.client.send_request(subject, call).await;
        let answer = answer.map(|message| self.with_entries(|entries| enter(entries, &message)));
        !answer.is_err_and(|error| error.kind() == RequestErrorKind::NoResponders)
    }

    /// Calls each worker, for its latest counts or to find that it has gone.
    pub async fn refresh(&self) {
        // A trip to NATS and back, which brings the announcement of one that has just joined.
        self.call(call_to("nobody")).await;
        let ids: Vec<_> = self.with_entries(|entries| entries.keys().cloned().collect());
        let check = async |id: String| {
            if !self.call(call_to(&id)).await {
                self.with_entries(|entries| entries.remove(&id));
            }
        };
        join_all(ids.into_iter().map(check)).await;
    }

    pub fn all(&self) -> Vec<Worker> {
        self.with_entries(|entries| entries.values().map(|(it, _)| it.worker.clone()).collect())
    }

    /// Something of each worker that takes jobs.
    pub fn ready<T>(&self, part: impl Fn(&Announcement) -> T) -> Vec<T> {
        self.with_entries(|entries| {
            let announced = entries.values().map(|(announced, _)| announced);
            announced.filter(|it| it.worker.state == WorkerState::Ready).map(part).collect()
        })
    }
}
