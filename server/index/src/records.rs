//! All the records, by their names.

use crate::{
    Entry,
    tablegen::{Detail, Head},
    text::closeness,
};
use itertools::Itertools;
use lowerdeck_api::browser::{Kind, Link, escaped};
use std::{collections::HashMap, ops::Range};

pub type Id = u32;

pub struct Records {
    entries: Vec<Entry>,
    /// By the name of the page, by the name in TableGen, and by `::` and the C++ class.
    names: HashMap<String, Vec<Id>>,
}

impl Records {
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut names = HashMap::<_, Vec<_>>::new();
        for (id, Entry { head, .. }) in entries.iter().enumerate() {
            let class = (!head.cpp_class.is_empty()).then(|| format!("::{}", head.cpp_class));
            for name in [head.name.clone(), head.record.clone()].into_iter().dedup().chain(class) {
                names.entry(name).or_default().push(id as Id);
            }
        }
        Self { entries, names }
    }

    pub fn ids(&self) -> Range<Id> {
        0..self.entries.len() as Id
    }

    pub fn head(&self, id: Id) -> &Head {
        &self.entries[id as usize].head
    }

    pub fn detail(&self, id: Id) -> Detail {
        self.entries[id as usize].detail()
    }

    pub fn such_that(&self, test: impl Fn(&Head) -> bool) -> impl Iterator<Item = Id> {
        self.ids().filter(move |&id| test(self.head(id)))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Id> {
        self.such_that(move |head| head.kind == kind)
    }

    fn called(&self, name: &str) -> impl DoubleEndedIterator<Item = Id> + use<'_> {
        self.names.get(name).into_iter().flatten().copied()
    }

    pub fn exact(&self, kind: Kind, name: &str) -> Option<Id> {
        self.called(name).find(|&id| self.head(id).kind == kind)
    }

    /// By any name that a person may give for it.
    pub fn find(&self, kind: Kind, name: &str) -> Option<Id> {
        let bare = name.trim().trim_start_matches(['!', '#', '-', ':']).trim_matches('"');
        let loosely = |&id: &Id| {
            let head = self.head(id);
            let class = head.cpp_class.strip_suffix(bare);
            head.name.eq_ignore_ascii_case(bare)
                || head.name.strip_prefix("builtin.") == Some(bare)
                || class.is_some_and(|scope| scope.is_empty() || scope.ends_with("::"))
        };
        let of_any_kind = || self.called(bare).find(|&id| self.head(id).record == bare);
        self.exact(kind, bare)
            .or_else(|| self.of_kind(kind).filter(loosely).exactly_one().ok())
            .or_else(of_any_kind)
    }

    /// What a word of TableGen in a file stands for. Files that never meet may use one name.
    pub fn record(&self, name: &str, from: &str) -> Option<Id> {
        let records = self.called(name).filter(|&id| self.head(id).record == name);
        records.rev().max_by_key(|&id| closeness(&self.head(id).definition.file, from))
    }

    /// By a key in [`Head::traits`].
    pub fn keyed(&self, key: &str, from: &str) -> Option<Id> {
        if key.starts_with("::") {
            self.exact(Kind::Interface, key)
        } else {
            self.record(key, from)
        }
    }

    /// The dialect of a C++ class, which people write with as few namespaces as will do.
    pub fn dialect_of(&self, class: &str) -> Option<Id> {
        let full = [format!("::{class}"), format!("::mlir::{class}")];
        let exact = full.iter().find_map(|name| self.exact(Kind::Dialect, name));
        exact.or_else(|| self.find(Kind::Dialect, class))
    }

    /// `mlir-tblgen` adds some on its own, such as `InferTypeOpInterface`; the class's bases tell.
    pub fn add_interfaces(&mut self, id: Id, bases: &str) {
        let keys = bases.split([',', '>']).filter_map(|base| base.trim().strip_suffix("::Trait"));
        let keys = keys.filter(|key| self.exact(Kind::Interface, key).is_some()).collect_vec();
        let traits = &mut self.entries[id as usize].head.traits;
        for key in keys {
            if !traits.iter().any(|known| known == key) {
                traits.push(key.to_owned());
            }
        }
    }

    pub fn link(&self, id: Id) -> Link {
        let Head { name, kind, summary, record, definition, .. } = self.head(id);
        let has_page = |name| self.find(*kind, name) == Some(id);
        let page = match [name, record].into_iter().find(|name| has_page(name)) {
            Some(name) => format!("{}/{}", kind.folder().unwrap_or("records"), escaped(name)),
            None => definition.page(),
        };
        Link { name: name.clone(), kind: *kind, page, summary: summary.clone() }
    }

    /// In alphabetical order.
    pub fn links(&self, ids: impl Iterator<Item = Id>) -> Vec<Link> {
        let links = ids.map(|id| self.link(id));
        links.sorted_by_cached_key(|link| link.name.to_lowercase()).dedup().collect()
    }

    /// Nearest first.
    pub fn superclasses(&self, id: Id) -> Vec<Id> {
        let (mut found, mut next) = (vec![id], 0);
        while let Some(head) = found.get(next).map(|&id| self.head(id)) {
            let direct = head.superclasses.iter();
            let direct = direct.filter_map(|name| self.record(name, &head.definition.file));
            found.extend(direct.filter(|class| !found.contains(class)).collect_vec());
            next += 1;
        }
        found.split_off(1)
    }
}
