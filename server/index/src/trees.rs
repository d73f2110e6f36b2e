//! Which files are indexed, and under which paths. A file that is not listed here is never read.

use crate::text::Text;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, HashSet},
    fs::File,
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
    time::SystemTime,
};
use walkdir::{DirEntry, WalkDir};

/// Larger files are left out.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Cpp,
    TableGen,
    Mlir,
    Other,
}

/// A team's folder also holds objects, logs and settings, which are nobody's business.
#[rustfmt::skip]
const SOURCES: [(Language, &[&str]); 4] = [
    (Language::TableGen, &[".td"]),
    (Language::Cpp, &[".h", ".hh", ".hpp", ".inc", ".def", ".c", ".cc", ".cpp", ".cxx", ".cu"]),
    (Language::Mlir, &[".mlir", ".mlir.tmpl"]),
    (Language::Other, &[".md", ".pdll", ".py", "/kernels.toml", "/CMakeLists.txt"]),
];

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        let matches = |endings: &[&str]| endings.iter().any(|ending| path.ends_with(ending));
        SOURCES.iter().find(|(_, endings)| matches(endings)).map(|(language, _)| *language)
    }
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Source {
    /// Absolute, with no symbolic link in it.
    pub disk: PathBuf,
    pub bytes: u64,
    modified: Option<SystemTime>,
}

#[derive(Clone, Default, Hash, Serialize, Deserialize)]
pub struct Trees {
    /// By their paths as in an `#include`.
    pub(crate) files: BTreeMap<String, Source>,
    pub(crate) include_dirs: Vec<PathBuf>,
}

impl Trees {
    /// MLIR's headers, under LLVM's `include`.
    pub fn installed(include: &Path) -> Self {
        let mut trees = Self { include_dirs: vec![include.to_owned()], ..Self::default() };
        for name in ["mlir", "mlir-c"] {
            trees.add_as(name, &include.join(name));
        }
        trees
    }

    /// Adds a folder whose paths start with `name`.
    pub fn add_as(&mut self, name: &str, folder: &Path) {
        let Ok(folder) = folder.canonicalize() else { return };
        for source in sources_in(&folder) {
            if let Some(path) = relative(&source.disk, &folder) {
                self.files.insert(format!("{name}/{path}"), source);
            }
        }
    }

    pub fn add_include_dir(&mut self, folder: PathBuf) {
        if !self.include_dirs.contains(&folder) {
            self.include_dirs.push(folder);
        }
    }

    /// Adds the sources in `folders` and the TableGen in `includes`, all canonical. A path starts
    /// at the nearest of these, or at a nearer folder that is called `include`.
    pub fn add_team(&mut self, folders: &[PathBuf], includes: &[PathBuf]) {
        let given: Vec<_> = includes.iter().chain(folders).collect();
        let is_root =
            |folder: &&Path| folder.ends_with("include") || given.iter().any(|it| it == folder);
        includes.iter().for_each(|folder| self.add_include_dir(folder.clone()));
        let installed = self.files.clone();
        let known: HashSet<_> = installed.values().map(|source| &source.disk).collect();
        for folder in folders.iter().chain(includes) {
            for source in sources_in(folder) {
                let is_tablegen = source.disk.extension().is_some_and(|it| it == "td");
                let root = source.disk.ancestors().find(is_root).unwrap_or(folder).to_owned();
                let Some(mut path) = relative(&source.disk, &root) else { continue };
                if !(is_tablegen || folders.contains(folder))
                    || installed.contains_key(&path)
                    || known.contains(&source.disk)
                {
                    continue;
                }
                // Two projects, or two build folders, may each have a file of this path.
                if self.files.get(&path).is_some_and(|first| first.disk != source.disk) {
                    let above = folder.parent().unwrap_or(folder);
                    path = relative(&source.disk, above).unwrap_or(path);
                }
                if is_tablegen {
                    self.add_include_dir(root);
                }
                self.files.entry(path).or_insert(source);
            }
        }
        folders.iter().for_each(|folder| self.add_include_dir(folder.clone()));
    }

    /// Changes when a file is added, removed or written.
    pub fn fingerprint(&self, seed: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self, seed).hash(&mut hasher);
        hasher.finish()
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn contains(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub(crate) fn only_tablegen(&self) -> Self {
        let files = self.files.iter().filter(|(path, _)| path.ends_with(".td"));
        let files = files.map(|(path, source)| (path.clone(), source.clone())).collect();
        Self { files, include_dirs: self.include_dirs.clone() }
    }

    pub(crate) fn add_file(&mut self, path: &str, disk: PathBuf) {
        self.files.insert(path.to_owned(), Source { disk, bytes: 0, modified: None });
    }

    pub(crate) fn path_of(&self, disk: &Path) -> Option<&str> {
        let disk = disk.canonicalize().ok()?;
        let mut files = self.files.iter();
        files.find(|(_, it)| it.disk.as_os_str() == disk.as_os_str()).map(|(path, _)| &**path)
    }

    /// The file that an include in `from` names.
    pub(crate) fn included(&self, from: &str, name: &str) -> Option<&str> {
        let mut beside: Vec<_> = from.split('/').collect();
        beside.pop();
        for part in name.split('/').filter(|part| *part != ".") {
            match part {
                ".." => drop(beside.pop()?),
                _ => beside.push(part),
            }
        }
        let listed = |path: &str| self.files.get_key_value(path).map(|(path, _)| &**path);
        listed(&beside.join("/")).or_else(|| listed(name)).or_else(|| self.ending_with(name))
    }

    /// The only file whose path ends so.
    pub(crate) fn ending_with(&self, name: &str) -> Option<&str> {
        let ending = format!("/{name}");
        itertools::Itertools::exactly_one(self.paths().filter(|path| path.ends_with(&ending))).ok()
    }

    pub fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.part(path, 0..MAX_BYTES)
    }

    pub(crate) fn part(&self, path: &str, range: Range<u64>) -> io::Result<Vec<u8>> {
        let source = self.files.get(path).ok_or(io::ErrorKind::NotFound)?;
        // Since it was listed, a link to somewhere else may have taken its place.
        if source.disk.canonicalize()? != source.disk || !source.disk.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        let mut file = File::open(&source.disk)?;
        let length = range.end.min(file.metadata()?.len()).saturating_sub(range.start);
        let mut bytes = Vec::with_capacity(length as usize);
        file.seek(SeekFrom::Start(range.start))?;
        file.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn read(&self, path: &str) -> io::Result<Text> {
        Ok(Text::from_bytes(path, self.bytes(path)?))
    }
}

fn relative(file: &Path, folder: &Path) -> Option<String> {
    Some(file.strip_prefix(folder).ok()?.to_str()?.to_owned())
}

/// Follows no symbolic link.
fn sources_in(folder: &Path) -> impl Iterator<Item = Source> + use<> {
    let wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let skipped = ["CMakeFiles", "node_modules", "site-packages"].contains(&&*name);
        entry.depth() == 0 || !(skipped || name.starts_with('.'))
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(wanted);
    entries.flatten().filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
        Language::of(entry.path().to_str()?)?;
        let file = entry.metadata().ok().filter(|file| file.len() <= MAX_BYTES)?;
        Some(Source { disk: entry.into_path(), bytes: file.len(), modified: file.modified().ok() })
    })
}
