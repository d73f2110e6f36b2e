//! A text in the ODS playground, and what TableGen says about it.

use crate::{
    Index, Reading,
    tablegen::{Message, MessageKind, messages, syntax::Syntax},
    text::{Text, word_around},
};
use lowerdeck_api::{
    Severity,
    browser::{OdsDiagnostic, OdsRequest},
};
use std::{fs, io, path::Path, sync::Arc};

const MAX_DIAGNOSTICS: usize = 50;

pub struct Draft {
    pub reading: Reading,
    pub(crate) text: Arc<Text>,
    pub(crate) diagnostics: Vec<OdsDiagnostic>,
}

impl Index {
    /// Writes the text into `folder`, which is canonical and otherwise empty.
    pub fn draft(&self, source: String, folder: &Path) -> io::Result<Draft> {
        let (text, file) = (Text::new(OdsRequest::FILE, source), folder.join(OdsRequest::FILE));
        fs::write(&file, &text.all)?;
        let (mut trees, main) = (self.trees.only_tablegen(), text.path.clone());
        trees.add_file(&main, file);
        let reading = Reading { trees, wanted: vec![main.clone()], main };
        let mut draft = Draft { reading, text: Arc::new(text), diagnostics: Vec::new() };
        // The sandbox would refuse these too, but could not say why.
        let syntax = Syntax::new(draft.text.clone());
        for (name, token) in syntax.includes() {
            if name.starts_with('/') || name.split('/').any(|part| part == "..") {
                let message = format!(
                    "an include reaches only the indexed trees, so `{name}` cannot be read; \
                     name a file as in `mlir/IR/OpBase.td`"
                );
                draft.report(Severity::Error, message, Some(syntax.tokens[token].range.start));
            }
        }
        Ok(draft)
    }
}

impl Draft {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub(crate) fn report(&mut self, severity: Severity, message: String, offset: Option<usize>) {
        let offset = offset.map(|offset| self.text.all.floor_char_boundary(offset));
        let mark = offset.map(|offset| self.text.mark(offset..offset));
        let (line, column) = mark.map(|mark| (mark.line, mark.column)).unzip();
        let diagnostic = OdsDiagnostic { severity, message, line, column };
        // Each generator meets the same mistake.
        if self.diagnostics.len() < MAX_DIAGNOSTICS && !self.diagnostics.contains(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Takes what a run of TableGen printed, and how it ended if it failed.
    pub fn hear(&mut self, printed: &str, failure: Option<String>) {
        let messages = messages(printed);
        for (index, message) in messages.iter().enumerate().take(MAX_DIAGNOSTICS) {
            let file = message.place.filter(|_| message.included_at.is_some());
            let file = file.and_then(|(file, line, _)| {
                Some(format!("in {}, line {line}: ", self.reading.trees.path_of(Path::new(file))?))
            });
            let is_own_stumble = message.kind == MessageKind::UnexpectedToken && file.is_none();
            let text = file.unwrap_or_default() + message.text;
            let offset = self.offset(message);
            let offset = offset.or_else(|| self.in_format(message, messages.get(index + 1)?));
            // After a missing include, the parser also stumbles over the place where it stood.
            if !(is_own_stumble && self.has_errors()) {
                self.report(message.severity, text, offset);
            }
        }
        if let Some(failure) = failure.filter(|_| !self.has_errors()) {
            self.report(Severity::Error, format!("TableGen {failure}"), None);
        }
    }

    fn offset(&self, message: &Message) -> Option<usize> {
        let own = message.place.filter(|(file, ..)| Path::new(file) == self.reading.main_file());
        let own = own.map(|(_, line, column)| self.text.start_of(line) + column.saturating_sub(1));
        own.or_else(|| self.mention(message))
            .or(message.included_at.map(|line| self.text.start_of(line)))
    }

    /// TableGen blames an included record that an op misuses. The mistake is where the op names it.
    fn mention(&self, message: &Message) -> Option<usize> {
        let (quoted, caret) = message.quote.filter(|_| message.included_at.is_some())?;
        let name = &quoted[word_around(quoted, quoted.floor_char_boundary(caret))];
        let syntax = Syntax::new(self.text.clone());
        let last = (0..syntax.tokens.len()).rfind(|&it| syntax.spelling(it) == name)?;
        Some(syntax.tokens[last].range.start)
    }

    /// An error in an assembly format only quotes the format. The note after it has the record.
    fn in_format(&self, error: &Message, note: &Message) -> Option<usize> {
        let record = self.offset(note).filter(|_| note.severity == Severity::Note)?;
        let quoted = error.quote.and_then(|(line, caret)| {
            Some(record + self.text.all.get(record..)?.find(line)? + caret)
        });
        quoted.or(Some(record))
    }
}
