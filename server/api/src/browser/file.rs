//! Folders, files, and the names in them.

use super::{Kind, Link, Mark, Place};
use crate::is_default;
use serde::{Deserialize, Serialize};

/// `GET /api/v1/files/{path}`, and `GET /api/v1/files` for the root. With `?raw=true`, a file's
/// text instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Browsed {
    Folder(Folder),
    File(FileInfo),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Folder {
    /// With no slash at either end.
    pub path: String,
    /// Folders first.
    pub entries: Vec<FolderEntry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FolderEntry {
    pub name: String,
    pub is_folder: bool,
    /// Of all that is in it, for a folder.
    pub bytes: u64,
}

/// All of a file but its lines, which [`Lines`] gives a range at a time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct FileInfo {
    pub path: String,
    /// `cpp`, `tablegen`, `mlir` or `text`.
    pub language: String,
    pub lines: u32,
    pub bytes: u64,
    /// The length of the longest line.
    pub width: u32,
    /// In the order of the file. A very large file lists only depth 0 here.
    pub outline: Vec<OutlineItem>,
    /// First and last line of each class body, record and function that can fold, in order. A very
    /// large file has its classes only.
    pub folds: Vec<(u32, u32)>,
    pub sections: Vec<Section>,
    /// The files generated from this `.td`, or the `.td` files behind this one. Likeliest first.
    pub counterparts: Vec<String>,
    /// Why TableGen could not read it.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OutlineItem {
    pub name: String,
    pub kind: Kind,
    pub line: u32,
    pub end: u32,
    /// 0 for what is in no class.
    pub depth: u8,
}

/// From an `#ifdef GET_OP_CLASSES`, or the like, to its `#endif`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Section {
    pub name: String,
    pub line: u32,
    pub end: u32,
}

/// `GET /api/v1/lines/{path}?from=1801&to=2100`: both ends included, and at most 2,000 lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Lines {
    pub from: u32,
    pub lines: Vec<Line>,
    /// The pages that the spans lead to.
    pub targets: Vec<String>,
    /// The items of every depth that start on these lines.
    pub outline: Vec<OutlineItem>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Line {
    pub text: String,
    /// In order, and never overlapping. The text between them is plain.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spans: Vec<Span>,
}

/// Start offset, end offset, colour, and an index into `targets` if it is a link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Span(pub u32, pub u32, pub Colour, pub Option<u32>);

/// Named like the page's `ir-*` classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    #[default]
    Plain,
    Comment,
    Keyword,
    String,
    Number,
    Type,
    /// A function or an op.
    Op,
    /// `$operand`, `%value`.
    Value,
    /// A directive, a macro or a field.
    Attribute,
    /// A namespace or a `@symbol`.
    Symbol,
}

/// `GET /api/v1/symbol/{path}?line=1960&column=52`: the name there. 404 if none is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct SymbolCard {
    /// In full: `mlir::OpTrait::OneResult`.
    pub name: String,
    pub kind: Kind,
    /// The head of its declaration.
    pub signature: String,
    /// The comment above it, or a record's summary. Plain text.
    pub comment: String,
    pub definition: Place,
    /// Its overloads and its body.
    pub others: Vec<Place>,
    /// The record that it is, or that it was generated from.
    pub record: Option<Link>,
    /// The line of TableGen that made it.
    pub cause: Option<Place>,
}

/// `GET /api/v1/uses/{path}?line=1960&column=52`. Add `&in=PATH` for all the uses in one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Uses {
    pub name: String,
    pub total: u32,
    /// The file that was asked about first, then those written by hand.
    pub files: Vec<FileUses>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FileUses {
    pub file: String,
    pub count: u32,
    /// The first few.
    pub uses: Vec<Use>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Use {
    pub line: u32,
    /// The part of the line around the name.
    pub text: String,
    /// The class, function or record that it is in.
    pub within: String,
}

/// `GET /api/v1/pairs/{path}?line=310`: the record around that line of a `.td` or of a generated
/// file, and which of its words made which C++. Empty outside any record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Pairing {
    /// Several for a `defm` or a `foreach`.
    pub records: Vec<Link>,
    /// The first and last line, in the file that was asked about, for which this answer holds.
    pub lines: (u32, u32),
    /// The first pair joins the record's name to its classes.
    pub pairs: Vec<Pair>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Pair {
    /// `$dynamicSizes`
    pub label: String,
    /// Where TableGen declares it, then where the record mentions it again.
    pub sources: Vec<Mark>,
    /// The names that it made, in headers and in `.cpp.inc` files. The main one is first.
    pub generated: Vec<Mark>,
}
