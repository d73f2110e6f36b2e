//! Fetches the text of the selected step, and makes its diff.

use super::Frame;
use crate::{
    client::{self, Error},
    controls,
    latest::Latest,
};
use futures::future::try_join;
use leptos::prelude::*;
use lowerdeck_api::StepIndex;
use lowerdeck_model::trace::{Base, Compiled, Listing, View, Viewing, steps};
use std::{collections::VecDeque, sync::Arc};

/// Texts kept, so that going back over steps needs no request.
const KEPT: usize = 24;

type TraceStep = (Arc<Compiled>, StepIndex);

#[derive(Clone, Copy, Default)]
pub struct Listings {
    pub current: RwSignal<Option<Arc<Listing>>>,
    pub failure: RwSignal<Option<String>>,
    texts: Texts,
}

impl Listings {
    pub fn follow(frame: Frame, viewing: Memo<Viewing>, selected: Memo<Option<StepIndex>>) -> Self {
        let (listings, task) = (Self::default(), Latest::scoped());
        let wanted = Memo::new(move |_| {
            let (compiled, index, viewing) = (frame.shown.get()?, selected.get()?, viewing.read());
            let start = match frame.other.filter(|_| viewing.view == View::Compare) {
                Some(other) => other.get().and_then(|other| {
                    let start =
                        steps::counterpart(&compiled.trace.steps, index, &other.trace.steps);
                    Some((other, start?))
                }),
                None if !viewing.shows_diff(&compiled, index) => None,
                None => compiled.base(index, &viewing.against).map(|at| (compiled.clone(), at)),
            };
            Some(((compiled, index), start))
        });
        Effect::new(move || {
            let Some((step, start)) = wanted.get() else { return };
            task.start(async move {
                match listings.texts.load(step, start).await {
                    Ok(listing) => listings.show(listing).await,
                    Err(error) => listings.failure.set(frame.explain(error)),
                }
            });
        });
        listings
    }

    async fn show(self, listing: Listing) {
        let (compiled, index) = (listing.compiled.clone(), listing.index);
        self.current.set(Some(Arc::new(listing)));
        self.failure.set(None);
        // The next key press most likely asks for this one. If it fails, that press will say so.
        let steps = &compiled.trace.steps;
        if let Some(next) = (index + 1..steps.len()).find(|&next| steps[next].changed) {
            _ = self.texts.get(&compiled, next).await;
        }
    }
}

/// A step that no viewer shows, with its diff from `start`.
pub async fn load(step: TraceStep, start: Option<TraceStep>) -> Result<Listing, Error> {
    Texts::default().load(step, start).await
}

/// By a trace's id and a step, the newest first.
#[derive(Clone, Copy, Default)]
struct Texts(StoredValue<VecDeque<(Place, Arc<str>)>>);

type Place = (String, StepIndex);

impl Texts {
    async fn load(
        self,
        (compiled, index): TraceStep,
        start: Option<TraceStep>,
    ) -> Result<Listing, Error> {
        let Some((from, at)) = start else {
            let text = self.get(&compiled, index).await?;
            return Ok(Listing::new(compiled, index, text, None));
        };
        let (old, text) = try_join(self.get(&from, at), self.get(&compiled, index)).await?;
        let base =
            Base { compiled: from, index: at, diff: controls::diff(old, text.clone()).await };
        Ok(Listing::new(compiled, index, text, Some(base)))
    }

    async fn get(self, compiled: &Compiled, index: StepIndex) -> Result<Arc<str>, Error> {
        let place = (compiled.trace.id.clone(), index);
        let kept = self.0.read_value().iter().find(|kept| kept.0 == place).cloned();
        if let Some(text) = kept.map(|kept| kept.1) {
            return Ok(text);
        }
        let text = client::text_of(&compiled.trace, index).await?;
        self.0.update_value(|texts| {
            texts.push_front((place, text.clone()));
            texts.truncate(KEPT);
        });
        Ok(text)
    }
}
