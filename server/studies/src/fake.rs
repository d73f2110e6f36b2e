//! For tests: a subject, and a runner that answers at once with no compiler.

use crate::{runner::Runner, subject::Subject};
use lowerdeck_api::{
    Container, Diagnostic, ElemType, Function, Kind, Parameter, Request, Run, Trace, ValueType,
};
use std::{
    pin::pin,
    sync::Mutex,
    task::{Context, Poll, Waker},
};

/// `None` is unranked.
pub type Shape<'a> = Option<&'a [Option<u64>]>;

/// A template that applies `op` to inputs of these shapes.
pub fn subject(op: &str, dtype: ElemType, shapes: &[Shape<'_>]) -> Subject {
    let parameter = |shape: &Shape<'_>| Parameter {
        name: None,
        text: "tensor".into(),
        value: Some(ValueType { container: Container::Tensor, dtype, shape: shape.map(Vec::from) }),
    };
    let (inputs, outputs) = (shapes.iter().map(parameter).collect(), vec![parameter(&None)]);
    let source = format!(r#"func.func @f(%x: !t) {{ %y = "{op}"(%x) return %y }}"#);
    Subject {
        source: source.as_str().into(),
        request: Request { source: Some(source), elem_type: Some(dtype), ..Request::default() },
        entry: Function { name: "f".into(), inputs, outputs },
        entry_place: None,
        run: None,
    }
}

/// The values of a request's first input.
pub fn xs_of(request: &Request) -> Vec<f64> {
    let data = request.run.iter().flat_map(|run| &run.inputs[0].data).flatten();
    data.map(|x| x.as_complex().0).collect()
}

pub struct Fake<F> {
    /// `None` gives a trace with an error.
    run: F,
    requests: Mutex<Vec<Request>>,
    /// How many requests it takes before it refuses all others.
    pub patience: usize,
}

impl<F: Fn(&Request) -> Option<Run> + Sync> Fake<F> {
    pub fn new(run: F) -> Self {
        Self { run, requests: Mutex::default(), patience: usize::MAX }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl<F: Fn(&Request) -> Option<Run> + Sync> Runner for Fake<F> {
    type Error = &'static str;

    async fn execute(&self, request: Request) -> Result<Trace, Self::Error> {
        let mut requests = self.requests.lock().unwrap();
        if requests.len() == self.patience {
            return Err("the queue is full");
        }
        let run = (self.run)(&request);
        requests.push(request);
        let diagnostics =
            run.is_none().then(|| Diagnostic::error(Kind::Syntax, "It failed.")).into_iter();
        Ok(Trace { run, diagnostics: diagnostics.collect(), ..Trace::default() })
    }
}

/// Of a future that waits for nothing but a [`Fake`].
pub fn finish<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => panic!("it waits"),
    }
}
