//! Runs a transform script, and leads what goes wrong back to the op of the script that did it.

use super::{
    parts::{self, Part, number, remark},
    places::{FILE, blamed, first_fault, is_here, location, offset_of},
    ran::Ran,
};
use itertools::Itertools;
use lowerdeck_api::Severity;
use lowerdeck_mlir::{Builder, Module, Op, Raised, attr, drivers, listen};
use lowerdeck_passes::script_sizes::Sizes;
use lowerdeck_text::{source::Source, upgrade::removed_at, words};

const MAIN: &str = "__transform_main";
const NAMED: &str = "transform.named_sequence";
const UNNAMED: [&str; 2] = ["transform.sequence", "transform.with_pdl_patterns"];
const SKELETON: &str = "A script is `transform.named_sequence @__transform_main(%root: \
                        !transform.any_op) { ... transform.yield }`.";

/// The remarks that we add to a script begin with these.
const REACHED: &str = "lowerdeck: reached ";
const MATCHED: &str = "lowerdeck: matched ";

/// `sizes` are as `set-script-sizes` takes them.
pub fn apply(source: &Source, module: Op, sizes: &str, most_parts: usize) -> Ran {
    let (script, mut remarks) = parse(source);
    let Some(script) = script else { return remarks.into() };
    let mut own = Sizes::of(script.root(), |op| written_name(source, op));
    let set = own.set(sizes).map_err(|message| Raised::error(message, location(1, 1)));
    let mut parts = Vec::new();
    match set.and_then(|()| entry(script.root())) {
        Err(error) => remarks.push(error),
        Ok(entry) => {
            let (more, seen) = run(script.root(), entry, module, most_parts);
            remarks.extend(more);
            parts = seen;
        }
    }
    Ran { parts, sizes: own.list(), ..remarks.into() }
}

/// `run` is upstream's `transform-interpreter` with these options, on a script in the module.
pub fn follow_interpreter(
    module: Op,
    options: &str,
    most_parts: usize,
    run: impl FnOnce() -> bool,
) -> Ran {
    let named = options.split_whitespace().find_map(|it| it.strip_prefix("entry-point="));
    let is_entry = |op: &Op| op.symbol().as_deref() == Some(named.unwrap_or(MAIN));
    let body = module.find_all(NAMED).into_iter().find(is_entry).and_then(|it| it.region_block(0));
    let sizes = Sizes::of(module, |_| None).list();
    let (succeeded, parts) =
        parts::watch(&body.map(|it| it.contents().0).unwrap_or_default(), module, most_parts, run);
    Ran { succeeded, remarks: Vec::new(), parts, sizes }
}

/// What the text calls an op's first result.
fn written_name(source: &Source, op: Op) -> Option<String> {
    let before = &source.text[..offset_of(source, op.location())?];
    let results = before.trim_end().strip_suffix('=')?.trim_end().rsplit('\n').next()?;
    Some(results.split('%').nth(1)?.split([',', ':', ' ']).next()?.into())
}

fn parse(source: &Source) -> (Option<Module>, Vec<Raised>) {
    let (script, mut raised) = listen(|| {
        let script = Module::parse(&source.text, FILE, None)?;
        let root = script.root();
        for holder in root.find_all(NAMED).into_iter().filter_map(Op::parent) {
            holder.set_attribute("transform.with_named_sequence", attr("unit"));
        }
        root.verify().then_some(script)
    });
    // A script may give its ops locations of its own.
    raised
        .iter_mut()
        .filter(|it| !is_here(it.location))
        .for_each(|it| it.location = location(1, 1));
    if let Some(error) = raised.iter_mut().find(|it| it.is_error()) {
        let text = &source.text;
        let removed = offset_of(source, error.location);
        if let Some(message) = removed.and_then(|at| removed_at(text, at)) {
            error.message = message;
        } else if text.contains("Pattern") && !text.contains("transform.") {
            error.message += ". This looks like PDLL: choose that language.";
        } else if !text.contains("sequence") {
            error.message += &format!(". {SKELETON}");
        }
    }
    (script, raised)
}

/// `@__transform_main`, or else the one sequence that no other calls.
fn entry(script: Op) -> Result<Op, Raised> {
    let ops = script.walk();
    let is_outermost = |op: &Op| op.ancestors().all(|outer| outer.name() == "builtin.module");
    let is_sequence = |op: &Op| op.name() == NAMED || UNNAMED.contains(&op.name());
    let sequences = ops.iter().copied().filter(is_sequence).filter(is_outermost);
    let sequences = sequences.filter(|op| op.region_block(0).is_some()).collect_vec();
    if let Some(&main) = sequences.iter().find(|op| op.symbol().as_deref() == Some(MAIN)) {
        return Ok(main);
    }
    let attributes = ops.iter().flat_map(|op| op.attributes()).map(|(_, it)| it.to_string());
    let attributes = attributes.filter(|text| text.contains('@')).join(" ");
    let called = attributes.split(|c: char| c.is_whitespace() || "[],".contains(c)).collect_vec();
    let is_called = |op: &Op| op.symbol().is_some_and(|it| called.contains(&&*format!("@{it}")));
    match &sequences.into_iter().filter(|op| !is_called(op)).collect_vec()[..] {
        [] => {
            Err(Raised::error(format!("There is no sequence to run. {SKELETON}"), location(1, 1)))
        }
        [only] => Ok(*only),
        several => {
            let name = |op: &Op| op.symbol().map_or(op.name().into(), |name| format!("@{name}"));
            let names = words::list(several.iter().map(|op| format!("`{}`", name(op))), "or");
            let message = format!("The script could begin at {names}. Name one `@{MAIN}`.");
            Err(Raised::error(message, several[1].location()))
        }
    }
}

fn run(script: Op, entry: Op, module: Op, most_parts: usize) -> (Vec<Raised>, Vec<Part>) {
    let steps = if entry.name() == UNNAMED[1] { Vec::new() } else { entry.body().contents().0 };
    steps.iter().enumerate().for_each(|(index, &step)| mark(step, index));
    let interpret = || drivers::interpret(script, entry, module);
    let ((ran, parts), raised) = listen(|| parts::watch(&steps, module, most_parts, interpret));
    let place = |op: Op| Some(op.location()).filter(|&at| is_here(at)).unwrap_or(location(1, 1));
    let (mut remarks, mut running) = (Vec::new(), entry);
    for raised in raised {
        let number = |mark| raised.message.strip_prefix(mark)?.split(' ').next()?.parse().ok();
        if let Some(index) = number(REACHED) {
            running = steps.get::<usize>(index).copied().unwrap_or(entry);
        } else if let Some(count) = number(MATCHED) {
            let message = "This matches no op, so what is applied to its result does nothing.";
            let warning = Raised::new(Severity::Warning, message, place(running));
            remarks.extend((count == 0).then_some(warning));
        } else if raised.is_error() && !is_here(raised.location) {
            remarks.extend(blamed(&format!("`{}` failed", running.name()), place(running), raised));
        } else {
            remarks.push(raised);
        }
    }
    if ran {
        let fault = first_fault(module).into_iter();
        remarks.extend(fault.flat_map(|it| blamed("The script made invalid IR", place(entry), it)));
    } else if !remarks.iter().any(Raised::is_error) {
        let message = format!("`{}` failed, and gave no reason.", running.name());
        remarks.push(Raised::error(message, place(running)));
    }
    (remarks, parts)
}

/// Many transforms raise their errors at the payload's op, and an empty match is no error at all.
/// So a remark before each op says where the script is, and one after a match says what it found.
fn mark(step: Op, index: usize) {
    let b = Builder::before(step);
    let index = number(b, index).result();
    remark(b, REACHED, index);
    if let Some(next) = step.next().filter(|_| step.name() == "transform.structured.match") {
        let b = Builder::before(next);
        remark(b, MATCHED, b.convert("transform.num_associations", step.result(), index.r#type()));
    }
}
