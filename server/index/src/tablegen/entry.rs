//! What the index keeps of a record.

use lowerdeck_api::browser::{Field, Kind, Mark, Part, Place};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub(crate) head: Head,
    /// A [`Detail`], compressed: there are many, and a request needs one.
    #[serde(with = "serde_bytes")]
    detail: Vec<u8>,
}

/// What lists and search need.
#[derive(Default, Serialize, Deserialize)]
pub struct Head {
    pub name: String,
    pub kind: Kind,
    pub record: String,
    pub summary: String,
    pub definition: Place,
    /// The last line of the declaration.
    pub end: u32,
    /// With no leading `::`.
    pub cpp_class: String,
    pub dialect: String,
    /// The direct ones.
    pub superclasses: Vec<String>,
    /// The keys of its traits and interfaces, with those that they imply.
    pub traits: Vec<String>,
    /// The C++ classes of the dialects that it loads.
    pub dependencies: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Detail {
    pub description: String,
    pub expanded_from: Vec<Place>,
    pub parts: Vec<Part>,
    pub traits: Vec<TraitUse>,
    pub assembly_format: String,
    pub custom_assembly: bool,
    pub anchor: String,
    /// The dialect whose ops print without its name inside this op.
    pub default_dialect: String,
    pub fields: Vec<Field>,
    /// The record's name.
    pub mark: Mark,
    /// Where several fit a member, the first one made it.
    pub causes: Vec<Cause>,
}

#[derive(Serialize, Deserialize)]
pub struct TraitUse {
    /// The name of a record, or `::` and the C++ class of an interface.
    pub key: String,
    /// For one that has arguments: `AllTypesMatch<["a", "b"]>`.
    pub label: String,
    pub summary: String,
}

/// Words of TableGen, and the C++ that they make.
#[derive(Serialize, Deserialize)]
pub struct Cause {
    pub label: String,
    pub marks: Vec<Mark>,
    pub made: Made,
}

#[derive(Serialize, Deserialize)]
pub enum Made {
    /// A line of C++, copied as it is.
    Verbatim(String),
    /// The getters and setters of a `$name`.
    Accessors(String),
    /// The nth builder of the class.
    Builder(usize),
    /// The builders that nobody wrote.
    DefaultBuilders,
    Hooks(Vec<String>),
    Methods(Vec<String>),
    /// What an option or an enum's case is called in C++.
    Named(String),
}

impl Entry {
    pub(crate) fn new(head: Head, detail: &Detail) -> Self {
        let packed = rmp_serde::to_vec(detail).expect("plain data");
        let mut detail = zstd::bulk::compress(&packed, 1).expect("memory is the only sink");
        detail.shrink_to_fit();
        Self { head, detail }
    }

    pub fn pack(entries: &[Self]) -> Vec<u8> {
        rmp_serde::to_vec(entries).expect("plain data")
    }

    pub fn unpack(bytes: &[u8]) -> Option<Vec<Self>> {
        rmp_serde::from_slice(bytes).ok()
    }

    pub(crate) fn detail(&self) -> Detail {
        // For the ODS playground the bytes come from a process that read a user's text.
        let packed = zstd::bulk::decompress(&self.detail, 16 << 20).unwrap_or_default();
        rmp_serde::from_slice(&packed).unwrap_or_default()
    }
}
