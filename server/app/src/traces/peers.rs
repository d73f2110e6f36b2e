//! The traces of the other servers on the same NATS.
//!
//! A trace stays with the server that made it, and its id begins with that server's origin. So a
//! job pays nothing for there being other servers, and a step resolves as soon as it is announced.

use super::record::{Record, recent};
use lowerdeck_api::StepIndex;
use lowerdeck_worker::nats::{Nats, NatsError};
use moka::sync::Cache;
use serde::{Deserialize, Serialize};
use std::{fs, io, path::Path, sync::Arc, time::Duration};
use uuid::Uuid;

/// For a person who asks one question after another about a trace.
const KEEP_COPIES: Duration = Duration::from_secs(60);

pub struct Peers {
    pub(super) nats: Nats,
    pub(super) origin: u32,
    copies: Cache<Uuid, Arc<Record>>,
}

#[derive(Serialize, Deserialize)]
pub struct Wanted {
    pub id: u128,
    /// Only the text of this step.
    pub step: Option<StepIndex>,
}

pub fn name(origin: u32) -> String {
    format!("{origin:08x}")
}

impl Peers {
    /// The origin is kept in `data`, so that ids resolve across a restart.
    pub fn new(nats: Nats, data: &Path) -> io::Result<Self> {
        let file = data.join("origin");
        let kept = fs::read_to_string(&file).ok();
        let origin = match kept.and_then(|text| u32::from_str_radix(text.trim(), 16).ok()) {
            Some(origin) => origin,
            None => {
                let origin = Uuid::new_v4().as_fields().0;
                fs::create_dir_all(data).and_then(|()| fs::write(&file, name(origin)))?;
                origin
            }
        };
        Ok(Self { nats, origin, copies: recent().time_to_live(KEEP_COPIES).build() })
    }

    pub(super) async fn find(
        &self,
        id: Uuid,
        step: Option<StepIndex>,
    ) -> Result<Option<Arc<Record>>, NatsError> {
        if let Some(copy) = self.copies.get(&id) {
            return Ok(Some(copy));
        }
        let (origin, wanted) = (id.as_fields().0, Wanted { id: id.as_u128(), step });
        // Two servers on one data folder have one origin, so it is worth asking for our own too.
        let answer: Option<Option<Record>> = match self.nats.ask(&name(origin), &wanted).await {
            Err(_) if origin == self.origin => None,
            answer => answer?,
        };
        let record = answer.flatten().map(|record| Arc::new(record.with_every_text()));
        if let Some(whole) = record.clone().filter(|it| step.is_none() && it.is_finished()) {
            self.copies.insert(id, whole);
        }
        Ok(record)
    }
}
