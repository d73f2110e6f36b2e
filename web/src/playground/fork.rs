//! Opens a copy of a link in the playground.
//!
//! Edit leads to `s/ID?edit=1`, which becomes the playground in place. So a source that no address
//! can hold arrives too, also in a new tab, and Back returns to the link.

use super::PlaygroundPage;
use crate::{
    client::{self, Error},
    controls::Notice,
    latest::Latest,
    link::{store, unopened},
    on_demand::on_demand,
    site::Address,
};
use leptos::prelude::*;
use lowerdeck_api::{Language, link::Link};
use lowerdeck_model::{
    link::Place,
    playground::{Catalog, Program, State, fork},
    trace::Compiled,
};

#[derive(Clone)]
struct Fork {
    catalog: &'static Catalog,
    state: State,
    /// What the link has, and the copy lacks.
    lost: Vec<String>,
}

#[component]
pub fn ForkPage() -> impl IntoView {
    let fetched = RwSignal::new(None);
    Latest::scoped()
        .start(async move { fetched.set(Some(fetch().await.map_err(|it| it.to_string()))) });
    move || Some(fetched.get()?.map_or_else(|cause| unopened(&cause), open))
}

fn open(Fork { catalog, state, lost }: Fork) -> AnyView {
    document().set_title("Lowerdeck");
    let lost = (!lost.is_empty()).then(|| {
        let text = format!("The playground cannot hold this of the link: {}.", lost.join("; "));
        view! { <Notice notice=RwSignal::new(Some(text)) /> }
    });
    let page = on_demand!(playground, |catalog: &'static Catalog, state: State| {
        view! { <PlaygroundPage catalog state /> }
    });
    (page, lost).into_any()
}

async fn fetch() -> Result<Fork, Error> {
    let address = Address::current();
    let (link, catalog) =
        (store::open(&address.name).await?, Catalog::of(client::kernels().await?));
    let place = Place::read(&|key| address.get(key), &Compiled::of_link(&link));
    let baseline = match &*place.other {
        "" => None,
        id => Some(program(&store::open(id).await?, catalog).await?),
    };
    let state = fork::state(&link, place, program(&link, catalog).await?, baseline);
    Ok(Fork { catalog, state, lost: fork::unheld(&link.request) })
}

async fn program(link: &Link, catalog: &Catalog) -> Result<Program, Error> {
    Ok(match link.request.language {
        Language::Log => Program::default(),
        _ => fork::program(link, store::source(link).await?, catalog),
    })
}
