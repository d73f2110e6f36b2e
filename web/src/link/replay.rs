//! Finds how much of a link today's compiler still gives.

use crate::{client, viewer::Today};
use futures::future::LocalBoxFuture;
use lowerdeck_model::trace::Compiled;
use std::sync::Arc;

pub fn replay(link: Arc<Compiled>) -> LocalBoxFuture<'static, Result<Today, client::Error>> {
    Box::pin(async move {
        let id = client::compile(&link.replay()).await?.id;
        let changes = client::changes([&link.trace.id, &id]).await?.changes;
        Ok(Today { id, steps_kept: link.steps_kept(&changes) })
    })
}
