//! The uses of a name.
//!
//! Nothing is stored for these: a search for the word through the files, and a look at each hit,
//! take a fraction of a second, where a table of every use would take hundreds of megabytes.

use crate::{
    Index,
    cpp::{Resolver, Symbol, opaque},
    lines::Target,
    records::Id,
    shard::in_parallel,
    tablegen::syntax::Syntax,
    text::{Text, occurrences},
    trees::Language,
};
use itertools::Itertools;
use lowerdeck_api::browser::{FileUses, Kind, Use, Uses};
use std::sync::Arc;

/// How many uses are spelled out, for each of many files and for one alone.
const FEW: usize = 5;
const MANY: usize = 2000;

/// Each use's offset, and what it is in.
type Found = Vec<(usize, String)>;

impl Index {
    pub fn uses(&self, path: &str, line: u32, column: u32, only: Option<&str>) -> Option<Uses> {
        let target = self.target_at(path, line, column)?;
        let (name, word) = match target {
            Target::Cpp(it) => (self.symbols.full_name(it.symbol), self.symbols.name(it.symbol)),
            Target::Record(id) => {
                (self.records.head(id).record.clone(), &*self.records.head(id).record)
            }
            Target::File(path) => (path.to_owned(), path.rsplit('/').next()?),
        };
        let language = match target {
            Target::Cpp(_) => Language::Cpp,
            Target::Record(_) => Language::TableGen,
            Target::File(path) => Language::of(path)?,
        };
        let files = self.trees.paths().filter(|file| Language::of(file) == Some(language));
        let files = files.filter(|file| only.is_none_or(|only| only == *file));
        let files =
            files.sorted_by_key(|file| (*file != path, file.ends_with(".inc"))).collect_vec();
        let in_file = |file: &&str| {
            let bytes = self.trees.bytes(file).ok()?;
            memchr::memmem::find(&bytes, word.as_bytes())?;
            let text = Arc::new(Text::from_bytes(file, bytes));
            let found = match target {
                Target::Cpp(declared) => self.uses_of_symbol(&text, declared.symbol),
                Target::Record(id) => self.uses_of_record(&text, id),
                Target::File(path) => self.includes_of(&text, path, word),
            };
            let found = found.into_iter().dedup_by(|a, b| text.line_at(a.0) == text.line_at(b.0));
            let found = found.collect_vec();
            let shown = found.iter().take(if only.is_some() { MANY } else { FEW });
            let uses = shown.map(|(at, within)| excerpt(&text, *at, within)).collect();
            let count = found.len() as u32;
            (count > 0).then(|| FileUses { file: text.path.clone(), count, uses })
        };
        let files = in_parallel(&files, in_file).into_iter().flatten().collect_vec();
        Some(Uses { name, total: files.iter().map(|file| file.count).sum(), files })
    }

    fn uses_of_symbol(&self, text: &Text, symbol: Symbol) -> Found {
        let (resolver, name) = (Resolver::new(&self.symbols, text), self.symbols.name(symbol));
        let found = occurrences(&text.all, name).filter(|&at| is_code(text, at)).filter_map(|at| {
            let declared =
                resolver.resolve(at..at + name.len()).filter(|it| it.symbol == symbol)?;
            let line = text.line_at(at);
            if declared.line == line && self.symbols.path(declared) == text.path {
                return None;
            }
            let outer = self.symbols.around(&text.path, line).find(|it| it.kind != Kind::Namespace);
            Some((at, outer.map(|it| self.outline_item(it).name).unwrap_or_default()))
        });
        found.collect()
    }

    fn uses_of_record(&self, text: &Arc<Text>, id: Id) -> Found {
        let (syntax, name) = (Syntax::new(text.clone()), &self.records.head(id).record);
        let is_ours = self.records.record(name, &text.path) == Some(id);
        let tokens = (0..syntax.tokens.len()).filter(|&it| is_ours && syntax.spelling(it) == name);
        let found = tokens.filter_map(|token| {
            let (range, item) = (&syntax.tokens[token].range, syntax.item_at(token));
            let within = item.map_or("", |item| &text.all[item.name.clone()]);
            item.is_none_or(|item| item.name != *range).then(|| (range.start, within.to_owned()))
        });
        found.collect()
    }

    fn includes_of(&self, text: &Text, path: &str, name: &str) -> Found {
        let found = occurrences(&text.all, name).filter(|&at| {
            let line = text.line(text.line_at(at)).trim_start_matches([' ', '#']);
            let named =
                line.strip_prefix("include").and_then(|it| it.split(['"', '<', '>']).nth(1));
            named.and_then(|named| self.trees.included(&text.path, named)) == Some(path)
        });
        found.map(|at| (at, String::new())).collect()
    }
}

/// Not in a comment or a string that starts on its line.
fn is_code(text: &Text, offset: usize) -> bool {
    let mut at = text.start_of(text.line_at(offset));
    while let Some(next) = text.all.get(at..offset).and_then(|rest| rest.find(['/', '"', '\''])) {
        at += next + opaque(&text.all, at + next).unwrap_or(1);
    }
    at <= offset
}

fn excerpt(text: &Text, offset: usize, within: &str) -> Use {
    let line = text.line_at(offset);
    let (code, at) = (text.line(line), offset - text.start_of(line));
    let start = if code.len() > 160 { code.floor_char_boundary(at.saturating_sub(50)) } else { 0 };
    let dots = if start > 0 { "…" } else { "" };
    let shown = format!("{dots}{}", crate::text::cut(code[start..].trim(), 160));
    Use { line, text: shown, within: within.to_owned() }
}
