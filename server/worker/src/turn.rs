//! A request's turn on a worker, which is the same whether that is this machine or another.

use crate::{
    PoolError,
    host::{Host, Need},
    machine::Slot,
    nats::Lease,
    order::{OnEvent, Order, Outcome, Ran},
};
use std::ops::ControlFlow;

/// Dropping it ends the job that it is at.
pub enum Turn<'a> {
    Here(Box<Slot<'a>>),
    Away(Lease),
}

impl Turn<'_> {
    pub fn host(&self) -> Host {
        match self {
            Self::Here(slot) => slot.host(),
            Self::Away(lease) => lease.host,
        }
    }

    pub fn can_run(&self, need: &Need) -> bool {
        match self {
            // There is no other worker to try, and a job that finds no card says why.
            Self::Here(_) => true,
            Self::Away(lease) => lease.host.has_card || !need.card,
        }
    }

    pub async fn perform(
        &mut self,
        order: Order,
        on_event: OnEvent<'_>,
    ) -> Result<Outcome, PoolError> {
        match self {
            Self::Here(slot) => slot.perform(order, on_event).await,
            Self::Away(lease) => lease.perform(order, on_event).await,
        }
    }

    /// For an order to run a program.
    pub async fn run(&mut self, order: Order) -> Result<Ran, PoolError> {
        match self.perform(order, &mut |_| ControlFlow::Continue(())).await? {
            Outcome::Ran(run, error) => Ok((run.map(|run| *run), error)),
            _ => Err(PoolError::out_of_order()),
        }
    }
}
