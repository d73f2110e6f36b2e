//! What the import of every node and function needs to know.

use super::proto::Message;
use lowerdeck_mlir::{Location, context};
use lowerdeck_text::source::{INPUT_NAME, Source};
use std::collections::HashMap;

pub struct Importer<'a> {
    pub source: &'a Source,
    /// Those of the library's functions, by name.
    pub signatures: HashMap<&'a str, Message<'a>>,
    /// The name of a function's gradient, by its own.
    pub gradients: HashMap<&'a str, &'a str>,
}

impl Importer<'_> {
    pub fn location(&self, offset: usize) -> Location {
        let (line, column) = self.source.line_and_column(offset);
        Location::new(context(), INPUT_NAME, line, column)
    }
}
