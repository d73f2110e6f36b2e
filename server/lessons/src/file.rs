//! A lesson, as its file has it.

use crate::{
    exercise::{Exercise, ROLES},
    fault::{Cause, Fault},
    markdown::{self, Kind, Node},
    reader::Reader,
    tour::{Example, Stop},
};
use lowerdeck_api::lesson::{self, Block, Lesson, LessonEntry};
use pulldown_cmark::HeadingLevel;

pub struct LessonFile {
    pub page: Lesson,
    summary: String,
    pub examples: Vec<Example>,
    pub exercises: Vec<Exercise>,
}

impl LessonFile {
    pub(crate) fn parse(id: String, text: &str) -> Result<Self, Fault> {
        let (mut reader, links) = (Reader::new(text), markdown::link_definitions(text));
        let title = match reader.nodes.next() {
            Some(Node { kind: Kind::Heading(_), text, .. }) if !text.is_empty() => text,
            other => {
                let line = other.map_or(1, |node| node.line);
                return Err(Fault::at(line, Cause::NoTitle));
            }
        };
        let summary = reader.nodes.peek().filter(|node| matches!(node.kind, Kind::Paragraph));
        let summary = summary.map(|node| node.text.clone()).unwrap_or_default();
        let (mut blocks, mut examples, mut exercises) = (Vec::new(), Vec::new(), Vec::new());
        let mut heading = title.clone();
        while let Some(node) = reader.nodes.next() {
            match node.words()[..] {
                ["example", ..] => {
                    let example = reader.example(&node)?;
                    let (heading, stops) = (heading.clone(), Stop::sentences(&example.stops));
                    examples.push(example);
                    let number = examples.len();
                    blocks.push(Block::Example(lesson::Example { number, heading, stops }));
                }
                ["exercise", ..] => {
                    let (exercise, shown) = reader.exercise(&node, exercises.len() + 1)?;
                    exercises.push(exercise);
                    blocks.extend(shown);
                }
                [_, role] if ROLES.contains(&role) => {
                    return Err(Fault::at(node.line, Cause::StrayRole { role: role.into() }));
                }
                _ => add_text(&mut blocks, &node, &links),
            }
            if let Kind::Heading(HeadingLevel::H1 | HeadingLevel::H2) = node.kind {
                heading = node.text;
            }
        }
        Ok(Self { page: Lesson { id, title, blocks }, summary, examples, exercises })
    }

    pub fn entry(&self) -> LessonEntry {
        let requests = |fails| {
            let examples = self.examples.iter().filter(|example| example.fails == fails);
            examples.filter_map(|example| example.program.request()).collect()
        };
        LessonEntry {
            id: self.page.id.clone(),
            title: self.page.title.clone(),
            summary: self.summary.clone(),
            examples: requests(false),
            failures: requests(true),
            exercises: self.exercises.len(),
        }
    }
}

fn add_text(blocks: &mut Vec<Block>, node: &Node, links: &str) {
    let html = || markdown::html(&format!("{}\n\n{links}", node.source));
    match (node.code(), blocks.last_mut()) {
        (Some(code), _) => blocks.push(Block::Code(code)),
        (None, Some(Block::Prose(before))) => *before += &html(),
        (None, _) => blocks.push(Block::Prose(html())),
    }
}
