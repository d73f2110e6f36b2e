//! What a reader has typed for an exercise. Every attempt stays among its drafts.

use crate::site::drafts::{self, Drafts};
use leptos::prelude::*;
use lowerdeck_model::drafts::{Work, is_written_over};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Attempt {
    pub text: RwSignal<Arc<str>>,
    pub drafts: Drafts,
    /// The text that the exercise starts from.
    first: StoredValue<Arc<str>>,
}

impl Attempt {
    pub fn start(lesson: &str, exercise: usize, first: Arc<str>) -> Self {
        let drafts = Drafts::of(&format!("lesson.{lesson}.{exercise}"));
        let format_1_key = format!("lowerdeck.lesson.{lesson}.{exercise}.draft");
        if let Some(text) = drafts::stored(&format_1_key).filter(|it| is_own(it, &first)) {
            drafts.inherit(&format_1_key, &work(&text));
        }
        let text = drafts.newest().map_or(first.clone(), Arc::from);
        drafts.arrive(&text, "");
        let attempt = Self { text: RwSignal::new(text), drafts, first: StoredValue::new(first) };
        drafts.connect(Box::new(move || {
            let text = attempt.text.get_untracked();
            if is_own(&text, &attempt.first.read_value()) {
                drafts.keep(&work(&text));
            }
        }));
        attempt
    }

    pub fn first(self) -> Arc<str> {
        self.first.get_value()
    }

    pub fn edit(self, text: Arc<str>) {
        if is_written_over(&self.text.read_untracked(), &text) {
            self.drafts.let_go();
        }
        self.text.set(text);
        self.drafts.save_soon();
    }

    /// Another text takes the place of this one, which stays among the drafts.
    pub fn open(self, text: Arc<str>) {
        self.drafts.let_go();
        self.text.set(text);
        // As the newest, so that a reload shows it.
        self.drafts.save_soon();
    }
}

fn is_own(text: &str, first: &str) -> bool {
    text != first && !text.trim().is_empty()
}

fn work(text: &str) -> Work<'_> {
    Work { text, content: text.into(), ..Work::default() }
}
