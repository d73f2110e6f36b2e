//! Fetches the lesson that the address names, and lays it out.

use super::{
    code::listing, example::example, exercise, explorer::Explorer, list, place::Reading, progress,
    walk::Loaded,
};
use crate::{
    client::{Call, Error},
    controls::unloaded,
    latest::Latest,
    site::{self, Address, Header, sections},
};
use leptos::prelude::*;
use lowerdeck_api::{
    browser::escaped,
    lesson::{Block, Lesson, LessonEntry, LessonList},
};

type Course = (Vec<LessonEntry>, Option<Lesson>);

#[component]
pub fn LessonsPage() -> impl IntoView {
    site::set_title("Learn");
    let course = RwSignal::new(None);
    Latest::scoped()
        .start(async move { course.set(Some(fetch().await.map_err(|it| it.to_string()))) });
    let body = move || {
        Some(match course.get()? {
            Ok((all, Some(lesson))) => untrack(|| page(lesson, &all)),
            Ok((all, None)) => list::page(all),
            Err(cause) => view! {
                <main class="learn">
                    <h1>"This lesson did not open"</h1>
                    {unloaded(cause)}
                    <p><a href=sections::LESSONS>"All lessons"</a></p>
                </main>
            }
            .into_any(),
        })
    };
    view! { <Header><span class="spacer" /></Header> {body} }
}

async fn fetch() -> Result<Course, Error> {
    let lesson = match &*Address::current().name {
        "" => None,
        id => Some(Call::get(&route(id)).await?.json().await?),
    };
    Ok((Call::get("lessons").await?.json::<LessonList>().await?.lessons, lesson))
}

fn route(id: &str) -> String {
    format!("lessons/{}", escaped(id))
}

fn page(Lesson { id, title, blocks }: Lesson, all: &[LessonEntry]) -> AnyView {
    site::set_title(&title);
    progress::visit(&id);
    let lengths = blocks.iter().filter_map(|block| match block {
        Block::Example(example) => Some(example.stops.len()),
        _ => None,
    });
    let reading = Reading::start(lengths.collect());
    let (route, explorer, mut tours) = (route(&id), Explorer::default(), Vec::new());
    let blocks = blocks.into_iter().map(|block| match block {
        Block::Prose(html) => view! { <div class="prose" inner_html=html /> }.into_any(),
        Block::Code(code) => listing(&code),
        Block::Example(shown) => {
            let tour = Loaded::new(explorer);
            tours.push((shown.number, tour));
            example(shown, tour, reading)
        }
        Block::Exercise(shown) => exercise::section(&id, &route, shown, explorer),
    });
    let blocks: Vec<_> = blocks.collect();
    let has_examples = !tours.is_empty();
    // One at a time, since a whole class opens a lesson at once; the one in view goes first.
    tours.sort_by_key(|(number, _)| !reading.is_at(*number));
    Latest::scoped().start(async move {
        for (number, tour) in tours {
            let route = format!("{route}/examples/{number}");
            tour.settle(async { Call::get(&route).await?.json().await }.await);
        }
    });
    let index = all.iter().position(|entry| entry.id == id).unwrap_or_default();
    let neighbour = |index: usize, word: &str| {
        let LessonEntry { id, title, .. } = all.get(index)?;
        let href = Address::new(sections::LESSONS, id).to_string();
        Some(view! { <a href=href>{format!("{word}: {title}")}</a> })
    };
    let present = move |_| reading.present(true);
    view! {
        <main class="learn" class:presenting=move || reading.is_presenting()>
            <p class="lesson-place">
                <a href=sections::LESSONS>"Lessons"</a>
                {format!("{} of {}", index + 1, all.len())}
                <button hidden=!has_examples on:click=present>"Present"</button>
            </p>
            <h1>{title}</h1>
            {blocks}
            <nav aria-label="Lessons">
                {neighbour(index.wrapping_sub(1), "Before")}
                {neighbour(index + 1, "Next")}
            </nav>
        </main>
        {explorer.dialog()}
    }
    .into_any()
}
