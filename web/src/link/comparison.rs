//! The link that this one is compared with.

use super::store;
use crate::{controls::sentence, latest::Latest};
use leptos::prelude::*;
use lowerdeck_api::link::Link;
use lowerdeck_model::{
    link::Place,
    trace::{Compiled, View},
};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Other {
    /// Only in a comparison, and once it has come.
    pub link: RwSignal<Option<Result<Arc<Link>, String>>>,
    pub trace: Memo<Option<Arc<Compiled>>>,
}

impl Other {
    pub fn follow(place: ReadSignal<Place>) -> Self {
        let id = Memo::new(move |_| {
            let Place { viewing, other, .. } = &*place.read();
            (viewing.view == View::Compare && !other.is_empty()).then(|| other.clone())
        });
        let (link, task) = (RwSignal::new(None), Latest::scoped());
        Effect::new(move || {
            task.cancel();
            link.set(None);
            let Some(id) = id.get() else { return };
            let failure = |error| sentence(&format!("the other link: {error}"));
            task.start(async move {
                link.set(Some(store::open(&id).await.map(Arc::new).map_err(failure)))
            });
        });
        let trace = Memo::new(move |_| Some(Arc::new(Compiled::of_link(&*link.get()?.ok()?))));
        Self { link, trace }
    }
}
