//! Fetches the text of the selected step, and makes its diff.

use super::{Phase, Playground, compilation::Compiled, steps};
use crate::{client, latest::Latest};
use futures::future::try_join;
use leptos::prelude::*;
use lowerdeck_api::{Step, StepIndex};
use lowerdeck_listing::Diff;
use std::{collections::VecDeque, sync::Arc};

/// Texts kept, so that going back over steps needs no request.
const KEPT: usize = 24;

/// A step as it is on screen. Its heading and its text change together.
pub struct Listing {
    pub compiled: Arc<Compiled>,
    pub index: StepIndex,
    pub text: Arc<str>,
    pub diff: Option<Arc<Diff>>,
}

impl Listing {
    pub fn step(&self) -> &Step {
        &self.compiled.trace.steps[self.index]
    }

    pub fn key(&self) -> String {
        steps::key(&self.compiled.trace.steps, self.index)
    }
}

type Place = (String, StepIndex);

#[derive(Clone, Copy, Default)]
pub struct Listings {
    pub current: RwSignal<Option<Arc<Listing>>>,
    pub failure: RwSignal<Option<String>>,
    texts: StoredValue<VecDeque<(Place, Arc<str>)>>,
    /// Compiling again is tried once for each loss, so that it cannot go round for ever.
    recompiled: StoredValue<bool>,
    task: Latest,
}

impl Listings {
    pub fn follow(page: Playground) -> Self {
        let listings = Self::default();
        let diff = Memo::new(move |_| page.state.read().diff);
        Effect::new(move || {
            let (Some(compiled), Some(index)) = (page.compilation.shown.get(), page.selected.get())
            else {
                return;
            };
            let diff = diff.get() && steps::has_diff(&compiled.trace.steps, index);
            listings.task.start(async move {
                match listings.load(compiled, index, diff).await {
                    Ok(listing) => listings.show(listing).await,
                    Err(error) => listings.recover(page, &error),
                }
            });
        });
        listings
    }

    async fn load(
        self,
        compiled: Arc<Compiled>,
        index: StepIndex,
        diff: bool,
    ) -> Result<Listing, client::Error> {
        let (text, diff) = if diff {
            let both = try_join(self.text(&compiled, index - 1), self.text(&compiled, index));
            let (old, new) = both.await?;
            let diff = Diff::new(&old, &new);
            (new, Some(Arc::new(diff)))
        } else {
            (self.text(&compiled, index).await?, None)
        };
        Ok(Listing { compiled, index, text, diff })
    }

    async fn show(self, listing: Listing) {
        let (compiled, index) = (listing.compiled.clone(), listing.index);
        self.current.set(Some(Arc::new(listing)));
        self.failure.set(None);
        self.recompiled.set_value(false);
        // The next key press most likely asks for this one. If it fails, that press will say so.
        let steps = &compiled.trace.steps;
        if let Some(next) = (index + 1..steps.len()).find(|&next| steps[next].changed) {
            _ = self.text(&compiled, next).await;
        }
    }

    fn recover(self, page: Playground, error: &client::Error) {
        let is_current = matches!(page.compilation.phase.get_untracked(), Phase::Done { .. });
        if matches!(error, client::Error::Expired) && is_current && !self.recompiled.get_value() {
            self.recompiled.set_value(true);
            page.compilation.start(page.request.get_untracked(), 0);
            page.announce("The trace had expired on the server, so it was compiled again.");
        } else {
            self.failure.set(Some(error.to_string()));
        }
    }

    async fn text(self, compiled: &Compiled, index: StepIndex) -> Result<Arc<str>, client::Error> {
        let place = (compiled.trace.id.clone(), index);
        let kept = self.texts.read_value().iter().find(|kept| kept.0 == place).cloned();
        if let Some(text) = compiled.trace.steps[index].text.clone().or(kept.map(|kept| kept.1)) {
            return Ok(text);
        }
        let text: Arc<str> = client::step_text(&place.0, index).await?.into();
        self.texts.update_value(|texts| {
            texts.push_front((place, text.clone()));
            texts.truncate(KEPT);
        });
        Ok(text)
    }
}
