//! The traits and the interfaces of a record, with those that they imply.

use super::{
    Cause, Detail, Made, causes,
    entry::TraitUse,
    kinds::{cpp_class, kind_of},
    sites::{Subject, name_of, records, string},
};
use crate::text::one_line;
use lowerdeck_api::browser::Kind;
use tblgen::Record;

/// Adds one that the record lists.
pub fn add(subject: &Subject, listed: Record, detail: &mut Detail) {
    let mut methods = Vec::new();
    expand(subject, listed, &mut detail.traits, &mut methods);
    if methods.is_empty() {
        return;
    }
    // `DeclareOpInterfaceMethods<X>` is best pointed at by its X.
    let class = listed.super_class(0).map_or("", name_of);
    let mut names = [name_of(listed), string(listed, "cppInterfaceName"), class];
    let mut interfaces = subject.sites.keeper.all_derived_definitions_if_defined("Interface");
    let interface = interfaces.find(|&it| {
        !it.anonymous() && string(it, "cppInterfaceName") == names[1] && kind_of(it) != Kind::Trait
    });
    if listed.anonymous() {
        names[0] = interface.map_or(class, name_of);
    }
    let near = |name: &&str| subject.lineage.iter().find_map(|site| site.find(name));
    let site = names.iter().find_map(near);
    let label = site.as_ref().map_or(names[0], |site| site.text()).to_owned();
    let mark = site.map_or(subject.mark.clone(), |site| site.mark());
    detail.causes.push(Cause { label, marks: vec![mark], made: Made::Methods(methods) });
}

fn expand(subject: &Subject, record: Record, uses: &mut Vec<TraitUse>, methods: &mut Vec<String>) {
    let mut add = |key: String, label: String, summary: &str| {
        if !uses.iter().any(|it| it.key == key && it.label == label) {
            uses.push(TraitUse { key, label, summary: one_line(summary) });
        }
    };
    let is_interface = record.subclass_of("Interface");
    if is_interface {
        add(format!("::{}", cpp_class(record)), String::new(), "");
    } else if let Some(class) = string(record, "trait").strip_suffix("::Trait") {
        add(format!("{}::{class}", string(record, "cppNamespace")), String::new(), "");
    }
    if !record.anonymous() && kind_of(record) == Kind::Trait {
        add(name_of(record).to_owned(), String::new(), "");
    } else if !is_interface && let Some(class) = record.super_class(0) {
        add(name_of(class).to_owned(), subject.sites.spell(record), string(record, "summary"));
    }

    if record.subclass_of("DeclareInterfaceMethods") {
        methods.extend(records(record, "methods").iter().map(|&it| string(it, "name").to_owned()));
    } else if record.subclass_of("SideEffectsTraitBase") {
        methods.push("getEffects".to_owned());
    }
    let declared = causes::declared(string(record, "extraConcreteClassDeclaration"));
    methods.extend(declared.into_iter().map(|(name, _)| name.to_owned()));
    for field in ["traits", "dependentTraits", "baseInterfaces"] {
        records(record, field).into_iter().for_each(|it| expand(subject, it, uses, methods));
    }
}
