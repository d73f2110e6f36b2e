//! A job as a worker is given it, and how it ended.

use crate::{
    client::Client,
    compilation::Conclusion,
    protocol::{Event, Job, Message},
};
use bytes::Bytes;
use lowerdeck_api::{Diagnostic, PassInfo, Run};
use serde::{Deserialize, Serialize};
use std::{ops::ControlFlow, time::Duration};

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub job: Job,
    pub client: Client,
    /// Those of the job's request.
    pub weights: Vec<Bytes>,
    /// A time that is shorter than the worker's limit.
    pub within: Option<Duration>,
    /// For an inquiry with many answers: how long each may take.
    pub patience: Option<Duration>,
}

impl Message for Order {
    fn payloads(&mut self) -> Vec<&mut Bytes> {
        self.job.payloads().into_iter().chain(&mut self.weights).collect()
    }
}

impl From<Job> for Order {
    fn from(job: Job) -> Self {
        Self { job, client: Client::current(), weights: Vec::new(), within: None, patience: None }
    }
}

/// How a job ended, as its supervisor saw it.
#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Compiled(Box<Conclusion>),
    Ran(Option<Box<Run>>, Option<Diagnostic>),
    Inquired { finished: bool, printed: String },
    Passes(Result<Vec<PassInfo>, Diagnostic>),
    Text(Result<String, Diagnostic>),
    Invoked(Result<lowerdeck_text::lit::Invoked, Diagnostic>),
}

/// The run, if the program started, and what there is to say of it.
pub type Ran = (Option<Run>, Option<Diagnostic>);

/// Gets a job's steps and answers. After a break, the turn is good for nothing more.
pub type OnEvent<'a> = &'a mut (dyn FnMut(Event) -> ControlFlow<()> + Send);
