//! Pipelines in the spelling of a shell: flags, whole commands and `RUN:` lines.

use super::{Entry, Mode, bad_pipeline, due_rewrites, syntax};
use crate::{
    matches,
    source::{cleaned, count_parts},
    words::regex,
};
use lowerdeck_api::{Diagnostic, Kind, Request, StepKind};
use regex::Regex;
use std::sync::LazyLock;

/// A request, with what its pipeline's text adds to it.
#[derive(Default)]
pub struct Reading {
    pub request: Request,
    /// The passes that run as given.
    pub entries: Vec<Entry>,
    /// What goes on from where they leave off, if anything does.
    pub rest: Option<Mode>,
    /// The function that a pasted `mlir-runner -e` names.
    pub entry: Option<String>,
    /// What a pipe on into `mlir-translate` asks for.
    pub translation: Option<StepKind>,
    /// A flag asks for the passes as text.
    pub prints_passes: bool,
    pub warnings: Vec<Diagnostic>,
}

/// Flags of `mlir-opt` and `mlir-runner` that are not passes: whole names, or prefixes with a `*`.
const TOOL_FLAGS: &str = "mlir-* o verify-* debug* emit-bytecode* no-implicit-module \
    show-dialects list-passes run-reproducer output-split-marker irdl-file load-* log-* remark* \
    elide-resource-data-from-bytecode time-passes stats color print-ir-after* print-ir-before* \
    entry-point-result shared-libs object-filename march mattr mcpu enable-*-listener";

/// Those whose value may be the next word.
pub const TAKE_A_VALUE: &str = "o e p pass-pipeline entry-point-result shared-libs irdl-file passes \
    mlir-elide-elementsattrs-if-larger";

static RUN_PREFIX: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^[ \t]*(?://|;|#)?[ \t]*RUN:"));
static CONTINUATION: LazyLock<Regex> = LazyLock::new(|| regex(r"\\[ \t]*(?:\n|\z)"));
/// What stands in quotes is kept.
static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?m)("[^"\n]*"|'[^'\n]*')|(?:^|\s)(?://|#)\s.*"#));
static COMMAND: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\A(?:\$\s+)?(?:-|\S*[-/]opt(?:-\d+|\.exe)?(?:\s|\z)|[^(){}]*\s-)"));
static SHELL_OPERATOR: LazyLock<Regex> = LazyLock::new(|| regex(r"\|\|?|&&"));

/// A file's first `RUN:` command, if that runs passes.
pub fn run_line(source: &str) -> Option<String> {
    // They head the file, which may be a huge one.
    let head = cleaned(&source[..source.floor_char_boundary(1 << 16)]);
    let command = RUN_PREFIX.is_match(&head).then(|| first_command(&head, &mut Vec::new()))?;
    let command = command.split_whitespace().collect::<Vec<_>>().join(" ");
    (command.contains("opt") && command.contains(" -")).then_some(command)
}

/// Joins continued lines. Of several `RUN:` commands, keeps the first and those that add to it.
fn first_command(text: &str, warnings: &mut Vec<Diagnostic>) -> String {
    let clean = |text: &str| {
        let joined = CONTINUATION.replace_all(text, " ");
        COMMENT.replace_all(&joined, "$1").into_owned()
    };
    if !RUN_PREFIX.is_match(text) {
        return clean(text);
    }
    let run_lines = text.lines().filter_map(|line| Some(&line[RUN_PREFIX.find(line)?.end()..]));
    let joined = clean(&itertools::join(run_lines, "\n"));
    let mut commands = joined.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    let mut first = commands.next().unwrap_or_default().to_owned();
    while let Some(more) = commands.next_if(|line| line.starts_with(['-', '|'])) {
        first = format!("{first} {more}");
    }
    if commands.next().is_some() {
        warnings.push(Diagnostic::warning(
            Kind::Ignored,
            "Only the first of the `RUN:` commands is used.",
        ));
    }
    first
}

/// Tells a pass from a flag of the tool's own, or from a file's name.
type IsPass = fn(&str) -> bool;

impl Reading {
    pub fn of(request: &Request, is_pass: IsPass) -> Result<Self, Diagnostic> {
        let mut reading = Self { request: request.clone(), ..Self::default() };
        let text = request.pipeline.as_deref().unwrap_or("auto").replace(['\r', '\u{feff}'], "");
        let text = text.replace(['\u{201c}', '\u{201d}'], "\"");
        let text = text.replace('\u{a0}', " ").replace(['\u{2013}', '\u{2014}'], "--");
        let text = first_command(&text, &mut reading.warnings);
        let text = text.trim();
        if COMMAND.is_match(text) {
            reading.read_command(text, is_pass)?;
        } else {
            reading.entries = syntax::parse(text.trim_matches(['"', '\'']))?;
        }
        reading.rest = Mode::split_off(&mut reading.entries)?;
        reading.entries.splice(..0, due_rewrites(request, &reading.entries));
        Ok(reading)
    }

    /// A pipeline to stand in for that of `given`, with those of its flags that no fix can set.
    pub fn with_its_flags(&self, pipeline: String, given: &Request) -> Option<String> {
        let (print, unset) = (self.request.print, given.print);
        let elide = print.elide.filter(|_| unset.elide.is_none());
        let added = |now: &Option<String>, before: &Option<String>| {
            let text = now.as_deref().filter(|_| before.is_none())?;
            Some(shlex::try_quote(text).ok()?.into_owned())
        };
        let printing = [
            (print.generic != unset.generic).then(|| "--mlir-print-op-generic".into()),
            (print.locations != unset.locations).then(|| "--mlir-print-debuginfo".into()),
            elide.map(|limit| format!("--mlir-elide-elementsattrs-if-larger={limit}")),
            added(&self.request.split_marker, &given.split_marker)
                .map(|it| format!("--split-input-file={it}")),
            added(&self.request.llvm_passes, &given.llvm_passes)
                .map(|it| format!("| mlir-translate --mlir-to-llvmir | opt -S -passes={it}")),
        ];
        let level = self.request.opt_level.filter(|_| given.opt_level.is_none());
        let entry = self.entry.as_deref().map(shlex::try_quote).transpose().ok()?;
        let running = [level.map(|it| format!("-O{it}")), entry.map(|it| format!("-e {it}"))];
        let spaced = |flags: &[Option<String>]| -> String {
            flags.iter().flatten().flat_map(|flag| [" ", flag]).collect()
        };
        let (printing, running) = (spaced(&printing), spaced(&running));
        if printing.is_empty() && running.is_empty() {
            return Some(pipeline);
        }
        let runner = if running.is_empty() { "" } else { " | mlir-runner" };
        let passes = shlex::try_quote(&pipeline).ok()?;
        Some(format!("mlir-opt --pass-pipeline={passes}{printing}{runner}{running}"))
    }

    fn ignore(&mut self, what: &str, why: &str) {
        self.warnings
            .push(Diagnostic::warning(Kind::Ignored, format!("`{what}` is ignored: {why}.")));
    }

    fn read_command(&mut self, text: &str, is_pass: IsPass) -> Result<(), Diagnostic> {
        let spaced = SHELL_OPERATOR.replace_all(text.trim_start_matches('$'), " | ");
        let words = shlex::split(&spaced)
            .ok_or_else(|| bad_pipeline("The pipeline has a quote that is not closed."))?;
        for (index, command) in words.split(|word| word == "|").enumerate() {
            let Some(first) = command.first() else { continue };
            let tool = first.rsplit('/').next().unwrap_or_default();
            // A runner may be a script, named after its interpreter.
            let mut programs = command.iter().take(2).filter(|word| !word.starts_with('-'));
            let runs = !tool.contains("opt") && programs.any(|word| word.contains("runner"));
            let name = tool.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-');
            if name.ends_with("-translate") || (index > 0 && matches!(name, "opt" | "llc")) {
                self.read_later_tool(name, command);
            } else if runs || tool.contains("opt") || first.starts_with('-') || index == 0 {
                self.read_flags(command, runs, is_pass)?;
            } else {
                self.ignore(tool, "it is not a tool that runs passes");
            }
        }
        Ok(())
    }

    /// `mlir-translate`, and LLVM's `opt` and `llc`.
    fn read_later_tool(&mut self, tool: &str, words: &[String]) {
        let (mut words, mut passes) = (words.iter().skip(1), Vec::new());
        while let Some(word) = words.next() {
            let Some(flag) = word.strip_prefix('-').map(|it| it.trim_start_matches('-')) else {
                continue;
            };
            let (name, value) = match flag.split_once('=') {
                None if matches(TAKE_A_VALUE, flag) => (flag, words.next().map_or("", |it| it)),
                split => split.unwrap_or((flag, "")),
            };
            let level = name.strip_prefix('O').and_then(|it| it.parse().ok()).filter(|it| *it < 4);
            match (tool, name) {
                (_, "" | "S" | "o") => {}
                (_, "mlir-to-llvmir") => self.translation = Some(StepKind::LlvmIr),
                (_, "mlir-to-cpp") => self.translation = Some(StepKind::Cpp),
                (_, "allow-unregistered-dialect") => {
                    self.request.allow_unregistered |= is_on(value)
                }
                (_, "print-pipeline-passes") => self.prints_passes = is_on(value),
                ("opt", "passes" | "p") => passes.push(value.to_owned()),
                ("opt", "O0" | "O1" | "O2" | "O3" | "Os" | "Oz") => {
                    passes.push(format!("default<{name}>"));
                    self.request.opt_level = self.request.opt_level.or(level);
                }
                ("llc", _) if level.is_some() && self.request.opt_level.or(level) == level => {
                    self.request.opt_level = level;
                }
                ("llc" | "opt", "mcpu") => {
                    self.request.cpu = (value != "native").then(|| value.into())
                }
                _ => self.ignore(&format!("{tool} {word}"), "it sets nothing here"),
            }
        }
        if !tool.ends_with("-translate") {
            let earlier = self.request.llvm_passes.take().filter(|it| it != NO_LLVM_PASS);
            let all = itertools::join(earlier.into_iter().chain(passes), ",");
            self.request.llvm_passes = Some(if all.is_empty() { NO_LLVM_PASS.into() } else { all });
        }
    }

    fn read_flags(
        &mut self,
        words: &[String],
        of_runner: bool,
        is_pass: IsPass,
    ) -> Result<(), Diagnostic> {
        let (all, mut words) = (words, words.iter());
        while let Some(word) = words.next() {
            let flag = word.trim_start_matches('-');
            // The tool, a file or a redirection; or a pass that lost its dashes.
            let is_known = || is_pass(flag) || Mode::named(flag).is_some();
            if flag.is_empty() || (flag == word && !is_known()) {
                let before = all[..all.len() - words.len() - 1].last();
                let is_word = word.chars().all(|c| c.is_ascii_alphabetic() || c == '-');
                let follows_tool =
                    before.is_some_and(|it| !it.ends_with(['>', '<']) && it != "not");
                if is_word && follows_tool && !flag.is_empty() && !of_runner {
                    self.ignore(word, "it is no pass, and is taken for the name of a file");
                }
                continue;
            }
            let (name, value) = flag.split_at(flag.find(['=', '{']).unwrap_or(flag.len()));
            let mut value = value.strip_prefix('=').unwrap_or(value).to_owned();
            if value.is_empty() && matches(TAKE_A_VALUE, name) {
                value = words.next().cloned().unwrap_or_default();
            }
            // Unquoted brackets with spaces in them reach here as several words.
            while value.matches(['(', '{']).count() > value.matches([')', '}']).count() {
                let Some(more) = words.next() else { break };
                value = format!("{value} {more}");
            }
            self.read_flag(name, &value, of_runner, is_pass)?;
        }
        Ok(())
    }

    fn read_flag(
        &mut self,
        name: &str,
        value: &str,
        of_runner: bool,
        is_pass: IsPass,
    ) -> Result<(), Diagnostic> {
        let on = is_on(value);
        let request = &mut self.request;
        match name {
            "pass-pipeline" | "p" => self.entries.extend(syntax::parse(value)?),
            "allow-unregistered-dialect" => request.allow_unregistered |= on,
            "mlir-print-op-generic" => request.print.generic |= on,
            "mlir-print-debuginfo" => request.print.locations |= on,
            "mlir-elide-elementsattrs-if-larger" => {
                let limit = value
                    .parse()
                    .map_err(|_| bad_pipeline(format!("`--{name}` takes a number.")))?;
                request.print.elide.get_or_insert(limit);
            }
            "O0" | "O1" | "O2" | "O3" => {
                request.opt_level.get_or_insert(name.as_bytes()[1] - b'0');
            }
            "e" => self.entry = Some(value.to_owned()),
            "split-input-file" if !on => {}
            "split-input-file" => self.split_input(value),
            "dump-pass-pipeline" | "print-pipeline-passes" => self.prints_passes = on,
            _ if of_runner || (is_tool_flag(name) && !is_pass(name)) => {
                self.ignore(&format!("--{name}"), "it is not a pass, and sets nothing here");
            }
            _ if !on && is_pass(name) => {
                self.ignore(&format!("--{name}={value}"), "a pass that is off does not run");
            }
            _ => {
                let value = if value.eq_ignore_ascii_case("true") { "" } else { value };
                let braced = value.strip_prefix('{').and_then(|inner| inner.strip_suffix('}'));
                let (name, options) = (name.to_owned(), braced.unwrap_or(value).trim().to_owned());
                self.entries.push(Entry { path: Vec::new(), name, options, implicit: true });
            }
        }
        Ok(())
    }

    fn split_input(&mut self, marker: &str) {
        let Request { source, split_marker, .. } = &mut self.request;
        if !matches!(&*marker.to_ascii_lowercase(), "" | "true" | "1" | "// -----") {
            split_marker.get_or_insert(marker.into());
        }
        let parts = count_parts(source.as_deref().unwrap_or_default(), split_marker.as_deref());
        if parts > 1 && self.request.part.is_none() {
            self.request.part = Some(1);
            self.warnings.push(Diagnostic::warning(
                Kind::Ignored,
                format!(
                    "`--split-input-file`: this is part 1 of {parts}. Set `part` to see another."
                ),
            ));
        }
    }
}

/// What stands for a pipe into `opt` or `llc` that runs none of LLVM's passes.
const NO_LLVM_PASS: &str = "verify";

fn is_on(value: &str) -> bool {
    !(value.eq_ignore_ascii_case("false") || value == "0")
}

fn is_tool_flag(name: &str) -> bool {
    let fits = |pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    };
    TOOL_FLAGS.split(' ').any(fits)
}
