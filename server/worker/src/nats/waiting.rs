//! A server's jobs that no worker has taken yet, so that each client can be told its place.

use crate::client::Client;
use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

/// By their arrival, which is the order of a work queue.
#[derive(Default)]
pub struct Waiting(Mutex<BTreeMap<u64, Client>>);

/// The job waits until this is dropped.
pub struct Wait<'a>(&'a Waiting, u64);

impl Waiting {
    pub fn join(&self, client: Client) -> Wait<'_> {
        let mut clients = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let number = clients.last_key_value().map_or(0, |(last, _)| last + 1);
        client.set_place(clients.len() + 1);
        clients.insert(number, client);
        Wait(self, number)
    }
}

impl Drop for Wait<'_> {
    fn drop(&mut self) {
        let mut clients = self.0.0.lock().unwrap_or_else(PoisonError::into_inner);
        clients.remove(&self.1).inspect(|client| client.set_place(0));
        clients.values().zip(1..).for_each(|(client, place)| client.set_place(place));
    }
}
