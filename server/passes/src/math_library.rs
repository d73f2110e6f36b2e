//! The functions of op_definitions/math. A file is parsed when one of its functions is first
//! needed.

use include_dir::{Dir, File, include_dir};
use lowerdeck_api::ElemType;
use lowerdeck_mlir::{Effect, Module, Op, TypeExt, TypeLike, Value, context, ty};
use lowerdeck_text::words::regex;
use std::{
    collections::{HashMap, HashSet},
    path::Path,
    sync::LazyLock,
};

static MATH: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../op_definitions/math");

/// The file that defines each function. A declaration has no `%` in its arguments.
static INDEX: LazyLock<Index> = LazyLock::new(|| index(&MATH));
/// The functions of libm that a GPU lacks.
static DEVICE_INDEX: LazyLock<Index> =
    LazyLock::new(|| index(MATH.get_dir("device").expect("the folder is there")));

/// Those that the library defines, and those of libm that it calls.
static MENTIONED: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let function = regex(r"func\.func private @(\w+)");
    let texts = MATH.files().filter_map(File::contents_utf8);
    let found = texts.flat_map(|text| function.captures_iter(text));
    found.filter_map(|found| Some(found.get(1)?.as_str())).collect()
});

type Index = HashMap<&'static str, &'static File<'static>>;

fn index(folder: &'static Dir<'_>) -> Index {
    let definition = regex(r"func\.func private @(\w+)\(\s*%");
    let defined = folder.files().flat_map(|file| {
        let found = definition.captures_iter(file.contents_utf8().unwrap_or_default());
        found.filter_map(move |found| Some((found.get(1)?.as_str(), file)))
    });
    defined.collect()
}

/// The `math` op that a function stands for: `math.exp` for `exp`.
pub fn op_name(function: &str) -> String {
    format!("math.{}", if function == "pow" { "powf" } else { function })
}

/// The reverse of [`op_name`].
pub fn function_name(op: &str) -> Option<&str> {
    op.strip_prefix("math.").map(|name| if name == "powf" { "pow" } else { name })
}

pub fn defines(name: &str) -> bool {
    INDEX.contains_key(name)
}

fn is_on_numbers(function: Op) -> bool {
    let signature = function.signature();
    signature.is_some_and(|(ins, outs)| ins.into_iter().chain(outs).all(TypeExt::is_number))
}

/// Whether an op is a function of the module that stands in for one of the library's.
pub fn is_pasted(op: Op) -> bool {
    op.name() == "func.func" && op.symbol().is_some_and(|name| defines(&name)) && is_on_numbers(op)
}

/// Whether an op calls a function of the library or of libm. MLIR sees only a declaration, but
/// these take any number and do nothing but give another.
pub fn is_pure_call(op: Op) -> bool {
    let is_math = |name: String| {
        let mut stems = [&*name].into_iter().chain(name.strip_suffix('f'));
        MENTIONED.contains(&*name)
            || stems.any(|stem| context().is_registered_operation(&op_name(stem)))
    };
    let declared = op.callee().filter(|function| function.blocks().is_empty());
    declared.is_some_and(|it| is_on_numbers(it) && it.symbol().is_some_and(is_math))
}

/// [`Op::effects`], given what is known of those calls.
pub fn effects(op: Op) -> Option<Vec<Effect>> {
    op.effects_but(is_pure_call)
}

#[derive(Default)]
pub struct Library {
    parsed: HashMap<&'static Path, Module>,
}

impl Library {
    /// The definition, which lives as long as the library.
    pub fn get(&mut self, name: &str, on_device: bool) -> Option<Op> {
        let file = INDEX.get(name).or_else(|| on_device.then(|| DEVICE_INDEX.get(name))?)?;
        let module = self.parsed.entry(file.path()).or_insert_with(|| {
            let text = file.contents_utf8().unwrap_or_default();
            let path = format!("math/{}", file.path().display());
            Module::parse(text, &path, None).unwrap_or_else(|| panic!("{path} does not parse"))
        });
        let mut functions = module.root().body().ops().into_iter();
        functions.find(|function| function.symbol().is_some_and(|symbol| symbol == name))
    }
}

/// Whether `kernel-inline-math` would replace an op.
pub fn is_library_math(op: Op) -> bool {
    callee(op).is_some_and(|name| defines(&name)) && op.callee().is_none_or(is_pasted)
}

/// The function that an op calls or stands for: `exp_f32` for a `math.exp` of an f32.
pub fn callee(op: Op) -> Option<String> {
    let float = |value: Value| Some(value.r#type()).filter(|of| of.is_float())?.elem_type();
    let (from, to) = (|| float(op.operand(0)), || float(op.result()));
    match op.name() {
        "func.call" => op.text_attribute("callee"),
        "arith.extf" => Some(format!("extf_{}_{}", from()?, to()?)),
        "arith.truncf" if op.attribute("roundingmode").is_some() => None,
        "arith.truncf" if to()? == ElemType::Bf16 && is_bf16_arithmetic(op.operand(0)) => {
            Some("round_to_bf16".into())
        }
        "arith.truncf" => Some(format!("truncf_{}_{}", from()?, to()?)),
        name => Some(format!("{}_{}", function_name(name)?, to()?)),
    }
}

/// Whether an f32 is the sum, difference, product or quotient of two widened bf16s. If that is a
/// NaN, it is an operand's or the CPU's own, and its low half is zero either way.
fn is_bf16_arithmetic(value: Value) -> bool {
    let is_widened = |operand: &Value| {
        let widening = operand.producer().filter(|op| op.name() == "arith.extf");
        widening.is_some_and(|op| op.operand(0).r#type() == ty("bf16"))
    };
    let is_basic =
        |op: &Op| matches!(op.name(), "arith.addf" | "arith.subf" | "arith.mulf" | "arith.divf");
    value.r#type() == ty("f32")
        && value.producer().filter(is_basic).is_some_and(|op| op.operands().iter().all(is_widened))
}
