//! Reads a `.td` file with LLVM's TableGen, and makes an entry of each record.

use super::{
    Detail, Entry, Head, causes,
    kinds::{cpp_class, kind_of},
    parts,
    sites::{Sites, Subject, flag, name_of, records, string},
    traits,
};
use crate::{
    Trees,
    text::{comment_above, cut, one_line, unindent},
};
use itertools::Itertools;
use lowerdeck_api::browser::{Field, Kind, OdsRequest};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use tblgen::{Record, TableGenParser, TypedInit};

#[derive(Clone, Serialize, Deserialize)]
pub struct Reading {
    /// TableGen files only.
    pub(crate) trees: Trees,
    pub(crate) main: String,
    /// The files whose records to keep: `main`, and some of those that it includes.
    pub(crate) wanted: Vec<String>,
}

impl Reading {
    /// All that TableGen may open.
    pub fn readable(&self) -> impl Iterator<Item = &Path> {
        self.trees.files.values().map(|source| &*source.disk)
    }

    pub fn main_file(&self) -> &Path {
        &self.trees.files[&self.main].disk
    }

    pub fn include_dirs(&self) -> Vec<PathBuf> {
        let beside = self.main_file().parent().map(Path::to_owned);
        beside.into_iter().chain(self.trees.include_dirs.iter().cloned()).collect()
    }

    /// On an error TableGen prints to stderr, and may end the process.
    pub fn run(&self) -> Option<Vec<Entry>> {
        let dirs = self.include_dirs();
        let parser = dirs.iter().filter_map(|dir| dir.to_str());
        let parser = parser.fold(TableGenParser::new(), TableGenParser::add_include_directory);
        let keeper = parser.add_source_file(self.main_file().to_str()?).parse().ok()?;
        let sites = Sites::new(&keeper, &self.trees);
        let all = keeper.classes().chain(keeper.defs()).map(|(_, record)| record);
        // A rewrite with no name has no page, but the playground generates its C++.
        let in_playground = self.main == OdsRequest::FILE;
        let named = all.filter(|it| {
            !it.anonymous() || it.subclass_of("Op") || (in_playground && it.subclass_of("Pattern"))
        });
        Some(named.sorted_by_key(|it| it.id()).filter_map(|it| self.entry(&sites, it)).collect())
    }

    fn entry<'a>(&self, sites: &'a Sites<'a>, record: Record<'a>) -> Option<Entry> {
        let mut places = sites.of_record(record);
        // Of a `multiclass`, people want the `defm` that names this op, not the shared `def`.
        let site = places.pop().filter(|site| self.wanted.contains(&site.file.text.path))?;
        let item = site.file.item_at(site.tokens.start)?;
        let mark = site.file.text.mark(item.name.clone());
        let subject = Subject { sites, record, lineage: sites.lineage(record), mark };

        let mut head = Head {
            name: name_of(record).to_owned(),
            record: name_of(record).to_owned(),
            definition: subject.mark.place(),
            end: item.end,
            superclasses: record.direct_super_classes().map(|it| name_of(it).to_owned()).collect(),
            ..Head::default()
        };
        let mut detail = Detail {
            expanded_from: places.iter().map(|site| site.item().mark().place()).collect(),
            mark: subject.mark.clone(),
            ..Detail::default()
        };
        if record.is_class() {
            let is_trait = record.subclass_of("Trait") && !record.subclass_of("Interface");
            head.kind = if is_trait { Kind::Trait } else { Kind::Record };
        } else {
            describe(&subject, &mut head, &mut detail);
        }
        if detail.description.is_empty() && head.kind != Kind::Op {
            detail.description = comment_above(&site.file.text, item.line);
        }
        if head.summary.is_empty() {
            head.summary = first_sentence(&detail.description);
        }
        Some(Entry::new(head, &detail))
    }
}

fn describe(subject: &Subject, head: &mut Head, detail: &mut Detail) {
    let record = subject.record;
    head.kind = kind_of(record);
    let dialect = ["opDialect", "dialect"].iter().find_map(|field| record.def_value(field).ok());
    head.dialect = dialect.map_or("", |dialect| string(dialect, "name")).to_owned();
    let name = match head.kind {
        Kind::Op if head.dialect.is_empty() => string(record, "opName"),
        Kind::Op => &format!("{}.{}", head.dialect, string(record, "opName")),
        Kind::Pass => string(record, "argument"),
        Kind::Dialect => string(record, "name"),
        Kind::Type => string(record, "typeName"),
        Kind::Attribute => string(record, "attrName"),
        _ => "",
    };
    if !name.is_empty() {
        head.name = name.to_owned();
    }
    head.summary = cut(&one_line(string(record, "summary")), 400);
    head.cpp_class = cpp_class(record);
    let dependencies = record.list_of_strings_value("dependentDialects").unwrap_or_default();
    head.dependencies = dependencies.iter().map(|it| it.trim_matches(':').to_owned()).collect();

    detail.description = unindent(string(record, "description"));
    detail.assembly_format = unindent(string(record, "assemblyFormat"));
    detail.custom_assembly = flag(record, "hasCustomAssemblyFormat");
    detail.anchor = between(string(record, "baseClass"), '<', '>').to_owned();
    let default = string(record, "extraClassDeclaration").split_once("getDefaultDialect()");
    let body = default.and_then(|(_, after)| after.split_once('}')).unwrap_or_default().0;
    detail.default_dialect = between(body, '"', '"').to_owned();
    detail.fields = fields(subject);

    detail.causes = causes::verbatim(subject);
    parts::add(subject, head.kind, detail);
    detail.causes.extend(causes::builders(subject, head.kind));
    detail.causes.extend(causes::hooks(subject));
    for listed in ["traits", "dependentTraits", "baseInterfaces"] {
        records(record, listed).into_iter().for_each(|it| traits::add(subject, it, detail));
    }
    detail.causes.extend(causes::implied(subject, head.kind));
    head.traits = detail.traits.iter().map(|used| used.key.clone()).unique().collect();
}

fn between(text: &str, open: char, close: char) -> &str {
    let after = text.split_once(open).unwrap_or_default().1;
    after.split_once(close).unwrap_or_default().0.trim_start_matches(':')
}

fn first_sentence(description: &str) -> String {
    let paragraph = one_line(description.split("\n\n").next().unwrap_or_default());
    let is_abbreviation = |text: &str| text.ends_with("i.e") || text.ends_with("e.g");
    let mut sentences = paragraph.match_indices(". ").map(|(end, _)| &paragraph[..end]);
    let first = sentences.find(|text| !is_abbreviation(text)).unwrap_or(&paragraph);
    cut(first.trim_end_matches('.'), 160)
}

fn fields(subject: &Subject) -> Vec<Field> {
    let field = |value: tblgen::RecordValue| {
        let name = value.name.to_str().ok().filter(|name| *name != "description")?;
        let value = show(subject.sites, value.init);
        if matches!(&*value, "" | "?" | "0" | "\"\"" | "[]" | "()") {
            return None;
        }
        let definition = subject.sites.of_field(subject.record, name)?.mark().place();
        Some(Field { name: name.to_owned(), value: cut(&value, 300), definition })
    };
    subject.record.values().filter_map(field).collect()
}

/// Unlike LLVM, which would print `anonymous_417`.
fn show(sites: &Sites, value: TypedInit) -> String {
    // No more than this many fit in a field's text.
    const ITEMS: usize = 40;
    match value {
        TypedInit::Invalid => "?".to_owned(),
        TypedInit::Def(record) => sites.spell(record.into()),
        TypedInit::String(text) | TypedInit::Code(text) => {
            format!("\"{}\"", one_line(&cut(text.to_str().unwrap_or_default(), 600)))
        }
        TypedInit::List(list) => {
            format!("[{}]", list.iter().take(ITEMS).map(|item| show(sites, item)).join(", "))
        }
        TypedInit::Dag(dag) => {
            let argument = |index| {
                let value = dag.get(index).map(|value| show(sites, value));
                let name = dag.name(index).filter(|it| !it.is_empty()).map(|it| format!("${it}"));
                value.into_iter().chain(name).join(":")
            };
            format!("({})", (0..dag.num_args().min(ITEMS)).map(argument).join(", "))
        }
        other => other.to_string(),
    }
}
