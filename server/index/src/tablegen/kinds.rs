//! What a record defines, and the C++ class that it becomes.

use super::sites::{name_of, string};
use lowerdeck_api::browser::Kind;
use tblgen::Record;

/// The first class that a `def` derives from gives its kind.
const KINDS: [(&str, Kind); 9] = [
    ("Op", Kind::Op),
    ("PassBase", Kind::Pass),
    ("Dialect", Kind::Dialect),
    ("TypeDef", Kind::Type),
    ("AttrDef", Kind::Attribute),
    // These two derive from `Interface`, but only refer to one.
    ("DeclareInterfaceMethods", Kind::Trait),
    ("SideEffectsTraitBase", Kind::Trait),
    ("Interface", Kind::Interface),
    ("Trait", Kind::Trait),
];

pub fn kind_of(record: Record) -> Kind {
    let found = KINDS.iter().find(|(class, _)| record.subclass_of(class));
    found.map_or(Kind::Record, |(_, kind)| *kind)
}

/// As `mlir-tblgen` names it.
pub fn cpp_class(record: Record) -> String {
    let dialect = record.def_value("dialect").ok();
    let (mut scope, own) = (string(record, "cppNamespace"), name_of(record));
    let name = match kind_of(record) {
        Kind::Op if own.starts_with('_') => own,
        Kind::Op => own.split_once('_').map_or(own, |(_, name)| name),
        Kind::Pass => &format!("{own}Base"),
        Kind::Dialect => &own.replace('_', ""),
        Kind::Type | Kind::Attribute => {
            scope = dialect.map_or("", |dialect| string(dialect, "cppNamespace"));
            string(record, "cppClassName")
        }
        _ if record.subclass_of("Interface") => string(record, "cppInterfaceName"),
        _ if record.subclass_of("NativeTrait") => {
            string(record, "trait").split('<').next().unwrap_or_default()
        }
        _ if record.subclass_of("EnumInfo") => string(record, "className"),
        _ => return String::new(),
    };
    format!("{scope}::{name}").replace(' ', "").trim_start_matches(':').to_owned()
}
