//! The lessons: their list, and each lesson's page. The server has rendered and resolved it all.

mod attempt;
mod exercise;
mod list;
mod place;
mod progress;
mod results;
mod walk;

use crate::{
    client::{Call, Error},
    controls::excerpt,
    latest::Latest,
    site::{self, Address, Header},
};
use leptos::prelude::*;
use lowerdeck_api::{
    browser::escaped,
    lesson::{Block, Code, Example, Lesson, LessonEntry, LessonList, Notation},
};
use lowerdeck_listing::{Change, Syntax};
use place::Reading;
use walk::Loaded;

pub const PATH: &str = "learn";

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
                    <p class="fault" role="alert">{cause}</p>
                    <p><a href=PATH>"All lessons"</a></p>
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
    let mut tours = Vec::new();
    let blocks = blocks.into_iter().map(|block| match block {
        Block::Prose(html) => view! { <div class="prose" inner_html=html /> }.into_any(),
        Block::Code(code) => listing(&code),
        Block::Example(shown) => {
            let tour = Loaded::default();
            tours.push((shown.number, tour));
            example(shown, tour, reading)
        }
        Block::Exercise(shown) => exercise::section(&id, shown),
    });
    let blocks: Vec<_> = blocks.collect();
    let has_examples = !tours.is_empty();
    // One at a time, since a whole class opens a lesson at once; the one in view goes first.
    tours.sort_by_key(|(number, _)| !reading.is_at(*number));
    let route = route(&id);
    Latest::scoped().start(async move {
        for (number, tour) in tours {
            let route = format!("{route}/examples/{number}");
            tour.settle(async { Call::get(&route).await?.json().await }.await);
        }
    });
    let index = all.iter().position(|entry| entry.id == id).unwrap_or_default();
    let neighbour = |index: usize, word: &str| {
        let LessonEntry { id, title, .. } = all.get(index)?;
        Some(view! { <a href=Address::new(PATH, id).to_string()>{format!("{word}: {title}")}</a> })
    };
    let present = move |_| reading.present(true);
    view! {
        <main class="learn" class:presenting=move || reading.is_presenting()>
            <p class="lesson-place">
                <a href=PATH>"Lessons"</a>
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
    }
    .into_any()
}

fn example(Example { number, heading, stops }: Example, tour: Loaded, reading: Reading) -> AnyView {
    let (chosen, figure) = (reading.stop_of(number), NodeRef::<leptos::html::Section>::new());
    // An address that names an example opens at it, and so does the end of a presentation.
    Effect::new(move || {
        if !reading.is_presenting() && reading.is_at(number) {
            figure.get().inspect(|figure| figure.scroll_into_view());
        }
    });
    let choose = Callback::new(move |stop| reading.go_to(number, stop));
    let enlarged = Signal::derive(move || reading.is_presenting());
    let label = format!("Example {number}");
    view! {
        <section
            class="example"
            class:current=move || reading.example() == number
            aria-label=label
            node_ref=figure
        >
            <header>
                <h2>{heading}</h2>
                <span>{move || reading.count()}</span>
                <button aria-label="Step back" on:click=move |_| reading.step_by(-1)>"←"</button>
                <button aria-label="Step on" on:click=move |_| reading.step_by(1)>"→"</button>
                <button on:click=move |_| reading.present(false)>"Leave"</button>
            </header>
            {walk::walk(stops, tour, chosen, choose, enlarged)}
        </section>
    }
    .into_any()
}

fn listing(code: &Code) -> AnyView {
    excerpt(code.text.lines().map(|line| (Change::Same, line)), Some(syntax(code.notation)))
}

fn syntax(notation: Notation) -> Syntax {
    match notation {
        Notation::Mlir | Notation::Transform => Syntax::Mlir,
        Notation::Graphdef => Syntax::TextProto,
        Notation::Pdll => Syntax::Pdll,
        Notation::Pipeline | Notation::Tablegen | Notation::Cpp => Syntax::Cpp,
        Notation::LlvmIr => Syntax::LlvmIr,
        Notation::Asm => Syntax::Assembly,
        Notation::Ptx => Syntax::Ptx,
    }
}
