//! Finds the words of a `.td` file that stand behind a record and its fields.

use super::syntax::{Lexeme, Syntax};
use crate::{Trees, text::one_line};
use itertools::Itertools;
use lowerdeck_api::browser::Mark;
use std::{cell::RefCell, collections::HashMap, fmt, ops::Range, path::Path, rc::Rc, sync::Arc};
use tblgen::{
    Record, RecordKeeper,
    error::{SourceError, SourceLoc},
};

/// Some tokens of a file.
#[derive(Clone)]
pub struct Site {
    pub file: Rc<Syntax>,
    pub tokens: Range<usize>,
}

impl Site {
    pub fn with(&self, tokens: Range<usize>) -> Self {
        Self { file: self.file.clone(), tokens }
    }

    pub fn text(&self) -> &str {
        &self.file.text.all[self.file.bytes_of(&self.tokens)]
    }

    pub fn mark(&self) -> Mark {
        self.file.text.mark(self.file.bytes_of(&self.tokens))
    }

    /// The `def` or the `class` around it.
    pub fn item(&self) -> Self {
        self.file.item_at(self.tokens.start).map_or(self.clone(), |it| self.with(it.tokens.clone()))
    }

    pub fn statement(&self) -> Self {
        self.with(self.file.statement(self.tokens.start))
    }

    pub fn find(&self, spelling: &str) -> Option<Self> {
        let token = self.tokens.clone().find(|&token| self.file.spelling(token) == spelling)?;
        Some(self.with(token..token + 1))
    }

    pub fn of_lexeme(&self, lexeme: Lexeme) -> impl Iterator<Item = Self> {
        let tokens = self.tokens.clone();
        let tokens = tokens.filter(move |&token| self.file.tokens[token].lexeme == lexeme);
        tokens.map(|token| self.with(token..token + 1))
    }
}

pub struct Sites<'a> {
    pub keeper: &'a RecordKeeper<'a>,
    trees: &'a Trees,
    /// By the names that LLVM prints.
    files: RefCell<HashMap<String, Option<Rc<Syntax>>>>,
    records: RefCell<HashMap<u32, Vec<Site>>>,
}

impl<'a> Sites<'a> {
    pub fn new(keeper: &'a RecordKeeper<'a>, trees: &'a Trees) -> Self {
        Self { keeper, trees, files: RefCell::default(), records: RefCell::default() }
    }

    /// The bindings give a location only as the text of a message about it.
    fn locate(&self, thing: impl SourceLoc) -> Vec<Site> {
        let error = SourceError::new(thing.source_location(), fmt::Error);
        let printed = error.add_source_info(self.keeper.source_info()).to_string();
        let places = printed.lines().filter(|line| line.starts_with('/')).filter_map(|line| {
            let (place, _) =
                line.split_once(": error: ").or_else(|| line.split_once(": note: "))?;
            let (column, line, name) = place.rsplitn(3, ':').collect_tuple()?;
            let file = self.file(name)?;
            let offset = file.text.start_of(line.parse().ok()?) + column.parse::<usize>().ok()?;
            let token = file.token_at(offset.saturating_sub(1));
            (token < file.tokens.len()).then_some(Site { file, tokens: token..token + 1 })
        });
        places.collect()
    }

    fn file(&self, name: &str) -> Option<Rc<Syntax>> {
        let read = || {
            let text = self.trees.read(self.trees.path_of(Path::new(name))?).ok()?;
            Some(Rc::new(Syntax::new(Arc::new(text))))
        };
        self.files.borrow_mut().entry(name.to_owned()).or_insert_with(read).clone()
    }

    /// Its `def`, then each `defm` that led there, from the inside out.
    pub fn of_record(&self, record: Record) -> Vec<Site> {
        let mut records = self.records.borrow_mut();
        records.entry(record.id()).or_insert_with(|| self.locate(record)).clone()
    }

    /// The `let` that set it last, or its declaration.
    pub fn of_field(&self, record: Record, field: &str) -> Option<Site> {
        self.locate(record.value(field).ok()?).pop()
    }

    /// The statements that make a record, nearest first: its own, then those of its classes.
    pub fn lineage(&self, record: Record) -> Vec<Site> {
        let mut records = vec![record];
        let mut next = 0;
        while let Some(&record) = records.get(next) {
            let new = record.direct_super_classes().filter(|class| !records.contains(class));
            records.extend(new.collect_vec());
            next += 1;
        }
        let sites = records.into_iter().flat_map(|record| self.of_record(record).into_iter().rev());
        sites.map(|site| site.item()).collect()
    }

    /// The statements behind the names in a site: shared arguments, OpenMP's clauses.
    pub fn mentioned(&self, site: &Site) -> Vec<Site> {
        let behind = |word: Site| match self.keeper.def(word.text()) {
            Ok(record) => self.lineage(record),
            Err(_) => {
                let items = word.file.items.iter();
                let named = items.filter(|it| word.file.text.all[it.name.clone()] == *word.text());
                named.map(|item| word.with(item.tokens.clone())).collect()
            }
        };
        site.of_lexeme(Lexeme::Word).flat_map(behind).collect()
    }

    /// A record as a person would write it: `Variadic<Index>`.
    pub fn spell(&self, record: Record) -> String {
        if !record.anonymous() {
            return name_of(record).to_owned();
        }
        let class = record.super_class(0).map_or("", name_of);
        let wrappers = ["Variadic", "Optional", "OptionalAttr", "DefaultValued", "Confined"];
        if wrappers.iter().any(|wrapper| class.starts_with(wrapper))
            && let Some(inner) = wrapped(record)
        {
            return format!("{class}<{}>", self.spell(inner));
        }
        let written = self.of_record(record).into_iter().next().filter(|it| it.text() == class);
        let written = written.map(|site| site.with(site.file.instance(site.tokens.start)));
        // Inside a class it may be written with parameters, which mean nothing out here.
        let is_global = |word: Site| {
            let name = word.text();
            name.starts_with(char::is_uppercase) || self.keeper.class(name).is_ok()
        };
        match written.filter(|site| site.of_lexeme(Lexeme::Word).all(is_global)) {
            Some(site) if site.text().len() <= 160 => one_line(site.text()),
            _ => format!("{class}<…>"),
        }
    }
}

/// A record, and where to look for its words.
pub struct Subject<'a> {
    pub sites: &'a Sites<'a>,
    pub record: Record<'a>,
    /// Never empty.
    pub lineage: Vec<Site>,
    pub mark: Mark,
}

impl Subject<'_> {
    /// Looks in a field's statement, then in the record's lineage, then in what those mention.
    pub fn search<T>(&self, field: &str, found: impl Fn(&Site) -> Option<T>) -> Option<T> {
        let statement = self.sites.of_field(self.record, field).map(|site| site.statement());
        let near = || statement.iter().chain(&self.lineage);
        let far = || near().flat_map(|site| self.sites.mentioned(site)).find_map(|it| found(&it));
        near().find_map(&found).or_else(far)
    }

    pub fn field_mark(&self, field: &str) -> Mark {
        let site = self.sites.of_field(self.record, field);
        // A declaration such as `string opName = mnemonic` only passes an argument on.
        let is_let = |site: &Site| {
            site.file.spelling(site.tokens.start.wrapping_sub(1)) == "let"
                || site.item().tokens == self.lineage[0].tokens
        };
        site.filter(is_let).map_or(self.mark.clone(), |site| site.mark())
    }

    /// Of the first of these tokens that is to be found.
    pub fn token_mark(&self, field: &str, spellings: &[&str]) -> Mark {
        let find = |spelling: &&str| self.search(field, |site| site.find(spelling));
        spellings.iter().find_map(find).map_or_else(|| self.field_mark(field), |site| site.mark())
    }
}

pub fn name_of(record: Record<'_>) -> &str {
    record.name().unwrap_or_default()
}

/// Empty if it is absent, unset, or not yet known, as in a class.
pub fn string<'a>(record: Record<'a>, field: &str) -> &'a str {
    let text = record.has_field(field).then(|| record.value(field).ok()?.try_into().ok());
    text.flatten().unwrap_or_default()
}

pub fn flag(record: Record, field: &str) -> bool {
    record.bit_value(field).unwrap_or(false)
}

pub fn records<'a>(record: Record<'a>, field: &str) -> Vec<Record<'a>> {
    let list = record.list_init_value(field).into_iter().flat_map(|list| list.iter());
    list.filter_map(|item| item.as_def().ok().map(Record::from)).collect()
}

/// The constraint inside `Variadic`, `OptionalAttr` and the like.
pub fn wrapped(record: Record<'_>) -> Option<Record<'_>> {
    ["baseType", "baseAttr"].iter().find_map(|field| record.def_value(field).ok())
}
