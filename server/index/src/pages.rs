//! The pages of records, their lists, and the cards of ops.

use crate::{
    Index, examples, markdown,
    pairing::{self, Generation},
    records::Id,
    tablegen::{Detail, Head, Made},
    text::cut,
};
use itertools::Itertools;
use lowerdeck_api::browser::{
    Example, Generated, Group, Kind, Link, Member, Names, OpCard, Part, PartKind, RecordList,
    RecordPage,
};
use std::collections::HashSet;

const GROUPS: [(Kind, &str); 8] = [
    (Kind::Op, "Ops"),
    (Kind::Type, "Types"),
    (Kind::Attribute, "Attributes"),
    (Kind::Interface, "Interfaces"),
    (Kind::Trait, "Traits"),
    (Kind::Dialect, "Dialects"),
    (Kind::Pass, "Passes"),
    (Kind::Record, "Records"),
];

impl Index {
    pub fn list(&self, kind: Kind) -> RecordList {
        RecordList { entries: self.records.links(self.records.of_kind(kind)) }
    }

    pub fn names(&self) -> Names {
        let named = |kind| self.list(kind).entries.into_iter().map(|it| (it.name, it.summary));
        let passes = named(Kind::Pass).chain(self.search.other_passes.iter().cloned());
        Names { ops: named(Kind::Op).collect(), passes: passes.sorted().collect() }
    }

    pub fn page(&self, kind: Kind, name: &str) -> Option<RecordPage> {
        let Some(id) = self.records.find(kind, name) else {
            let mut passes = self.search.other_passes.iter().filter(|_| kind == Kind::Pass);
            let (name, summary) = passes.find(|(other, _)| other == name)?.clone();
            return Some(RecordPage { name, kind, summary, ..RecordPage::default() });
        };
        let (head, detail) = (self.records.head(id), self.records.detail(id));
        let (generated, members) = self.generated(head, &detail);
        let (description_html, examples) = self.render(&detail.description);
        let (interfaces, traits) =
            self.traits(head, &detail).into_iter().partition(|it| it.kind == Kind::Interface);
        let text = self.text(&head.definition.file);
        let declaration = text.as_ref().map_or("", |it| it.lines(head.definition.line, head.end));
        let link = |id| self.records.link(id);
        Some(RecordPage {
            name: head.name.clone(),
            kind: head.kind,
            record: head.record.clone(),
            summary: head.summary.clone(),
            description_html,
            examples: examples.into_iter().map(|it| example(it, head.kind)).collect(),
            definition: head.definition.clone(),
            declaration: cut(declaration, 64 << 10),
            dialect: self.records.exact(Kind::Dialect, &head.dialect).map(link),
            cpp_class: head.cpp_class.clone(),
            traits,
            interfaces,
            generated,
            members,
            superclasses: self.records.superclasses(id).into_iter().map(link).collect(),
            related: self.related(id),
            description: detail.description,
            expanded_from: detail.expanded_from,
            parts: detail.parts,
            assembly_format: detail.assembly_format,
            custom_assembly: detail.custom_assembly,
            anchor: detail.anchor,
            fields: detail.fields,
        })
    }

    pub(crate) fn render(&self, description: &str) -> (String, Vec<String>) {
        let op = |name: &str| Some(self.records.link(self.records.exact(Kind::Op, name)?).page);
        // A relative address is meant for MLIR's own site.
        markdown::render(description, op, |_| false)
    }

    pub(crate) fn generation<'a>(
        &'a self,
        record: (&'a Head, &'a Detail),
        near: &str,
    ) -> Generation<'a> {
        Generation::of(record, &self.symbols, near, |path, first, last| {
            self.excerpt(path, first, last)
        })
    }

    fn generated(&self, head: &Head, detail: &Detail) -> (Vec<Generated>, Vec<Member>) {
        let generation = self.generation((head, detail), &head.definition.file);
        let classes = generation.classes.iter().map(|(class, what, mark)| Generated {
            file: mark.file.clone(),
            line: mark.line,
            what: (*what).to_owned(),
            name: self.symbols.name(class.symbol).to_owned(),
        });
        let mut generated = classes.collect_vec();
        let bodies = generation.members.iter().filter_map(|member| member.body.as_ref());
        if let Some(first) = bodies.min_by_key(|body| body.line) {
            let (file, what) = (first.file.clone(), "definitions".to_owned());
            generated.push(Generated { file, line: first.line, what, ..generated[0].clone() });
        }
        let direct = generation.members.iter().filter(|it| it.declared.depth == it.class.depth + 1);
        let direct =
            direct.filter(|it| it.declared.kind == Kind::Function || head.kind != Kind::Op);
        (generated, direct.map(|member| self.member(head, member)).collect())
    }

    fn member(&self, head: &Head, member: &pairing::Member) -> Member {
        let what = match member.cause.map(|cause| &cause.made) {
            Some(Made::Accessors(_) | Made::Named(_)) => "accessor",
            Some(Made::Builder(_) | Made::DefaultBuilders) => "builder",
            Some(Made::Hooks(_)) => "hook",
            Some(Made::Methods(_)) => "interface method",
            Some(Made::Verbatim(_)) => "extra",
            None => "boilerplate",
        };
        let cause = member.cause.and_then(|cause| cause.marks.first());
        Member {
            name: self.symbols.name(member.declared.symbol).to_owned(),
            class: self.symbols.name(member.class.symbol).to_owned(),
            what: what.to_owned(),
            signature: member.signature.clone(),
            file: member.mark.file.clone(),
            line: member.mark.line,
            body: member.body.as_ref().map(|body| body.place()),
            cause: cause.map_or(head.definition.clone(), |mark| mark.place()),
            cause_label: member.cause.map_or(&head.record, |cause| &cause.label).clone(),
        }
    }

    fn traits(&self, head: &Head, detail: &Detail) -> Vec<Link> {
        let link = |key| Some(self.records.link(self.records.keyed(key, &head.definition.file)?));
        let listed = detail.traits.iter().filter_map(|used| {
            let link = link(&used.key)?;
            let or = |own: &str, other| if own.is_empty() { other } else { own.to_owned() };
            let (name, summary) = (or(&used.label, link.name), or(&used.summary, link.summary));
            Some(Link { name, summary, ..link })
        });
        let implied =
            head.traits.iter().filter(|key| detail.traits.iter().all(|it| it.key != **key));
        listed.chain(implied.filter_map(|key| link(key))).collect()
    }

    fn related(&self, id: Id) -> Vec<Group> {
        let (records, head) = (&self.records, self.records.head(id));
        let key = match head.kind {
            Kind::Interface => format!("::{}", head.cpp_class),
            _ => head.record.clone(),
        };
        let ids = match head.kind {
            Kind::Dialect => records.such_that(|it| it.dialect == head.name).collect_vec(),
            Kind::Interface | Kind::Trait | Kind::Record => {
                // A class stands for all that derives from it, and each follows its own classes.
                let (mut family, mut known) = (HashSet::from([&*key]), 0);
                let derives = |it: &Head, family: &HashSet<&str>| {
                    it.superclasses.iter().any(|class| family.contains(&**class))
                };
                while std::mem::replace(&mut known, family.len()) < family.len() {
                    let next = records.such_that(|it| derives(it, &family)).collect_vec();
                    family.extend(next.into_iter().map(|id| &*records.head(id).record));
                }
                let has = |it: &Head| it.traits.iter().any(|key| family.contains(&**key));
                records.such_that(|it| derives(it, &family) || has(it)).collect()
            }
            _ => Vec::new(),
        };
        let groups = GROUPS.iter().map(|(kind, title)| {
            let ids = ids.iter().copied().filter(|&id| records.head(id).kind == *kind);
            (*title, records.links(ids))
        });
        let needed = head.dependencies.iter().filter_map(|class| records.dialect_of(class));
        let needing = records.such_that(|it| {
            let mut needed = it.dependencies.iter();
            head.kind == Kind::Dialect
                && needed.any(|class| {
                    head.cpp_class.ends_with(&format!("::{class}")) || head.cpp_class == *class
                })
        });
        let more =
            [("Dependent dialects", records.links(needed)), ("Needed by", records.links(needing))];
        let groups = groups.chain(more).filter(|(_, links)| !links.is_empty());
        groups.map(|(title, links)| Group { title: title.to_owned(), links }).collect()
    }

    /// An op by the name that IR gives it inside another op.
    pub(crate) fn printed_op(&self, name: &str, within: &str) -> Option<Id> {
        let op = |name: &str| self.records.exact(Kind::Op, name);
        let outer = ["", "builtin.", "func."].iter().find_map(|it| op(&format!("{it}{within}")));
        let default = outer.map(|id| self.records.detail(id).default_dialect).unwrap_or_default();
        // Some ops name their default dialect only in C++, and it is their own.
        let own = outer.map_or("", |id| &self.records.head(id).dialect);
        let dialects = [&*default, "builtin", "func", own];
        op(name).or_else(|| dialects.iter().find_map(|dialect| op(&format!("{dialect}.{name}"))))
    }

    pub fn op_card(&self, name: &str, within: &str) -> Option<OpCard> {
        let id = self.printed_op(name.trim_matches('"'), within)?;
        let (link, detail) = (self.records.link(id), self.records.detail(id));
        Some(OpCard {
            name: link.name,
            page: link.page,
            summary: link.summary,
            signature: op_signature(&detail.parts),
            parts: detail.parts,
            assembly_format: detail.assembly_format,
            definition: self.records.head(id).definition.clone(),
        })
    }
}

fn example(text: String, kind: Kind) -> Example {
    Example { source: examples::Program::new(&text, kind).source(), text }
}

fn op_signature(parts: &[Part]) -> String {
    let list = |kinds: &[PartKind]| {
        let of_kind = parts.iter().filter(|part| kinds.contains(&part.kind));
        let named = of_kind.map(|part| [&part.name, &part.constraint]);
        named.map(|words| words.iter().filter(|it| !it.is_empty()).join(": ")).join(", ")
    };
    let optional = |open, list: String, close| match list.is_empty() {
        true => list,
        false => format!(" {open}{list}{close}"),
    };
    format!(
        "({}){}{}{} -> ({})",
        list(&[PartKind::Operand]),
        optional('[', list(&[PartKind::Successor]), ']'),
        optional('(', list(&[PartKind::Region]), ')'),
        optional('{', list(&[PartKind::Attribute, PartKind::Property]), '}'),
        list(&[PartKind::Result]),
    )
}
