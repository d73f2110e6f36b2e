//! Parts of lines, and their colours.

use std::ops::Range;

/// Some bytes of a text's line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// From 1.
    pub line: usize,
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// In bytes.
    pub range: Range<usize>,
    pub colour: Colour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Op,
    Value,
    Type,
    Attribute,
    Symbol,
    Number,
    String,
    Keyword,
    Comment,
    /// A word that a template's expansion replaces.
    Placeholder,
}

impl Colour {
    /// The class in the style sheet.
    pub fn class(self) -> &'static str {
        match self {
            Self::Op => "ir-op",
            Self::Value => "ir-value",
            Self::Type => "ir-type",
            Self::Attribute => "ir-attribute",
            Self::Symbol => "ir-symbol",
            Self::Number => "ir-number",
            Self::String => "ir-string",
            Self::Keyword => "ir-keyword",
            Self::Comment => "ir-comment",
            Self::Placeholder => "ir-placeholder",
        }
    }
}
