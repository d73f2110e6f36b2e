//! Adds the cause and the way out to what MLIR's parser and verifier say.

use lowerdeck_api::{Diagnostic, Fix, Kind, Request};
use lowerdeck_mlir::{Module, context, silently};
use lowerdeck_tensorflow::kernels;
use lowerdeck_text::{
    prose::{self, Said},
    source::{Source, count_parts},
    words,
};

/// `offset` is where in the source's text the parser stopped.
pub fn parse_error(
    error: Diagnostic,
    offset: Option<usize>,
    source: &Source,
    request: &Request,
) -> Diagnostic {
    if !error.is_error() {
        return error;
    }
    let (before, after) = source.text.split_at(offset.unwrap_or(0));
    let place = Place { error: &error, before, after, source, request };
    let causes = [doubled_star, missing_dialect, unfilled_template, odd_character, unknown_op];
    let explained = causes.iter().find_map(|cause| cause(&place));
    explained.unwrap_or(error)
}

fn is_sound(text: &str) -> bool {
    silently(|| Module::parse(text, "", None).is_some_and(|it| it.root().verify())) == Some(true)
}

struct Place<'a> {
    error: &'a Diagnostic,
    before: &'a str,
    after: &'a str,
    source: &'a Source,
    request: &'a Request,
}

impl Place<'_> {
    fn saying(&self, message: String) -> Diagnostic {
        Diagnostic { message, ..self.error.clone() }
    }

    fn adding(&self, advice: &str) -> Diagnostic {
        self.saying(format!("{}. {advice}", self.error.message))
    }

    /// The name of the op, type or attribute at the error, or of the generic op just before it.
    fn name(&self) -> &str {
        let is_name = |c: char| c.is_ascii_alphanumeric() || "._$".contains(c);
        let quote = self.after.len() - self.after.trim_start_matches(['"', '!', '#']).len();
        let start = self.before.trim_end_matches('"').trim_end_matches(is_name).len() + quote;
        let rest = self.source.text.get(start..).unwrap_or_default();
        &rest[..rest.len() - rest.trim_start_matches(is_name).len()]
    }
}

fn doubled_star(place: &Place<'_>) -> Option<Diagnostic> {
    (place.before.ends_with("*x") && place.after.starts_with('*')).then(|| {
        let message = "`tensor<*x*x...>` is not a type. One `*` stands for any rank: \
                       write `tensor<*x...>`.";
        place.saying(message.into())
    })
}

fn missing_dialect(place: &Place<'_>) -> Option<Diagnostic> {
    let (named, is_custom) = match prose::read(&place.error.message)? {
        Said::UnregisteredDialect(named) => (named, false),
        Said::UnreadableDialect(named) => (Some(named), true),
        _ => return None,
    };
    let dialect = named.or(place.name().split('.').next())?;
    let unknown = |message| {
        let error = Diagnostic { kind: Kind::UnknownDialect, ..place.saying(message) };
        error.with_facts(|it| it.dialect = Some(dialect.into()))
    };
    let lacks = format!("Lowerdeck does not have the `{dialect}` dialect.");

    if is_custom {
        return Some(unknown(format!(
            "{lacks} Only its own tools can read the custom form of `{}`. Choose one as the \
             `toolchain`, or print the IR with `--mlir-print-op-generic` and set \
             `allow_unregistered` to view it here.",
            place.name()
        )));
    }
    context().set_allow_unregistered_dialects(true);
    let helps = is_sound(&place.source.text);
    context().set_allow_unregistered_dialects(place.request.allow_unregistered);
    if !helps {
        return Some(unknown(format!(
            "{lacks} `allow_unregistered` would not be enough to read this text. Choose the \
             dialect's own tool as the `toolchain`."
        )));
    }
    let label = "Allow unregistered dialects".into();
    let fix = Fix { label, allow_unregistered: Some(true), ..Fix::default() };
    let advice = "Set `allow_unregistered` to view and clean up this IR.";
    Some(unknown(format!("{lacks} {advice}")).with_fix(fix))
}

fn unknown_op(place: &Place<'_>) -> Option<Diagnostic> {
    let name = (prose::read(&place.error.message)? == Said::UnknownOp).then(|| place.name())?;
    let error = match name.starts_with("tf.") {
        true => {
            let near = words::did_you_mean(name, kernels::all().iter().map(|kernel| &*kernel.op));
            place.saying(format!("Lowerdeck's `tf` dialect has no op `{name}`.{near}"))
        }
        false if lowerdeck_text::matches("mhlo.* chlo.*", name) => place.saying(format!(
            "A template may have only elementwise ops of `mhlo` and `chlo`, and `{name}` is not among them."
        )),
        false => place.error.clone(),
    };
    Some(Diagnostic { kind: Kind::UnknownOp, ..error.of_op(name) })
}

fn unfilled_template(place: &Place<'_>) -> Option<Diagnostic> {
    let next = place.after.trim_start();
    let placeholder = next.starts_with("elem_type") || next.starts_with("output_type");
    if placeholder && place.request.elem_type.is_none() {
        return Some(place.adding("This is a template: set `elem_type`, for example to `f32`."));
    }
    let parts = count_parts(&place.source.text, None);
    (parts > 1 && prose::read(&place.error.message)? == Said::Redefinition).then(|| {
        let advice = format!("`// -----` cuts this text into {parts} parts: set `part` to one.");
        let fix = Fix { label: "Compile part 1".into(), part: Some(1), ..Fix::default() };
        let first = Source::of_part(&place.source.text, 1, None, None);
        let helps = first.is_ok_and(|it| is_sound(&it.text));
        Diagnostic { fix: helps.then(|| fix.into()), ..place.adding(&advice) }
    })
}

fn odd_character(place: &Place<'_>) -> Option<Diagnostic> {
    let found = place.after.chars().next().filter(|c| !c.is_ascii())?;
    let code = u32::from(found);
    Some(
        place.adding(&format!("`{found}` (U+{code:04X}) can stand only in a string or a comment.")),
    )
}
