//! The functions of op_definitions/math. A file is parsed when one of its functions is first
//! needed.

use crate::{
    bridge,
    ir::{Effect, Module, Op, TypeExt, context},
    kernels::DEFINITIONS,
    words::regex,
};
use include_dir::File;
use std::{
    collections::{HashMap, HashSet},
    path::Path,
    sync::LazyLock,
};

/// The file that defines each function. A declaration has no `%` in its arguments.
static INDEX: LazyLock<Index> = LazyLock::new(|| index("math"));
/// The functions of libm that a GPU lacks.
static DEVICE_INDEX: LazyLock<Index> = LazyLock::new(|| index("math/device"));

/// Those that the library defines, and those of libm that it calls.
static MENTIONED: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let function = regex(r"func\.func private @(\w+)");
    let texts = files("math").filter_map(File::contents_utf8);
    let found = texts.flat_map(|text| function.captures_iter(text));
    found.filter_map(|found| Some(found.get(1)?.as_str())).collect()
});

type Index = HashMap<&'static str, &'static File<'static>>;

fn files(folder: &str) -> impl Iterator<Item = &'static File<'static>> {
    DEFINITIONS.get_dir(folder).into_iter().flat_map(|folder| folder.files())
}

fn index(folder: &str) -> Index {
    let definition = regex(r"func\.func private @(\w+)\(\s*%");
    let defined = files(folder).flat_map(|file| {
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
            let (text, path) =
                (file.contents_utf8().unwrap_or_default(), file.path().to_string_lossy());
            bridge::parse(text, &path, None).unwrap_or_else(|| panic!("{path} does not parse"))
        });
        let mut functions = Op::of_module(module).body().ops().into_iter();
        functions.find(|function| function.symbol().is_some_and(|symbol| symbol == name))
    }
}
