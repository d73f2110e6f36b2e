//! What each kind of name is called.

use lowerdeck_api::browser::Kind;

const NAMES: [(Kind, &str, &str); 16] = [
    (Kind::Op, "op", "Ops"),
    (Kind::Pass, "pass", "Passes"),
    (Kind::Dialect, "dialect", "Dialects"),
    (Kind::Type, "type", "Types"),
    (Kind::Attribute, "attribute", "Attributes"),
    (Kind::Interface, "interface", "Interfaces"),
    (Kind::Trait, "trait", "Traits"),
    (Kind::Record, "record", "Records"),
    (Kind::Class, "class", "Classes"),
    (Kind::Enum, "enum", "Enums"),
    (Kind::Alias, "alias", "Aliases"),
    (Kind::Function, "function", "Functions"),
    (Kind::Variable, "variable", "Variables"),
    (Kind::Namespace, "namespace", "Namespaces"),
    (Kind::Macro, "macro", "Macros"),
    (Kind::File, "file", "Files"),
];

pub fn singular(kind: Kind) -> &'static str {
    NAMES.iter().find(|row| row.0 == kind).map_or("name", |row| row.1)
}

/// As a heading.
pub fn plural(kind: Kind) -> &'static str {
    NAMES.iter().find(|row| row.0 == kind).map_or("Names", |row| row.2)
}

/// The kind whose pages are in a section of the address.
pub fn of_section(section: &str) -> Kind {
    NAMES.iter().map(|row| row.0).find(|kind| kind.folder() == Some(section)).unwrap_or_default()
}
