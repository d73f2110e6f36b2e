//! Turns what the playground shows into a link, and a place in it.

use crate::{
    client::{self, Error},
    kept_logs,
    link::store,
    playground::work::Playground,
    viewer::load_listing,
};
use leptos::prelude::*;
use lowerdeck_api::{
    Language, Request, StepKind,
    link::{Link, LinkAddress, Note},
};
use lowerdeck_model::{
    link::Place,
    playground::State,
    trace::{Compiled, Listing, View, Viewing, steps},
};
use std::sync::Arc;

/// A request, and the id of its trace on screen if there is one.
type Made = (Request, Option<String>);

/// What is on screen at the click.
pub struct Screen {
    state: State,
    is_diff: bool,
    program: Made,
    baseline: Option<Made>,
}

#[derive(Clone)]
pub struct Shared {
    /// The link's page as the server spells it, which knows the site's public name.
    pub page_url: String,
    pub place: Place,
    pub link: Arc<Link>,
    pub listing: Arc<Listing>,
}

impl Screen {
    pub fn of(page: Playground) -> Self {
        let state = page.state.get();
        let run = page.current_run();
        let run = run.filter(|run| !run.trace.is_empty());
        let run = run.and_then(|run| Some((run.request.clone().ok()?, Some(run.trace.clone()))));
        let compiled = page.current.get().map(|it| it.trace.id.clone()).or(state.log.id.clone());
        let program = run.unwrap_or_else(|| (Request::clone(&page.request.get()), compiled));
        let is_comparing = state.viewing.view == View::Compare && !state.is_log();
        let (program, baseline) = match (&state.baseline, &page.execution.compared.get_value()[..])
        {
            _ if !is_comparing => (program, None),
            (_, [a, b]) => {
                ((b.0.clone(), Some(b.1.clone())), Some((a.0.clone(), Some(a.1.clone()))))
            }
            (baseline, _) => (program, baseline.as_ref().map(|it| (it.request(None), None))),
        };
        Self { is_diff: page.viewer.shows_diff(), state, program, baseline }
    }

    pub async fn share(self, notes: Vec<Note>) -> Result<Shared, Error> {
        let address = freeze(self.program, notes).await?;
        let link = store::open(&address.id).await?;
        let viewing = Viewing { diff: self.is_diff, ..self.state.viewing };
        let other = match self.baseline {
            Some(baseline) => {
                let kind = self.state.panes.compared.unwrap_or(StepKind::Mlir);
                Some((freeze(baseline, Vec::new()).await?.id, kind))
            }
            None => None,
        };
        let place = Place::shared(viewing, other, &Compiled::of_link(&link));
        Shared::load(address, link, place).await
    }
}

impl Shared {
    async fn load(address: LinkAddress, link: Link, place: Place) -> Result<Self, Error> {
        let compiled = Arc::new(Compiled::of_link(&link));
        let Viewing { step, diff, against, .. } = &place.viewing;
        let index = compiled.find(step).ok_or(Error::Refused("the trace has no steps".into()))?;
        let start = match &*place.other {
            "" => compiled.base(index, against).filter(|_| *diff).map(|at| (compiled.clone(), at)),
            id => {
                let other = Compiled::of_link(&store::open(id).await?);
                let start = steps::counterpart(&link.trace.steps, index, &other.trace.steps);
                start.map(|at| (Arc::new(other), at))
            }
        };
        let listing = Arc::new(load_listing((compiled, index), start).await?);
        Ok(Self { page_url: address.url, link: Arc::new(link), place, listing })
    }

    pub fn url(&self) -> String {
        self.page_url.clone() + &self.place.query(&self.listing.compiled)
    }

    /// The same trace and place, with other notes.
    pub async fn with_notes(self, notes: Vec<Note>) -> Result<Self, Error> {
        let address = store::create(&self.link.id, notes).await?;
        let link = store::open(&address.id).await?;
        Self::load(address, link, self.place).await
    }
}

async fn freeze((request, trace): Made, notes: Vec<Note>) -> Result<LinkAddress, Error> {
    if let Some(trace) = trace {
        match store::create(&trace, notes.clone()).await {
            Err(Error::Expired) if request.language != Language::Log => {}
            Err(Error::Expired) => {
                let lost =
                    || Error::Refused("the server no longer has this log; open it again".into());
                let (log, _) = kept_logs::named_in(&trace).ok_or_else(lost)?;
                return store::create(&client::with_log_anew(&trace, log).await?, notes).await;
            }
            answer => return answer,
        }
    }
    store::create(&client::compile(&request).await?.id, notes).await
}
