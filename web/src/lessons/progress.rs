//! What a reader has done, which only their browser knows. If it keeps nothing, lessons still work.

use crate::site::drafts;
use lowerdeck_api::lesson::LessonEntry;

#[derive(Clone)]
pub struct Record(String);

impl Record {
    pub fn passed(id: &str, exercise: usize) -> Self {
        Self(format!("lowerdeck.lesson.{id}.{exercise}.passed"))
    }

    fn visited(id: &str) -> Self {
        Self(format!("lowerdeck.lesson.{id}.visited"))
    }

    pub fn get(&self) -> Option<String> {
        drafts::stored(&self.0)
    }

    pub fn set(&self, text: &str) {
        drafts::store(&self.0, text);
    }
}

pub fn visit(id: &str) {
    Record::visited(id).set("1");
}

pub fn is_started(lesson: &LessonEntry) -> bool {
    Record::visited(&lesson.id).get().is_some()
}

pub fn is_done(lesson: &LessonEntry) -> bool {
    is_started(lesson)
        && (1..=lesson.exercises).all(|number| Record::passed(&lesson.id, number).get().is_some())
}
