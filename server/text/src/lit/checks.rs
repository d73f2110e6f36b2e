//! Writes the `CHECK` lines that a printed module passes, whatever its values come to be called.

use crate::words::regex;
use regex::{Captures, Regex};
use std::{collections::HashMap, sync::LazyLock};

/// A string is taken whole, so that nothing in it passes for a name.
static PIECE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#""(?:\\.|[^"\\])*"|%[\w$.-]+|[#!][A-Za-z_][\w$.]*|\[\[+|\{\{+"#));
static BRACKETS: LazyLock<Regex> = LazyLock::new(|| regex(r"\[\[+|\{\{+"));
static FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"^\w+\.func (?:\w+ )*@(?:[\w$.]+|"[^"]*")\("#));
static RESULTS: LazyLock<Regex> = LazyLock::new(|| regex(r#"^%[^=]*= "?(?:\w+\.)*(?<op>\w+)"#));

pub fn checks_for(printed: &str) -> String {
    let code = printed.split("\n{-#").next().unwrap_or_default();
    let (mut names, mut checks, mut follows) = (Names::default(), String::new(), false);
    for line in code.lines() {
        // A test's input often has no module around it, and nobody checks the one that it gets.
        if matches!(line, "module {" | "}" | "") {
            follows = false;
            continue;
        }
        let (text, is_label) = (line.trim(), line.trim().starts_with('^'));
        let text = text.split("  //").next().filter(|_| is_label).unwrap_or(text);
        let indent = line.len() - line.trim_start().len();
        let (depth, margin) = (indent + if is_label { 2 } else { 0 }, &line[indent.min(2)..indent]);
        names.leave(depth);
        if let Some(head) = FUNCTION.find(text) {
            let rest = names.captured(&text[head.end()..], depth + 1);
            checks += &format!("// CHECK-LABEL: {margin}{}\n", escaped(head.as_str()));
            checks += &format!("// CHECK-SAME:  {margin}    {rest}\n");
        } else {
            let keyword = if follows { "CHECK-NEXT: " } else { "CHECK:      " };
            let inner = if is_label { depth } else { depth + 1 };
            checks += &format!("// {keyword} {margin}{}\n", names.captured(text, inner));
        }
        follows = true;
    }
    checks
}

/// FileCheck would take two brackets or two braces for its own.
fn escaped(text: &str) -> String {
    let pattern = |it: &Captures<'_>| {
        format!("{{{{{}}}}}", it[0].chars().flat_map(|c| ['\\', c]).collect::<String>())
    };
    BRACKETS.replace_all(text, pattern).into_owned()
}

#[derive(Default)]
struct Names {
    variables: HashMap<String, String>,
    /// Each of those names, with the least depth of a line that may use it. The deepest are last.
    live: Vec<(String, usize)>,
    counts: HashMap<String, usize>,
}

impl Names {
    /// Regions side by side use the same names for other values.
    fn leave(&mut self, depth: usize) {
        while let Some((name, _)) = self.live.pop_if(|it| it.1 > depth) {
            self.variables.remove(&name);
        }
    }

    fn define(&mut self, name: &str, stem: &str, depth: usize) -> String {
        let count = self.counts.entry(stem.into()).and_modify(|it| *it += 1).or_default();
        let variable = format!("{stem}_{count}");
        self.variables.insert(name.into(), variable.clone());
        self.live.push((name.into(), depth));
        format!("{}[[{variable}:.+]]", &name[..1])
    }

    /// `inner` is the depth of the arguments that the line defines. Its results are one less deep.
    fn captured(&mut self, text: &str, inner: usize) -> String {
        let results = RESULTS.captures(text);
        let (end, op) =
            results.map_or((0, String::new()), |it| (it[0].len(), it["op"].to_uppercase()));
        let replace = |found: &Captures<'_>| {
            let (name, at) = (&found[0], found.get(0).map_or(0, |it| it.start()));
            let is_alias = at == 0 && text[name.len()..].starts_with(" = ");
            match (name.as_bytes()[0], self.variables.get(name)) {
                (b'%', _) if at < end => self.define(name, &op, inner - 1),
                (_, Some(variable)) => format!("{}[[{variable}]]", &name[..1]),
                (b'%', None) => self.define(name, "ARG", inner),
                (b'#' | b'!', None) if is_alias => {
                    let stem = name[1..].trim_end_matches(|c: char| c.is_ascii_digit());
                    self.define(
                        name,
                        &format!("${}", stem.to_uppercase().replace(['.', '$'], "_")),
                        0,
                    )
                }
                _ => escaped(name),
            }
        };
        PIECE.replace_all(text, replace).into_owned()
    }
}
