//! The lessons: the built-in ones and a teacher's own. `docs/lessons.md` is their manual.

mod exercise;
mod file;
mod markdown;
mod objection;
mod program;
mod reader;
mod rule;
mod settings;
mod tour;

use anyhow::{Context, anyhow, ensure};
pub use file::LessonFile;
use itertools::Itertools;
use rust_embed::Embed;
use std::path::{Path, PathBuf};

#[derive(Embed)]
#[folder = "../../static/lessons"]
struct BuiltIn;

#[derive(clap::Args)]
pub struct LessonFlags {
    /// Also teach the lessons in this folder, one for each .md file; may be repeated
    #[arg(long, value_name = "DIR")]
    lessons: Vec<PathBuf>,
}

pub struct Lessons(Vec<LessonFile>);

/// What is wrong with a lesson's file.
pub struct Fault {
    line: usize,
    cause: String,
}

impl Fault {
    fn at(line: usize, cause: impl ToString) -> Self {
        Self { line, cause: cause.to_string() }
    }
}

impl LessonFlags {
    pub fn load(&self) -> anyhow::Result<Lessons> {
        let built_in = BuiltIn::iter()
            .filter_map(|name| Some((PathBuf::from(&*name), BuiltIn::get(&name)?.data.into())));
        let mut all = course(built_in.collect())?;
        for folder in &self.lessons {
            let files = files_in(folder)
                .with_context(|| format!("cannot read the lessons in {}", folder.display()))?;
            for lesson in course(files)? {
                match all.iter_mut().find(|it| it.page.id == lesson.page.id) {
                    Some(namesake) => *namesake = lesson,
                    None => all.push(lesson),
                }
            }
        }
        Ok(Lessons(all))
    }
}

impl Lessons {
    pub fn all(&self) -> &[LessonFile] {
        &self.0
    }

    pub fn find(&self, id: &str) -> Option<&LessonFile> {
        self.0.iter().find(|lesson| lesson.page.id == id.to_lowercase())
    }
}

fn files_in(folder: &Path) -> anyhow::Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        // Editors and macOS leave hidden files beside the real ones.
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md"))
            && !stem(&path).starts_with('.')
        {
            let bytes = std::fs::read(&path).with_context(|| path.display().to_string())?;
            files.push((path, bytes));
        }
    }
    ensure!(!files.is_empty(), "it has no .md files");
    Ok(files)
}

/// The lessons of one folder, in the order of their files' numbers.
fn course(files: Vec<(PathBuf, Vec<u8>)>) -> anyhow::Result<Vec<LessonFile>> {
    let named = files.into_iter().map(|(path, bytes)| (number_and_id(&stem(&path)), path, bytes));
    let named = named.sorted().collect_vec();
    for (((_, id), first, _), ((_, other), second, _)) in named.iter().tuple_combinations() {
        let [first, second] = [first, second].map(|path| path.display());
        ensure!(id != other, "{first} and {second} would both be /learn/{id}; rename one");
    }
    let read = |((_, id), path, bytes): ((u64, String), PathBuf, Vec<u8>)| {
        ensure!(!id.is_empty(), "{}: its name needs a letter or a digit", path.display());
        let lesson = decode(&bytes).and_then(|text| LessonFile::parse(id, &text));
        lesson.map_err(|Fault { line, cause }| anyhow!("{}:{line}: {cause}", path.display()))
    };
    named.into_iter().map(read).collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `07 My Lesson` is the seventh, and is `my-lesson`. Files with no number come last.
fn number_and_id(stem: &str) -> (u64, String) {
    let words = stem.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words = words.collect_vec();
    let number = words.first().and_then(|first| first.parse().ok());
    let skipped = usize::from(number.is_some() && words.len() > 1);
    (number.unwrap_or(u64::MAX), words[skipped..].join("-"))
}

fn decode(bytes: &[u8]) -> Result<String, Fault> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.lines().position(|line| is_damaged && line.contains(char::REPLACEMENT_CHARACTER)) {
        Some(index) => Err(Fault::at(index + 1, "this is not UTF-8; save the file as UTF-8")),
        None => Ok(text),
    }
}
