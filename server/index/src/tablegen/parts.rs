//! A record's operands, results, parameters, methods, options and cases.

use super::{
    Cause, Detail, Made,
    sites::{Subject, flag, name_of, records, string, wrapped},
    syntax::Lexeme,
};
use crate::text::{cut, occurrences, one_line};
use itertools::Itertools;
use lowerdeck_api::browser::{Kind, Mark, Part, PartKind, escaped};
use tblgen::{Record, TypedInit};

/// The fields that are dags of `Constraint:$name`.
const DAGS: [(&str, PartKind); 5] = [
    ("arguments", PartKind::Operand),
    ("results", PartKind::Result),
    ("regions", PartKind::Region),
    ("successors", PartKind::Successor),
    ("parameters", PartKind::Parameter),
];

/// The fields that are lists of records, with the fields of those for the name and the C++ name.
const LISTS: [(&str, PartKind, &str, &str); 4] = [
    ("methods", PartKind::Method, "name", "name"),
    ("options", PartKind::Option, "argument", "cppName"),
    ("statistics", PartKind::Statistic, "name", "cppName"),
    ("enumerants", PartKind::Case, "str", "symbol"),
];

pub fn add(subject: &Subject, kind: Kind, detail: &mut Detail) {
    if matches!(kind, Kind::Op | Kind::Type | Kind::Attribute) {
        for (field, kind) in DAGS {
            for (name, value) in arguments(subject.record, field) {
                add_variable(subject, field, constrained(subject, kind, name, value), detail);
            }
        }
        add_derived(subject, detail);
    } else if kind != Kind::Trait {
        for (field, kind, name, cpp_name) in LISTS {
            for item in records(subject.record, field) {
                add_listed(subject, field, item, (kind, name, cpp_name), detail);
            }
        }
    }
    detail.parts.sort_by_key(|part| part.kind);
}

fn arguments<'a>(record: Record<'a>, field: &str) -> Vec<(&'a str, TypedInit<'a>)> {
    let Ok(dag) = record.dag_value(field) else { return Vec::new() };
    let argument = |index| Some((dag.name(index).unwrap_or_default(), dag.get(index)?));
    (0..dag.num_args()).filter_map(argument).collect()
}

fn constrained(subject: &Subject, kind: PartKind, name: &str, value: TypedInit) -> Part {
    let part = Part { kind, name: name.to_owned(), ..Part::default() };
    let Ok(outer) = value.as_def().map(Record::from) else {
        return Part { constraint: cpp_type(value), ..part };
    };
    // `Arg<Constraint, "what it is for">`
    let constraint = outer.def_value("constraint").unwrap_or(outer);
    let is = |classes: &[&str]| classes.iter().any(|class| constraint.subclass_of(class));
    let kind = match kind {
        PartKind::Operand if is(&["Property"]) => PartKind::Property,
        PartKind::Operand if is(&["AttrConstraint"]) => PartKind::Attribute,
        _ => kind,
    };
    let layers = || std::iter::successors(Some(constraint), |&it| wrapped(it));
    let named = layers().find(|it| !it.anonymous()).or_else(|| layers().last()?.super_class(0));
    let default = one_line(string(constraint, "defaultValue"));
    let summaries = [outer, constraint].map(|record| one_line(string(record, "summary")));
    Part {
        kind,
        constraint: match kind {
            PartKind::Parameter => cpp_type(value),
            _ => subject.sites.spell(constraint),
        },
        constraint_page: named.map(|named| format!("records/{}", escaped(name_of(named)))),
        summary: summaries.iter().filter(|it| !it.is_empty()).dedup().join(": "),
        optional: is(&["Optional"]) || flag(constraint, "isOptional") || !default.is_empty(),
        variadic: is(&["Variadic", "VariadicRegion", "VariadicSuccessor"]),
        default,
        ..part
    }
}

/// Of a parameter, which is a string or a record that holds one.
fn cpp_type(value: TypedInit) -> String {
    let of_record = |record| [string(record, "cppType"), string(record, "type")].concat();
    match value {
        TypedInit::Def(record) => of_record(record.into()),
        _ => value.try_into().unwrap_or_default(),
    }
}

fn add_variable(subject: &Subject, field: &str, mut part: Part, detail: &mut Detail) {
    let label = format!("${}", part.name);
    let mark = match part.name.is_empty() {
        true => subject.field_mark(field),
        false => subject.token_mark(field, &[&label]),
    };
    part.definition = mark.place();
    if !part.name.is_empty() {
        let marks = std::iter::once(mark).chain(mentions(subject, &part.name)).collect();
        detail.causes.push(Cause { label, marks, made: Made::Accessors(part.name.clone()) });
    }
    detail.parts.push(part);
}

/// `$name` in the record's assembly format, and `"name"` in its traits.
fn mentions(subject: &Subject, name: &str) -> Vec<Mark> {
    let (own, mut marks) = (&subject.lineage[0], Vec::new());
    for site in own.of_lexeme(Lexeme::String).chain(own.of_lexeme(Lexeme::Code)) {
        let (text, start) = (site.text(), site.file.bytes_of(&site.tokens).start);
        for at in occurrences(text, name) {
            let sigil = usize::from(text[..at].ends_with('$'));
            if sigil == 1 || text.len() == name.len() + 2 {
                marks.push(site.file.text.mark(start + at - sigil..start + at + name.len()));
            }
        }
    }
    marks
}

fn add_derived(subject: &Subject, detail: &mut Detail) {
    for value in subject.record.values() {
        let attribute = value.init.as_def().map(Record::from).ok();
        let Some(attribute) = attribute.filter(|it| it.subclass_of("DerivedAttr")) else {
            continue;
        };
        let name = value.name.to_str().unwrap_or_default();
        let site = subject.sites.of_field(subject.record, name);
        let mark = site.map_or(subject.mark.clone(), |site| site.mark());
        detail.parts.push(Part {
            kind: PartKind::DerivedAttribute,
            name: name.to_owned(),
            constraint: string(attribute, "returnType").to_owned(),
            summary: cut(&one_line(string(attribute, "body")), 300),
            definition: mark.place(),
            ..Part::default()
        });
        let made = Made::Accessors(name.to_owned());
        detail.causes.push(Cause { label: name.to_owned(), marks: vec![mark], made });
    }
}

fn add_listed(
    subject: &Subject,
    field: &str,
    item: Record,
    (kind, name, cpp_name): (PartKind, &str, &str),
    detail: &mut Detail,
) {
    let (name, cpp_name) = (string(item, name), string(item, cpp_name));
    let mark = match subject.sites.of_record(item).pop() {
        Some(site) if !item.anonymous() => site.mark(),
        _ => subject.token_mark(field, &[&format!("\"{cpp_name}\"")]),
    };
    let constraint = match kind {
        PartKind::Method => signature(item),
        PartKind::Case => item.int_value("value").map(|it| it.to_string()).unwrap_or_default(),
        _ => string(item, "type").to_owned(),
    };
    detail.parts.push(Part {
        kind,
        name: name.to_owned(),
        constraint,
        summary: one_line(string(item, "description")),
        optional: !string(item, "defaultBody").is_empty(),
        variadic: item.subclass_of("ListOption"),
        default: string(item, "defaultValue").to_owned(),
        definition: mark.place(),
        constraint_page: None,
    });
    let made = match kind {
        PartKind::Method => Made::Methods(vec![cpp_name.to_owned()]),
        _ => Made::Named(cpp_name.to_owned()),
    };
    detail.causes.push(Cause { label: name.to_owned(), marks: vec![mark], made });
}

fn signature(method: Record) -> String {
    let arguments = arguments(method, "arguments").into_iter();
    let arguments = arguments.map(|(name, value)| format!("{} {name}", cpp_type(value))).join(", ");
    let prefix = if method.subclass_of("StaticInterfaceMethod") { "static " } else { "" };
    let (result, name) = (string(method, "returnType"), string(method, "name"));
    one_line(&format!("{prefix}{result} {name}({arguments})"))
}
