//! The line that begins a dump, in each style that MLIR has printed.

use crate::words::regex;
use regex::Regex;
use std::sync::LazyLock;

static BANNER: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?:// -----// |(?:// |; )?\*\*\* )IR Dump (?<when>Before|After) (?<title>.+)")
});

/// What follows the pass: the op that it ran on, where the dump shows more than that op.
static SCOPE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r" \((?:'[^']*' operation|function)(?:: (?<symbol>.*))?\)$| on (?<unit>[^ ]+)$")
});

/// `CSE (cse)`, `CSE Failed (cse)`, `CSEPass: cse{options}` or `CSE`.
static PASS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"^(?<class>.*?)(?<failed> Failed)?",
        r"(?: \((?<flag>[^ ()]*)\)|: (?<bare>[-a-zA-Z0-9_.]+)(?:\{.*)?)?(?<late> Failed)?$",
    ))
});

const MAX_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum When {
    Before,
    After,
    Failed,
}

#[derive(Clone)]
pub struct Header {
    pub when: When,
    /// The pass's flag, or else its class without the namespaces.
    pub pass: String,
    pub class: String,
    /// With `--mlir-print-ir-module-scope`, the dump is the whole module whatever the pass ran on.
    pub is_module_scope: bool,
    pub ran_on: Option<String>,
}

impl Header {
    /// Also gives what stands before the header on its line.
    pub fn read(line: &str) -> Option<(&str, Self)> {
        if !line.contains("IR Dump ") {
            return None;
        }
        let found = BANNER.captures(&line[..line.floor_char_boundary(MAX_BYTES)])?;
        let prefix = &line[..found.get(0)?.start()];
        // A test that expects a dump is not one, and neither is the code that prints it.
        if prefix.contains("CHECK") || prefix.ends_with('"') || line.contains(" omitted because") {
            return None;
        }
        let title = found["title"].replace(" //----- //", "").replace(" ***", "");
        let title = title.trim_end();
        let scope = SCOPE.captures(title);
        let end = scope.as_ref().and_then(|scope| scope.get(0)).map_or(title.len(), |m| m.start());
        let ran_on = scope.as_ref().and_then(|scope| scope.name("symbol").or(scope.name("unit")));
        let named = PASS.captures(&title[..end])?;
        let class = named["class"].to_owned();
        let flag = named.name("flag").or(named.name("bare")).filter(|flag| !flag.is_empty());
        let untemplated = class.split('<').next().unwrap_or_default();
        let pass = flag.map_or(untemplated.rsplit("::").next()?, |flag| flag.as_str());
        let when = match &found["when"] {
            "Before" => When::Before,
            _ if named.name("failed").or(named.name("late")).is_some() => When::Failed,
            _ => When::After,
        };
        let pass = if pass.is_empty() { "unnamed-pass" } else { pass }.to_owned();
        let ran_on = ran_on.map(|symbol| symbol.as_str().to_owned());
        Some((prefix, Self { when, pass, class, is_module_scope: scope.is_some(), ran_on }))
    }

    pub fn step_name(&self) -> String {
        match self.when {
            When::Before => format!("before-{}", self.pass),
            _ => self.pass.clone(),
        }
    }

    pub fn summary(&self) -> String {
        let on = self.ran_on.as_ref().map(|symbol| format!(" on {symbol}")).unwrap_or_default();
        match self.when {
            When::Before => format!("Before {}{on}", self.class),
            When::After => format!("After {}{on}", self.class),
            When::Failed => format!("After {} failed{on}", self.class),
        }
    }
}
