//! Gathers the lessons from their files.

use crate::{
    fault::{Cause, Fault},
    file::LessonFile,
};
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use std::{
    fs, io,
    path::{Path, PathBuf},
};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../static/lessons");

pub struct Lessons(Vec<LessonFile>);

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot read the lessons in {folder}")]
    Folder { folder: PathBuf, source: io::Error },
    #[error("cannot read the lessons in {folder}: it has no .md files")]
    Empty { folder: PathBuf },
    #[error("cannot read the lesson {path}")]
    File { path: PathBuf, source: io::Error },
    #[error("{first} and {second} would both be /learn/{id}; rename one")]
    Namesakes { first: PathBuf, second: PathBuf, id: String },
    #[error("{path}: its name needs a letter or a digit")]
    NoName { path: PathBuf },
    #[error("{path}:{}: {}", .fault.line, .fault.cause)]
    Lesson { path: PathBuf, fault: Fault },
}

impl Lessons {
    /// The built-in ones, and then those of each folder, which take the place of any namesake.
    pub fn load(folders: &[PathBuf]) -> Result<Self, LoadError> {
        let built_in = BUILT_IN.files().filter(|file| is_lesson(file.path()));
        let mut all =
            course(built_in.map(|it| (it.path().into(), it.contents().into())).collect())?;
        for folder in folders {
            for lesson in course(files_in(folder)?)? {
                match all.iter_mut().find(|it| it.page.id == lesson.page.id) {
                    Some(namesake) => *namesake = lesson,
                    None => all.push(lesson),
                }
            }
        }
        Ok(Self(all))
    }

    pub fn all(&self) -> &[LessonFile] {
        &self.0
    }

    pub fn find(&self, id: &str) -> Option<&LessonFile> {
        self.0.iter().find(|lesson| lesson.page.id == id.to_lowercase())
    }
}

/// Editors and macOS leave hidden files beside the real ones.
fn is_lesson(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md")) && !stem(path).starts_with('.')
}

fn files_in(folder: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, LoadError> {
    let unreadable = |source| LoadError::Folder { folder: folder.into(), source };
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        if is_lesson(&path) {
            match fs::read(&path) {
                Ok(bytes) => files.push((path, bytes)),
                Err(source) => return Err(LoadError::File { path, source }),
            }
        }
    }
    if files.is_empty() { Err(LoadError::Empty { folder: folder.into() }) } else { Ok(files) }
}

/// The lessons of one folder, in the order of their files' numbers.
fn course(files: Vec<(PathBuf, Vec<u8>)>) -> Result<Vec<LessonFile>, LoadError> {
    let named = files.into_iter().map(|(path, bytes)| (number_and_id(&stem(&path)), path, bytes));
    let named = named.sorted().collect_vec();
    for (((_, id), first, _), ((_, other), second, _)) in named.iter().tuple_combinations() {
        if id == other {
            let (first, second, id) = (first.clone(), second.clone(), id.clone());
            return Err(LoadError::Namesakes { first, second, id });
        }
    }
    let read = |((_, id), path, bytes): ((u64, String), PathBuf, Vec<u8>)| {
        if id.is_empty() {
            return Err(LoadError::NoName { path });
        }
        let lesson = decode(&bytes).and_then(|text| LessonFile::parse(id, &text));
        lesson.map_err(|fault| LoadError::Lesson { path, fault })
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
        Some(index) => Err(Fault::at(index + 1, Cause::NotUtf8)),
        None => Ok(text),
    }
}
