//! Reads files into the form that is kept on disk.

use crate::{
    Entry, Reading, Trees,
    cpp::Declarations,
    tablegen::{Detail, Head, MessageKind, messages, syntax::Syntax},
    text::{Milestones, Text, comment_above},
    trees::Language,
};
use itertools::Itertools;
use lowerdeck_api::{
    Severity,
    browser::{IndexProblem, Kind},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    io::{self, Read, Write},
    path::Path,
    sync::{Arc, Mutex},
    thread,
};

#[derive(Default, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) entries: Vec<Entry>,
    pub(crate) declarations: Vec<Declarations>,
    pub(crate) milestones: HashMap<String, Milestones>,
    pub(crate) problems: Vec<IndexProblem>,
}

/// TableGen gave no entries for a file.
pub struct Unread {
    pub printed: String,
    /// What became of it, to follow its name: `ran past the time limit of 120 s`.
    pub ending: String,
}

type Outcome = Result<Vec<Entry>, Unread>;

#[derive(Debug, thiserror::Error)]
pub enum ShardError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Encoding(#[from] rmp_serde::encode::Error),
    #[error(transparent)]
    Decoding(#[from] rmp_serde::decode::Error),
}

impl Shard {
    /// Adds the interfaces that C++ attaches. `ops_with` takes an interface's class.
    pub fn attach_interfaces(&mut self, ops_with: impl Fn(&str) -> Vec<String>) {
        let heads = self.entries.iter().map(|it| &it.head);
        let classes = heads.filter(|it| it.kind == Kind::Interface).map(|it| &it.cpp_class);
        let attached = classes.unique().flat_map(|class| {
            ops_with(class).into_iter().map(move |op| (op, format!("::{class}")))
        });
        let attached = attached.into_group_map();
        for head in self.entries.iter_mut().map(|it| &mut it.head).filter(|it| it.kind == Kind::Op)
        {
            let keys = attached.get(&head.name).into_iter().flatten();
            head.traits = head.traits.iter().chain(keys).unique().cloned().collect();
        }
    }

    /// `read` runs a [`Reading`] in another process. Its error means that none could be started.
    pub fn build(
        trees: &Trees,
        paths: &[String],
        read: impl Fn(&Reading) -> io::Result<Outcome> + Sync,
    ) -> io::Result<Self> {
        let of = |language| paths.iter().filter(move |path| Language::of(path) == Some(language));
        let mut shard = Self::default();
        shard.read_tablegen(&trees.only_tablegen(), of(Language::TableGen).collect(), read)?;
        let declarations = |path: &&String| {
            let bytes =
                trees.bytes(path).map_err(|error| problem(path, None, error.to_string()))?;
            Ok((Milestones::of(&bytes), Declarations::of(&Text::from_bytes(path, bytes))))
        };
        for outcome in in_parallel(&of(Language::Cpp).collect_vec(), declarations) {
            match outcome {
                Ok((milestones, declarations)) => {
                    shard.milestones.insert(declarations.path.clone(), milestones);
                    shard.declarations.push(declarations);
                }
                Err(problem) => shard.problems.push(problem),
            }
        }
        Ok(shard)
    }

    /// Many files parse only as a part of another. So the files that nothing includes go first,
    /// and each brings the records of all that it includes. What a failure leaves out goes next.
    fn read_tablegen(
        &mut self,
        trees: &Trees,
        mut unread: BTreeSet<&String>,
        read: impl Fn(&Reading) -> io::Result<Outcome> + Sync,
    ) -> io::Result<()> {
        let mut includes = BTreeMap::new();
        for &path in &unread {
            let Ok(text) = trees.read(path) else { continue };
            let syntax = Syntax::new(Arc::new(text));
            let named = syntax.includes().filter_map(|(name, _)| trees.included(path, name));
            includes.insert(&**path, named.filter(|it| it != path).collect_vec());
            self.entries.extend(not_records(&syntax));
        }
        let included = |path: &str| includes.get(path).into_iter().flatten().copied();
        while let Some(&first) = unread.first() {
            let inner: BTreeSet<_> = unread.iter().flat_map(|path| included(path)).collect();
            let roots = unread.iter().copied().filter(|path| !inner.contains(path.as_str()));
            // Files that include each other have no root.
            let roots =
                Some(roots.collect_vec()).filter(|it| !it.is_empty()).unwrap_or(vec![first]);
            let mut unclaimed = unread.clone();
            let readings = roots.iter().map(|&main| {
                let (mut wanted, mut next) = (Vec::new(), vec![main.as_str()]);
                while let Some(path) = next.pop() {
                    if unclaimed.remove(&path.to_owned()) {
                        wanted.push(path.to_owned());
                        next.extend(included(path));
                    }
                }
                Reading { trees: trees.clone(), main: main.clone(), wanted }
            });
            let readings = readings.collect_vec();
            for (reading, outcome) in readings.iter().zip(in_parallel(&readings, &read)) {
                unread.remove(&reading.main);
                match outcome? {
                    Ok(entries) => {
                        unread.retain(|path| !reading.wanted.contains(path));
                        self.entries.extend(entries);
                    }
                    Err(unread) => self.problems.push(explain(trees, &reading.main, &unread)),
                }
            }
        }
        Ok(())
    }

    pub fn write(&self, file: impl Write) -> Result<(), ShardError> {
        let mut encoder = zstd::Encoder::new(file, 1)?;
        encoder.include_checksum(true)?;
        encoder.write_all(&rmp_serde::to_vec(self)?)?;
        Ok(encoder.finish().map(drop)?)
    }

    pub fn read(file: impl Read) -> Result<Self, ShardError> {
        Ok(rmp_serde::from_slice(&zstd::decode_all(file)?)?)
    }
}

/// A `multiclass` and a `defvar` leave no record, but people look for them all the same.
fn not_records(syntax: &Syntax) -> impl Iterator<Item = Entry> {
    let keywords = ["multiclass", "defvar", "deftype"];
    let items = syntax.items.iter().filter(move |item| {
        item.depth == 0 && keywords.contains(&syntax.spelling(item.tokens.start))
    });
    items.map(|item| {
        let (name, mark) =
            (&syntax.text.all[item.name.clone()], syntax.text.mark(item.name.clone()));
        let head = Head {
            name: name.to_owned(),
            record: name.to_owned(),
            summary: format!("A {}", syntax.spelling(item.tokens.start)),
            definition: mark.place(),
            end: item.end,
            ..Head::default()
        };
        let description = comment_above(&syntax.text, item.line);
        Entry::new(head, &Detail { description, mark, ..Detail::default() })
    })
}

fn problem(file: &str, line: Option<u32>, message: String) -> IndexProblem {
    IndexProblem { file: file.to_owned(), line, message }
}

fn explain(trees: &Trees, file: &str, Unread { printed, ending }: &Unread) -> IndexProblem {
    if trees.bytes(file).is_ok_and(|bytes| bytes.starts_with("\u{feff}".as_bytes())) {
        let message = "TableGen cannot read a byte-order mark; save the file without one";
        return problem(file, Some(1), message.to_owned());
    }
    let Some(error) = messages(printed).into_iter().find(|it| it.severity == Severity::Error)
    else {
        return problem(file, None, format!("TableGen {ending}"));
    };
    let mut message = error.text.to_owned();
    if error.kind == MessageKind::MissingInclude {
        message.push_str("; give the folder that holds it to --index-include");
    }
    match (error.place, error.included_at) {
        (Some((inner, line, _)), Some(at)) => {
            let inner = trees.path_of(Path::new(inner)).unwrap_or("an included file");
            problem(file, Some(at), format!("in {inner}, line {line}: {message}"))
        }
        (place, _) => problem(file, place.map(|(_, line, _)| line), message),
    }
}

/// On every core, with the results in order.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let queue = Mutex::new(items.iter().enumerate());
    let take = || queue.lock().expect("taking an item cannot panic").next();
    let drain = || std::iter::from_fn(take).map(|(at, item)| (at, work(item))).collect_vec();
    let cores = thread::available_parallelism().map_or(1, usize::from).min(8);
    let done = thread::scope(|scope| {
        let threads = (0..cores).map(|_| scope.spawn(drain)).collect_vec();
        threads.into_iter().flat_map(|it| it.join().expect("a reader panicked")).collect_vec()
    });
    done.into_iter().sorted_by_key(|(at, _)| *at).map(|(_, result)| result).collect()
}
