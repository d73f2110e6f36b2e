//! The textual form: `builtin.module(cse,func.func(canonicalize{top-down=false}))`.

use lowerdeck_api::{Diagnostic, Kind};
use std::fmt;

pub const MODULE: &str = "builtin.module";
const MAX_DEPTH: usize = 16;

/// One pass or named pipeline, with the ops that it is nested under.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Below the outer module, outermost first.
    pub path: Vec<String>,
    pub name: String,
    pub options: String,
    /// Written with no anchor, as a flag is, so that it nests itself.
    pub implicit: bool,
}

impl Entry {
    /// As a flag with no options.
    pub fn named(name: &str) -> Self {
        Self { path: Vec::new(), name: name.into(), options: String::new(), implicit: true }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.iter().try_for_each(|anchor| write!(f, "{anchor}("))?;
        f.write_str(&self.name)?;
        if !self.options.is_empty() {
            write!(f, "{{{}}}", self.options)?;
        }
        f.write_str(&")".repeat(self.path.len()))
    }
}

pub fn bad_pipeline(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Kind::BadPipeline, message)
}

/// Flattens a pipeline. Running `func.func(a,b)` as `func.func(a),func.func(b)` gives the same IR,
/// since nested passes see only their own op, and it has a whole module to show after each pass.
pub fn parse(text: &str) -> Result<Vec<Entry>, Diagnostic> {
    let (mut entries, mut path) = (Vec::new(), Vec::<String>::new());
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        if let Some(after) = rest.strip_prefix(')') {
            path.pop()
                .ok_or_else(|| bad_pipeline("The pipeline has a `)` that closes nothing."))?;
            rest = after;
            continue;
        }
        let end = rest.find(|c: char| c.is_whitespace() || ",(){}".contains(c));
        let (name, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after.trim_start();
        match rest.chars().next() {
            None if name.is_empty() => break,
            Some(mark) if name.is_empty() => {
                return Err(bad_pipeline(format!(
                    "The pipeline has a `{mark}` with no name before it."
                )));
            }
            Some('(') if path.len() == MAX_DEPTH => {
                return Err(bad_pipeline(format!(
                    "The pipeline nests deeper than {MAX_DEPTH} levels."
                )));
            }
            Some('(') => {
                path.push(name.to_owned());
                rest = &rest[1..];
            }
            _ => {
                let (options, after) = split_options(rest).ok_or_else(|| {
                    bad_pipeline(format!("The options of `{name}` have no closing `}}`."))
                })?;
                let outer = path.first().is_some_and(|root| root == MODULE || root == "any");
                entries.push(Entry {
                    path: path[usize::from(outer)..].to_vec(),
                    name: name.to_owned(),
                    options: options.trim().replace(['\n', '\t'], " "),
                    implicit: path.is_empty(),
                });
                rest = after;
            }
        }
    }
    path.last().map_or(Ok(entries), |open| {
        Err(bad_pipeline(format!("The pipeline does not close `{open}(`.")))
    })
}

/// Splits `{...}` off the front, if it is there. As in MLIR, only braces count.
fn split_options(text: &str) -> Option<(&str, &str)> {
    if !text.starts_with('{') {
        return Some(("", text));
    }
    let mut depth = 0;
    let end = text.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    Some((&text[1..end], &text[end + 1..]))
}
