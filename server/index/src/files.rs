//! Folders, and what is known of a file as a whole.

use crate::{
    Index,
    cpp::Declared,
    records::Id,
    text::{Text, width},
    trees::Language,
};
use itertools::Itertools;
use lowerdeck_api::browser::{
    Browsed, FileInfo, Folder, FolderEntry, Kind, OutlineItem, Pairing, Section,
};
use std::{cmp::Reverse, collections::BTreeMap};

/// With more items than this, a file's outline leaves out the members of its classes.
const MAX_OUTLINE: usize = 5000;

impl Index {
    /// A file's path, given that or an ending that only it has, such as `TensorOps.td`.
    pub fn path<'a>(&'a self, given: &'a str) -> Option<&'a str> {
        if self.trees.contains(given) { Some(given) } else { self.trees.ending_with(given) }
    }

    pub fn raw(&self, path: &str) -> Option<Vec<u8>> {
        self.trees.bytes(self.path(path)?).ok()
    }

    pub fn browse(&self, path: &str) -> Option<Browsed> {
        let folder = self.folder(path.trim_end_matches('/')).map(Browsed::Folder);
        folder.or_else(|| self.file(self.path(path)?).map(Browsed::File))
    }

    fn folder(&self, path: &str) -> Option<Folder> {
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        let mut sizes = BTreeMap::<_, u64>::new();
        for (file, source) in self.trees.files.range(prefix.clone()..) {
            let Some(rest) = file.strip_prefix(&prefix) else { break };
            let name = rest.split('/').next().unwrap_or(rest);
            *sizes.entry((name == rest, name.to_lowercase(), name)).or_default() += source.bytes;
        }
        let entries = sizes.into_iter().map(|((is_file, _, name), bytes)| FolderEntry {
            name: name.to_owned(),
            is_folder: !is_file,
            bytes,
        });
        let folder = Folder { path: path.to_owned(), entries: entries.collect() };
        (!folder.entries.is_empty()).then_some(folder)
    }

    fn file(&self, path: &str) -> Option<FileInfo> {
        let text = self.text(path)?;
        let mut outline = self.outline(path, 1, text.line_count());
        if outline.len() > MAX_OUTLINE {
            outline.retain(|item| item.depth == 0);
        }
        let folds = outline.iter().map(|item| (item.line, item.end));
        let problem = self.problems.iter().find(|problem| problem.file == path);
        let language = match Language::of(path)? {
            Language::Cpp => "cpp",
            Language::TableGen => "tablegen",
            Language::Mlir => "mlir",
            Language::Other => "text",
        };
        Some(FileInfo {
            path: path.to_owned(),
            language: language.to_owned(),
            lines: text.line_count(),
            bytes: text.all.len() as u64,
            width: text.all.lines().map(width).max().unwrap_or(0),
            folds: folds.filter(|(line, end)| end > line).dedup_by(|a, b| a.0 == b.0).collect(),
            outline,
            sections: sections(&text),
            counterparts: self.counterparts(path),
            problem: problem.map(|problem| match problem.line {
                Some(line) => format!("line {line}: {}", problem.message),
                None => problem.message.clone(),
            }),
        })
    }

    pub(crate) fn outline(&self, path: &str, first: u32, last: u32) -> Vec<OutlineItem> {
        if Language::of(path) != Some(Language::TableGen) {
            let declared = self.symbols.on_lines(path, first, last).iter();
            let listed = declared.filter(|declared| declared.kind != Kind::Namespace);
            return listed.map(|declared| self.outline_item(declared)).collect();
        }
        let Some(syntax) = self.syntax(path) else { return Vec::new() };
        let items = syntax.items.iter().filter(|item| (first..=last).contains(&item.line));
        let items = items.map(|item| {
            let name = &syntax.text.all[item.name.clone()];
            let kind = self.records.record(name, path).map(|id| self.records.head(id).kind);
            let (name, kind) = (name.to_owned(), kind.unwrap_or_default());
            OutlineItem { name, kind, line: item.line, end: item.end, depth: item.depth }
        });
        items.collect()
    }

    /// The items of a whole file whose names hold `wanted`, a member's with its class in front.
    pub fn filtered_outline(&self, path: &str, wanted: &str) -> Option<Vec<OutlineItem>> {
        let (path, wanted) = (self.path(path)?, wanted.trim().to_lowercase());
        let mut around = Vec::<String>::new();
        let all = self.outline(path, 1, self.text(path)?.line_count()).into_iter();
        let named = all.filter_map(|item| {
            around.truncate(item.depth.into());
            around.push(item.name.clone());
            let name = around.join("::");
            let searched = if wanted.contains("::") { &name } else { &item.name };
            searched.to_lowercase().contains(&wanted).then_some(OutlineItem { name, ..item })
        });
        Some(named.take(MAX_OUTLINE).collect())
    }

    pub(crate) fn outline_item(&self, declared: &Declared) -> OutlineItem {
        let Declared { kind, line, end, depth, symbol, .. } = *declared;
        let class = declared.qualified.then(|| self.symbols.owner(symbol.scope));
        let name = class.into_iter().chain([symbol]).map(|it| self.symbols.name(it)).join("::");
        OutlineItem { name, kind, line, end, depth }
    }

    fn counterparts(&self, path: &str) -> Vec<String> {
        let header = path.replace(".cpp.inc", ".h.inc");
        let others = self.couples.iter().filter_map(|((source, generated), count)| {
            let other = if source == path { generated } else { source };
            let is_ours = source == path || *generated == header;
            (is_ours && generated.ends_with(".inc")).then_some((Reverse(count), other))
        });
        let mut others = others.sorted().map(|(_, other)| other.clone()).collect_vec();
        let bodies = others.iter().filter_map(|other| other.strip_suffix(".h.inc"));
        let bodies = bodies.map(|stem| format!("{stem}.cpp.inc")).collect_vec();
        others.extend(bodies.into_iter().filter(|path| self.trees.contains(path)));
        // A header may repeat the classes of another, which has all the couples.
        if others.is_empty() {
            let origins = self.symbols.in_file(&header).iter().filter(|_| path.ends_with(".inc"));
            let origins = origins.filter_map(|declared| self.origins.get(&declared.symbol));
            let files = origins.map(|&id| self.records.head(id).definition.file.clone());
            others.extend(files.unique());
        }
        others
    }

    /// The record that a declaration, or a class around it, was generated from.
    pub(crate) fn origin(&self, declared: &Declared) -> Option<Id> {
        let owners = self.symbols.outwards(declared.symbol.scope).map(|it| self.symbols.owner(it));
        let mut symbols = std::iter::once(declared.symbol).chain(owners);
        symbols.find_map(|symbol| self.origins.get(&symbol).copied())
    }

    /// A line of a class makes something in each record that inherits it. `of` names one of those.
    pub fn pairing(&self, path: &str, line: u32, of: &str) -> Option<Pairing> {
        /// A `foreach` may make hundreds.
        const MAX_RECORDS: usize = 32;
        let path = self.path(path)?;
        let (ids, lines) = if Language::of(path) == Some(Language::TableGen) {
            let inherits = |&id: &Id| {
                let mut marks = self.records.detail(id).causes.into_iter().flat_map(|it| it.marks);
                marks.any(|mark| mark.file == path && mark.line == line)
            };
            let here = self.records.such_that(|head| {
                head.definition.file == path && (head.definition.line..=head.end).contains(&line)
            });
            let here = here.take(MAX_RECORDS).collect_vec();
            let is_plain = |&id: &Id| self.records.head(id).kind == Kind::Record;
            let heirs = self.records.such_that(|head| match of {
                "" => head.definition.file == path && here.iter().all(is_plain),
                named => head.record == named,
            });
            let heirs = heirs.filter(|it| !is_plain(it) && (!of.is_empty() || inherits(it)));
            let heirs = heirs.take(MAX_RECORDS).collect_vec();
            let head = here.first().map(|&id| self.records.head(id));
            match heirs.is_empty() {
                true => (here, head.map(|head| (head.definition.line, head.end))),
                false => (heirs, None),
            }
        } else {
            let outer = self.symbols.around(path, line).filter(|it| it.kind != Kind::Namespace);
            let outer = outer.last();
            let ids = outer.and_then(|outer| self.origin(outer)).into_iter().collect();
            (ids, outer.map(|outer| (outer.line, outer.end)))
        };
        let pairs = ids.iter().flat_map(|&id| {
            let (head, detail) = (self.records.head(id), self.records.detail(id));
            self.generation((head, &detail), path).pairs()
        });
        Some(Pairing {
            pairs: pairs.collect(),
            records: ids.iter().map(|&id| self.records.link(id)).collect(),
            lines: lines.unwrap_or((line, line)),
        })
    }
}

/// The parts of a generated file that its includer chooses among with a macro.
fn sections(text: &Text) -> Vec<Section> {
    let (mut open, mut sections) = (Vec::new(), Vec::new());
    for (line, code) in (1..).zip(text.all.lines()) {
        let Some(directive) = code.trim_start().strip_prefix('#') else { continue };
        let mut words = directive.split(|it: char| !it.is_alphanumeric() && it != '_');
        match words.find(|word| !word.is_empty()) {
            Some("if" | "ifdef") => {
                let name = words.find(|it| it.starts_with("GET_") || it.starts_with("GEN_"));
                open.push(name.map(|name| (name, line)));
            }
            Some("ifndef") => open.push(None),
            Some("endif") if let Some((name, first)) = open.pop().flatten() => {
                sections.push(Section { name: name.to_owned(), line: first, end: line });
            }
            _ => {}
        }
    }
    sections.sort_by_key(|section| section.line);
    sections
}
