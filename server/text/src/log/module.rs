//! The last whole module of a log, with the later dumps of its parts put in their places.
//!
//! A nested pass dumps one function at a time, and threads take the functions through several
//! passes in any order. So each op keeps a version for each stage, and the module can be printed
//! as it was once a pass had run on all of them.

use super::line::{OpLine, alias, closes_region, generic_symbol, opens_region};
use aho_corasick::{AhoCorasick, MatchKind};
use itertools::Itertools;
use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    rc::Rc,
};

/// Stage 0 is the whole module's own dump.
pub type Stage = usize;
pub type NodeId = usize;

/// An op's name and its symbol, which is empty for an anonymous module.
type Key = (String, String);

const ROOT: NodeId = 0;
/// No compiler nests symbols deeper, and printing recurses.
const MAX_DEPTH: usize = 16;
/// How many ops of one name and symbol are compared with a dump.
const MAX_NAMESAKES: usize = 8;

/// A module, or an op with a symbol: what a pass can run on.
#[derive(Default)]
struct Node {
    key: Key,
    parent: NodeId,
    depth: usize,
    versions: Vec<Version>,
    /// The last stage that changed it or anything inside it.
    latest: Stage,
    is_replaced: bool,
}

struct Version {
    stage: Stage,
    text: Rc<str>,
    range: Range<usize>,
    children: Vec<(Range<usize>, NodeId)>,
}

#[derive(Default)]
pub struct Module {
    nodes: Vec<Node>,
    by_key: HashMap<Key, Vec<NodeId>>,
    /// A part is dumped with its aliases spelled out. These put them back.
    aliases: Option<(AhoCorasick, Vec<String>)>,
}

/// The ops in a text that a pass can run on, outer ones first, each with its parent's index.
fn outline(text: &str) -> Vec<(Key, Range<usize>, Option<usize>)> {
    let (mut found, mut open, mut owners, mut at) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let range = at..at + line.len();
        at = range.end;
        match (closes_region(line), opens_region(line)) {
            (false, true) => {
                let op = OpLine::read(line).filter(|op| {
                    op.name == "module" || op.name.ends_with("func") || op.symbol().is_some()
                });
                let op = op.filter(|_| owners.len() < MAX_DEPTH);
                open.push(op.is_some());
                if let Some(op) = op {
                    let key = (op.name.to_owned(), op.symbol().unwrap_or_default().to_owned());
                    found.push((key, range.start..text.len(), owners.last().copied()));
                    owners.push(found.len() - 1);
                }
            }
            // A pass runs on declarations too.
            (false, false) if line.contains('@') => {
                let declares =
                    |op: &OpLine<'_>| matches!(op.name.rsplit('.').next(), Some("func" | "global"));
                let op = OpLine::read(line).filter(declares);
                let key = op.and_then(|op| Some((op.name.to_owned(), op.symbol()?.to_owned())));
                found.extend(key.map(|key| (key, range, owners.last().copied())));
            }
            (true, false) if open.pop() == Some(true) => {
                let (key, whole, _) = &mut found[owners.pop().unwrap_or_default()];
                whole.end = range.end;
                key.1 = generic_symbol(line).unwrap_or(&key.1).to_owned();
            }
            _ => {}
        }
    }
    found
}

fn indentation(text: &str) -> usize {
    text.len() - text.trim_start_matches([' ', '\t']).len()
}

impl Module {
    /// The text is empty where a log begins with the dumps of parts.
    pub fn new(text: &str) -> Self {
        let mut module = Self { nodes: vec![Node::default()], ..Self::default() };
        let text = Rc::<str>::from(text);
        let version =
            Version { stage: 0, text: text.clone(), range: 0..text.len(), children: vec![] };
        module.nodes[ROOT].versions.push(version);
        module.adopt(ROOT, &text, outline(&text), 0);

        let aliases = text.lines().filter_map(alias).filter(|(_, is)| is.ends_with(['>', ')']));
        let (values, names): (Vec<_>, _) = aliases
            .map(|(name, value)| match value.starts_with("loc(") {
                true => (format!("{value}\n"), format!("loc({name})\n")),
                false => (value.to_owned(), name.to_owned()),
            })
            .unzip();
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(values);
        module.aliases = finder.ok().map(|finder| (finder, names));
        module
    }

    /// Makes nodes of the ops of an outline but for its first `known`, which is `owner` itself.
    fn adopt(
        &mut self,
        owner: NodeId,
        text: &Rc<str>,
        outline: Vec<(Key, Range<usize>, Option<usize>)>,
        known: usize,
    ) {
        let first = self.nodes.len() - known;
        for (key, range, parent) in outline.into_iter().skip(known) {
            let parent =
                parent.filter(|&index| index >= known).map_or(owner, |index| first + index);
            let (id, depth) = (self.nodes.len(), self.nodes[parent].depth + 1);
            self.last_version(parent).children.push((range.clone(), id));
            self.by_key.entry(key.clone()).or_default().push(id);
            let versions = vec![Version { stage: 0, text: text.clone(), range, children: vec![] }];
            self.nodes.push(Node { key, parent, depth, versions, ..Node::default() });
        }
    }

    fn last_version(&mut self, id: NodeId) -> &mut Version {
        self.nodes[id].versions.last_mut().expect("a node is made with a version")
    }

    fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| (id != ROOT).then(|| self.nodes[id].parent))
    }

    /// The last few ops with this key that are still in the module.
    fn named(&self, key: &Key) -> impl Iterator<Item = NodeId> {
        let all = self.by_key.get(key).into_iter().flatten().rev().take(4 * MAX_NAMESAKES);
        all.copied().filter(|&id| self.lineage(id).all(|id| !self.nodes[id].is_replaced))
    }

    /// The op that a dump shows. `None` if it shows a whole module.
    pub fn place_of(&mut self, dump: &str) -> Option<NodeId> {
        let outline = outline(dump);
        let key = outline.first().filter(|(_, range, _)| range.start == 0)?.0.clone();
        // Namesakes, such as IREE's many anonymous modules, differ in what they hold.
        let children = outline.iter().filter(|(_, _, parent)| *parent == Some(0));
        let holders = children.flat_map(|(child, ..)| self.named(child));
        let holders = holders.map(|child| self.nodes[child].parent);
        let holders = holders.filter(|&id| self.nodes[id].key == key).counts();
        let holder = holders.into_iter().max_by_key(|&(id, count)| (count, usize::MAX - id));
        let place = holder.map(|(id, _)| id).or_else(|| self.most_like(&key, dump));
        match place {
            _ if key.0 == "module" => place.filter(|&id| self.nodes[id].depth > 1),
            Some(id) => Some(id),
            None => Some(self.append(key)),
        }
    }

    fn most_like(&self, key: &Key, dump: &str) -> Option<NodeId> {
        let namesakes = self.named(key).take(MAX_NAMESAKES).collect_vec();
        if namesakes.len() < 2 {
            return namesakes.first().copied();
        }
        let dump = self.with_aliases(dump);
        let lines: HashSet<_> = dump.lines().map(str::trim).collect();
        namesakes.into_iter().max_by_key(|&id| {
            let text = self.latest_text(id).lines().take(2 * lines.len());
            text.filter(|line| lines.contains(line.trim())).count()
        })
    }

    /// A place after the module for an op that it does not hold.
    fn append(&mut self, key: Key) -> NodeId {
        let id = self.nodes.len();
        let root = self.last_version(ROOT);
        root.children.push((root.range.end..root.range.end, id));
        self.by_key.entry(key.clone()).or_default().push(id);
        let versions = vec![Version { stage: 0, text: "".into(), range: 0..0, children: vec![] }];
        self.nodes.push(Node { key, parent: ROOT, depth: 1, versions, ..Node::default() });
        id
    }

    fn latest_text(&self, id: NodeId) -> &str {
        self.nodes[id].versions.last().map_or("", |version| &version.text[version.range.clone()])
    }

    /// A new dump of the op belongs to a stage after this one.
    pub fn latest_stage(&self, id: NodeId) -> Stage {
        let around = self.lineage(id).filter_map(|id| Some(self.nodes[id].versions.last()?.stage));
        around.fold(self.nodes[id].latest, Stage::max)
    }

    fn with_aliases(&self, dump: &str) -> String {
        let Some((finder, names)) = &self.aliases else { return dump.to_owned() };
        // An alias's value may use other aliases.
        (0..3).fold(dump.to_owned(), |text, _| finder.replace_all(&text, names))
    }

    /// Says whether the dump may differ from what was known of the op.
    pub fn update(&mut self, id: NodeId, stage: Stage, dump: &str) -> bool {
        let text = Rc::<str>::from(self.with_aliases(dump));
        let is_same = self.latest_text(id).lines().map(str::trim).eq(text.lines().map(str::trim));
        let replaced = self.last_version(id).children.iter().map(|&(_, id)| id).collect_vec();
        let is_new = !is_same || replaced.iter().any(|&child| self.nodes[child].latest > 0);
        for id in self.lineage(id).collect_vec() {
            self.nodes[id].latest = self.nodes[id].latest.max(stage);
        }
        replaced.into_iter().for_each(|child| self.nodes[child].is_replaced = true);
        let version = Version { stage, text: text.clone(), range: 0..text.len(), children: vec![] };
        self.nodes[id].versions.push(version);
        if self.nodes[id].depth < MAX_DEPTH {
            self.adopt(id, &text, outline(&text), 1);
        }
        is_new
    }

    pub fn text_at(&self, stage: Stage) -> String {
        let mut text = String::new();
        self.print(ROOT, stage, 0, &mut text);
        text
    }

    fn print(&self, id: NodeId, stage: Stage, indent: usize, out: &mut String) {
        let versions = &self.nodes[id].versions;
        let version = &versions[versions.partition_point(|version| version.stage <= stage) - 1];
        let added = indent.saturating_sub(indentation(&version.text[version.range.clone()]));
        let margin = " ".repeat(added.min(4 * MAX_DEPTH));
        let copy = |range: Range<usize>, out: &mut String| match added {
            0 => out.push_str(&version.text[range]),
            _ => version.text[range].split_inclusive('\n').for_each(|line| {
                out.extend([if line == "\n" { "" } else { &margin }, line]);
            }),
        };
        let mut copied = version.range.start;
        for (range, child) in &version.children {
            copy(copied..range.start, out);
            self.print(*child, stage, added + indentation(&version.text[range.clone()]), out);
            copied = range.end;
        }
        copy(copied..version.range.end, out);
    }
}
