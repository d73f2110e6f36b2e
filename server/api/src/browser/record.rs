//! The pages of TableGen records: ops, dialects, passes and the rest.

use super::{Kind, Link, Place};
use serde::{Deserialize, Serialize};

/// `GET /api/v1/{ops,dialects,types,attributes,interfaces,traits,passes,records}/{name}`
///
/// One shape serves every kind, and what does not apply is empty. Each route also takes the
/// record's name (`Tensor_EmptyOp`); `name` and `kind` then say which page it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct RecordPage {
    /// `tensor.empty`, `tensor`, `llvm.ptr`, `cse`, `LoopLikeOpInterface`, `Pure`.
    pub name: String,
    pub kind: Kind,
    /// Its name in TableGen: `Tensor_EmptyOp`.
    pub record: String,
    /// Plain text, on one line.
    pub summary: String,
    /// Markdown, as written but for its indentation.
    pub description: String,
    /// Sanitized. The nth `<pre class="example">` in it is `examples[n]`.
    pub description_html: String,
    pub examples: Vec<Example>,
    /// Its `def`, or the `defm` that made it.
    pub definition: Place,
    /// For a record from a `multiclass`: the `def` in there, and each `defm` on the way.
    pub expanded_from: Vec<Place>,
    /// The text of the declaration, which starts on the line of `definition`.
    pub declaration: String,
    pub dialect: Option<Link>,
    /// `mlir::tensor::EmptyOp`
    pub cpp_class: String,
    /// Operands, results, options, methods and so on, in the order of their kinds.
    pub parts: Vec<Part>,
    pub traits: Vec<Link>,
    pub interfaces: Vec<Link>,
    pub assembly_format: String,
    /// The op or the type has a parser and a printer that are written by hand.
    pub custom_assembly: bool,
    /// For a pass: the op that it runs on, if not any.
    pub anchor: String,
    /// The classes that were generated for it, its own class first.
    pub generated: Vec<Generated>,
    /// The members of those classes.
    pub members: Vec<Member>,
    /// The TableGen classes that it derives from, nearest first.
    pub superclasses: Vec<Link>,
    /// Its fields that are set, as TableGen resolved them.
    pub fields: Vec<Field>,
    /// Lists of other pages: a dialect's ops, the ops that have a trait, a class's records.
    pub related: Vec<Group>,
}

/// In a page, the types in `source` are guesses. `GET /api/v1/examples/{record}/{n}` gives the nth
/// example, from 0, with the types that MLIR asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Example {
    /// As in the description.
    pub text: String,
    /// For the playground: a fragment is put in a function, whose arguments are its free values.
    pub source: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum PartKind {
    #[default]
    Operand,
    Attribute,
    Property,
    Result,
    Region,
    Successor,
    DerivedAttribute,
    /// Of a type or an attribute.
    Parameter,
    /// Of an interface.
    Method,
    /// Of a pass.
    Option,
    Statistic,
    /// Of an enum.
    Case,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Part {
    pub kind: PartKind,
    /// Empty for a result that has none.
    pub name: String,
    /// As in TableGen: `Variadic<Index>`. A C++ type for an option, a signature for a method.
    pub constraint: String,
    /// The page of the innermost constraint that has a name: `Index`.
    pub constraint_page: Option<String>,
    /// The constraint in words, or the description of an option or a method. Plain text.
    pub summary: String,
    pub optional: bool,
    pub variadic: bool,
    pub default: String,
    pub definition: Place,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Generated {
    pub file: String,
    pub line: u32,
    /// `class`, `adaptor`, `generic adaptor`, `adaptor base`, `definitions` and so on.
    pub what: String,
    /// `EmptyOpAdaptor`
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Member {
    /// `getDynamicSizes`
    pub name: String,
    /// The `name` of its class in `generated`.
    pub class: String,
    /// `accessor`, `builder`, `hook`, `interface method`, `extra` or `boilerplate`.
    pub what: String,
    pub signature: String,
    pub file: String,
    pub line: u32,
    /// Its body, if that is in a `.cpp.inc`.
    pub body: Option<Place>,
    /// The line of TableGen that made it; the `def` itself for what every record gets.
    pub cause: Place,
    /// What stands there: `$dynamicSizes`, `hasVerifier`.
    pub cause_label: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Field {
    pub name: String,
    /// A long one is cut.
    pub value: String,
    /// Where it got that value.
    pub definition: Place,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Group {
    /// `Ops`, `Types`, `Dependent dialects`.
    pub title: String,
    pub links: Vec<Link>,
}

/// `GET /api/v1/{ops,dialects,types,attributes,interfaces,traits}`, in alphabetical order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RecordList {
    pub entries: Vec<Link>,
}

/// `GET /api/v1/cards/{name}?within=func.func`: an op as IR names it.
///
/// A name with no dialect, such as `return`, is looked up in the default dialect of the op that it
/// is `within`, then in `builtin` and `func`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OpCard {
    /// In full: `func.return`.
    pub name: String,
    pub page: String,
    pub summary: String,
    /// `(dynamicSizes: Variadic<Index>) -> (result: AnyRankedTensor)`, attributes in braces.
    pub signature: String,
    pub parts: Vec<Part>,
    pub assembly_format: String,
    pub definition: Place,
}
