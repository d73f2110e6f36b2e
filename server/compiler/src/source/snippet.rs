//! Ops that were pasted with no function around them, and the function that they need.

use crate::report::Reporter;
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Fix, Kind, Language, Request};
use lowerdeck_mlir::{Module, Op, Raised, TypeLike, Value, listen};
use lowerdeck_text::{
    matches,
    prose::{self, Said},
    upgrade::{Outermost, outermost},
    words::{self, regex},
};

/// Each value that is not defined costs a parse.
const MAX_PARSES: usize = 300;
const MAX_BYTES: usize = 1 << 16;
/// An argument's type until the parser has said what its ops take.
const UNKNOWN: &str = "tuple<none, none>";

/// The one error for a text that does not parse, if a function mends that.
pub fn unparsed(
    errors: &[Raised],
    request: &Request,
    reporter: &Reporter<'_>,
) -> Option<Diagnostic> {
    let first = errors.first()?;
    let (fix, arguments) = wrap(request, reporter)?;
    let names = words::list(arguments.iter().take(8).map(|it| format!("`{it}`")), "and");
    let lack = if names.is_empty() { names } else { format!(", and nothing defines {names}") };
    let message = format!(
        "These ops stand in no function{lack}. Tried: put them in one that takes what they use; \
         then the text is valid."
    );
    let error = Diagnostic::error(Kind::Syntax, message).with_fix(fix);
    Some(error.at(reporter.position_of(first.location)))
}

/// The error for a module that has ops to run beside its functions, if a function mends that.
pub fn loose_ops(
    module: &Module,
    request: &Request,
    reporter: &Reporter<'_>,
) -> Option<Diagnostic> {
    let is_loose =
        |op: &Op| op.is_registered() && op.symbol().is_none() && !stays_outside(op.name());
    let first = module.root().body().ops().into_iter().find(is_loose)?;
    let message = format!(
        "`{}` stands in no function, and only a function can be lowered and run. Tried: put these \
         ops in one; then the text is valid.",
        first.name()
    );
    let error = Diagnostic::error(Kind::BadEntry, message).of_op(first.name());
    Some(error.at(reporter.position_of(first.location())).with_fix(wrap(request, reporter)?.0))
}

fn stays_outside(name: &str) -> bool {
    matches(
        "#* !* transform.* pdl.* tfg.* irdl.* emitc.* llvm.mlir.global* llvm.module_flags",
        name,
    ) || ["func", "global", "module"].contains(&name.rsplit('.').next().unwrap_or(name))
}

/// Also gives the values that have become arguments. A fix is the whole source, so there is none
/// where the text is less than that.
fn wrap(request: &Request, reporter: &Reporter<'_>) -> Option<(Fix, Vec<String>)> {
    let Request { part: None, elem_type: None, kernel: None, language: Language::Mlir, .. } =
        request
    else {
        return None;
    };
    let mut snippet =
        Snippet::read(Some(&reporter.source.text).filter(|it| it.len() < MAX_BYTES)?)?;
    let module = snippet.find_arguments()?;
    snippet.find_results(module.root().body().ops().pop()?)?;
    let source = snippet.text();
    listen(|| Module::parse(&source, "", None).filter(|it| it.root().verify())).0?;
    let fix =
        Fix { label: "Put them in a function".into(), source: Some(source), ..Fix::default() };
    Some((fix, snippet.arguments.into_iter().map(|it| it.0).collect()))
}

struct Snippet {
    outside: String,
    body: String,
    resources: String,
    /// The results of each op of the body, as written.
    names: Vec<String>,
    /// Its last op gives values to the op that it was copied out of.
    ends_itself: bool,
    arguments: Vec<(String, String)>,
    results: String,
}

impl Snippet {
    fn read(text: &str) -> Option<Self> {
        let all = outermost(text);
        let resources = text[all.last()?.bytes.end..].into();
        let (outer, inner): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| stays_outside(&it.name));
        let joined = |all: &[Outermost]| {
            all.iter().map(|it| format!("{}\n", text[it.bytes.clone()].trim_end())).join("")
        };
        let (last, before) = inner.split_last()?;
        let ends_itself = last.name.ends_with("return") || last.name.ends_with("yield");
        let body = match text.get(last.name_at..last.bytes.end)?.strip_prefix(&last.name) {
            Some(rest) if ends_itself => {
                format!("{}{}return{rest}", joined(before), &text[last.bytes.start..last.name_at])
            }
            _ => joined(&inner),
        };
        let lines = || body.trim_end().lines().skip_while(|it| it.trim().is_empty());
        let filled = lines().filter(|it| !it.trim().is_empty());
        let margin = filled.map(|it| it.len() - it.trim_ascii_start().len()).min()?;
        let indented = |line: &str| format!("  {}", line.get(margin..).unwrap_or_default());
        Some(Self {
            outside: joined(&outer),
            body: lines().map(|it| indented(it).trim_end().to_owned() + "\n").collect(),
            resources,
            names: inner.into_iter().map(|it| it.results).collect(),
            ends_itself,
            arguments: Vec::new(),
            results: String::new(),
        })
    }

    fn text(&self) -> String {
        let Self { outside, body, resources, results, .. } = self;
        let name = if outside.contains("@main") { "snippet" } else { "main" };
        let arguments = self.arguments.iter().map(|(name, of)| format!("{name}: {of}")).join(", ");
        let text =
            format!("{outside}func.func @{name}({arguments}){results} {{\n{body}}}\n{resources}");
        text.trim().to_owned() + "\n"
    }

    /// The parser says which values are missing, and then, one at a time, what type each must have.
    fn find_arguments(&mut self) -> Option<Module> {
        let value = regex(r"^%[\w$.-]+(?:#\d+)?");
        for _ in 0..MAX_PARSES {
            let text = self.text();
            let (module, errors) = listen(|| Module::parse(&text, "", None));
            if module.is_some() {
                return module;
            }
            for error in errors.iter().filter(|it| it.is_error()) {
                let at = Some(error.location).filter(|it| it.is_file_line_col_range())?;
                let line = text.lines().nth(at.file_line_col_range_start_line().checked_sub(1)?)?;
                let rest = line.get(at.file_line_col_range_start_column().checked_sub(1)?..)?;
                let name = value.find(rest)?.as_str();
                match prose::read(&error.message)? {
                    Said::UndefinedValue => self.add_argument(name),
                    Said::UsedAs(of) => {
                        let mut unknown = self.arguments.iter_mut().filter(|it| it.1 == UNKNOWN);
                        unknown.find(|it| it.0 == name)?.1 = of.into();
                    }
                    _ => return None,
                }
            }
        }
        None
    }

    /// One result of several, `%3#1`, needs a name of its own.
    fn add_argument(&mut self, written: &str) {
        let name = match written.split_once('#') {
            Some((group, number)) => format!("%v{}_{number}", &group[1..]),
            None => written.into(),
        };
        if name != written {
            let uses = regex(&format!(r"{}(?-u:\b)", regex::escape(written)));
            self.body = uses.replace_all(&self.body, regex::NoExpand(&name)).into_owned();
        }
        self.arguments.push((name, UNKNOWN.into()));
    }

    /// It gives what nothing else takes, or else the buffers that it has filled.
    fn find_results(&mut self, function: Op) -> Option<()> {
        let ops = function.blocks().pop()?.ops();
        let types = |values: &[Value]| values.iter().map(|it| it.r#type()).join(", ");
        let returned = match self.ends_itself {
            true => ops.last()?.operands(),
            false => {
                let names =
                    self.names.iter().rev().take(ops.len()).rev().flat_map(|it| each_name(it));
                let mut all = names.zip(ops.iter().flat_map(|op| op.results())).collect_vec();
                let is_filled = |it: Value| {
                    it.r#type().is_mem_ref()
                        && it.producer().is_some_and(|op| op.name() == "memref.alloc")
                        && it.users().iter().all(|op| op.name() != "memref.dealloc")
                };
                let has_unused = all.iter().any(|it| it.1.users().is_empty());
                all.retain(|it| if has_unused { it.1.users().is_empty() } else { is_filled(it.1) });
                let (names, values): (Vec<_>, Vec<_>) = all.into_iter().unzip();
                self.body += &match names.is_empty() {
                    true => "  return\n".into(),
                    false => format!("  return {} : {}\n", names.join(", "), types(&values)),
                };
                values
            }
        };
        self.results = match returned.len() {
            0 => String::new(),
            1 => format!(" -> {}", types(&returned)),
            _ => format!(" -> ({})", types(&returned)),
        };
        Some(())
    }
}

/// `%a, %b:2` is `%a`, `%b#0` and `%b#1`.
fn each_name(results: &str) -> Vec<String> {
    let groups = results.split(',').map(str::trim).filter(|it| !it.is_empty());
    let names = groups.flat_map(|group| match group.split_once(':') {
        Some((name, count)) => (0..count.trim().parse().unwrap_or(0_u16))
            .map(|at| format!("{}#{at}", name.trim()))
            .collect(),
        None => vec![group.to_owned()],
    });
    names.collect()
}
