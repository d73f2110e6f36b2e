//! Questions from one server to another, with answers of any size.

use super::{
    Nats, NatsError,
    connection::State,
    line::{Door, Lost},
};
use crate::protocol::{self, Message};
use async_nats::{Client, Subject};
use futures_util::{Stream, StreamExt};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{future::ready, time::Duration};
use tokio::time::timeout;

/// For the other server to pick up. It may take longer over its answer.
const TIME_TO_PICK_UP: Duration = Duration::from_secs(5);

fn subject(server: &str) -> String {
    format!("lowerdeck.servers.{server}")
}

#[derive(Serialize, Deserialize)]
struct PickedUp;

impl Message for PickedUp {}

pub struct Question<Q> {
    client: Client,
    asker: Subject,
    content: Q,
}

impl<Q> Question<Q> {
    pub async fn answer<F: Future<Output: Message>>(self, answer: impl FnOnce(Q) -> F) {
        let Ok(door) = Door::open(&self.client).await else { return };
        let line = door.connect(self.asker);
        line.send(PickedUp);
        line.send(answer(self.content).await);
        line.closed().await;
    }
}

impl Nats {
    /// The questions for the server of this name.
    pub async fn questions<Q: DeserializeOwned>(
        &self,
        server: &str,
    ) -> Result<impl Stream<Item = Question<Q>> + Unpin + use<Q>, NatsError> {
        let client = self.client.clone();
        let messages = client.subscribe(subject(server)).await.map_err(|_| NatsError::Silent)?;
        Ok(messages.filter_map(move |message| {
            let asked = message.reply.zip(protocol::decode(&message.payload).ok());
            ready(asked.map(|(asker, content)| Question { client: client.clone(), asker, content }))
        }))
    }

    /// Gives nothing if no other server has that name.
    pub async fn ask<A: Message>(
        &self,
        server: &str,
        question: &(impl Serialize + Sync),
    ) -> Result<Option<A>, NatsError> {
        if self.state() == State::Down {
            return Err(NatsError::Silent);
        }
        let asking = async {
            let mut door = Door::open(&self.client).await?;
            let question = protocol::encode(question).map_err(|_| Lost)?.into();
            let (to, from) = (subject(server), door.address.clone());
            self.client.publish_with_reply(to, from, question).await.map_err(|_| Lost)?;
            let peer = timeout(TIME_TO_PICK_UP, door.caller()).await.map_err(|_| Lost)?;
            let Some(mut line) = peer.map(|peer| door.connect(peer)) else { return Ok(None) };
            line.receive::<PickedUp>().await?;
            line.receive().await.map(Some)
        };
        asking.await.map_err(|Lost| NatsError::Silent)
    }
}
