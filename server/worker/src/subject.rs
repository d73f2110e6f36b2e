//! What a job is given of a request, which is also what its result is cached under.

use crate::{
    compilation::Key,
    host::Processor,
    order::Order,
    protocol::{self, Job},
};
use bytes::Bytes;
use lowerdeck_api::{Input, Request, RunRequest};
use serde::Serialize;
use std::io;

/// The part of a request that decides its steps.
#[derive(Clone)]
pub struct Subject {
    pub request: Request,
    pub weights: Vec<Bytes>,
}

impl Subject {
    pub fn of(request: &Request) -> Self {
        match lowerdeck_compiler::lift_weights(request) {
            Some((light, weights)) => {
                Self { request: Request { source: Some(light), ..compiled_part(request) }, weights }
            }
            None => Self::whole(request),
        }
    }

    /// With its weights left in its text.
    pub fn whole(request: &Request) -> Self {
        Self { request: compiled_part(request), weights: Vec::new() }
    }

    pub fn order(self, job: impl FnOnce(Box<Request>) -> Job) -> Order {
        Order { weights: self.weights, ..job(Box::new(self.request)).into() }
    }

    /// `more` is what else the result depends on.
    pub fn key(&self, processor: Processor, more: impl Serialize) -> io::Result<Key> {
        Ok((processor, protocol::encode(&(&self.request, more))?, self.weights.clone()))
    }
}

fn compiled_part(request: &Request) -> Request {
    let shape_only = |input: &Input| Input { shape: input.given_shape(), ..Input::default() };
    let shapes = |run: &RunRequest| RunRequest {
        inputs: run.inputs.iter().map(shape_only).collect(),
        ..RunRequest::default()
    };
    let run = request.run.as_ref().filter(|_| request.specialize).map(shapes);
    Request { run, inline_text: false, ..request.clone() }
}
