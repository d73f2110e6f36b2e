//! What the codebase browser's routes answer. `docs/reference/routes.md` lists them.
//!
//! Lines count from 1. Columns count UTF-16 units from 1, and offsets in a line count them from 0,
//! which is how a browser measures text. A `page` is an address relative to the site's root, ready
//! for an `href`: `ops/tensor.empty`, `browse/mlir/IR/OpBase.td#L12`.
//!
//! Every route but `GET /api/v1/index` waits while the first index is being built.

mod file;
mod ods;
mod record;
mod search;

pub use file::{
    Browsed, Colour, FileInfo, FileUses, Folder, FolderEntry, Line, Lines, OutlineItem, Pair,
    Pairing, Section, Span, SymbolCard, Use, Uses,
};
pub use ods::{OdsDiagnostic, OdsOutput, OdsPart, OdsRequest, OdsResult};
pub use record::{
    Example, Field, Generated, Group, Member, OpCard, Part, PartKind, RecordList, RecordPage,
};
pub use search::{IndexProblem, IndexStatus, Names, SearchResult, SearchResults};

use crate::is_default;
use serde::{Deserialize, Serialize};

/// A line of an indexed file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Place {
    /// As in an `#include`.
    pub file: String,
    pub line: u32,
}

impl Place {
    pub fn page(&self) -> String {
        format!("browse/{}#L{}", escaped(&self.file), self.line)
    }
}

/// A word, or a few, on one line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Mark {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub length: u32,
}

impl Mark {
    pub fn place(&self) -> Place {
        Place { file: self.file.clone(), line: self.line }
    }
}

/// What a name stands for. Search results are grouped by it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Op,
    Pass,
    Dialect,
    Type,
    Attribute,
    Interface,
    Trait,
    /// Any other `def`, `class` or `multiclass` of TableGen.
    #[default]
    Record,
    /// Of C++, as are the kinds from here to `Macro`.
    Class,
    Enum,
    Alias,
    Function,
    Variable,
    Namespace,
    Macro,
    File,
}

impl Kind {
    /// The first part of the address of its page, and of its route: `ops`.
    pub fn folder(self) -> Option<&'static str> {
        Some(match self {
            Self::Op => "ops",
            Self::Pass => "passes",
            Self::Dialect => "dialects",
            Self::Type => "types",
            Self::Attribute => "attributes",
            Self::Interface => "interfaces",
            Self::Trait => "traits",
            Self::Record => "records",
            _ => return None,
        })
    }
}

/// Something that has a page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "PageLink"))]
pub struct Link {
    pub name: String,
    pub kind: Kind,
    pub page: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub summary: String,
}

/// A name or a path, as a part of an address.
pub fn escaped(text: &str) -> String {
    let byte = |byte: u8| match byte.is_ascii_alphanumeric() || b"/._-:".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(byte).collect()
}
