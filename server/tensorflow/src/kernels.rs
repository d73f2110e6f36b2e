//! The built-in templates, and what `kernels.toml` says of them. Nothing here touches MLIR.

use include_dir::{Dir, include_dir};
use lowerdeck_api::{Diagnostic, ElemType, Kernel, TypeClass, TypePair};
use lowerdeck_text::words;
use regex::Regex;
use serde::Deserialize;
use std::{collections::BTreeMap, sync::LazyLock};

pub(crate) static DEFINITIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../op_definitions");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    defaults: Tiling,
    kernels: BTreeMap<String, Row>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tiling {
    pub tile_size: Vec<u64>,
    pub unroll_factors: Vec<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    types: Vec<String>,
    #[serde(default)]
    output: Output,
    tile_size: Option<Vec<u64>>,
    unroll_factors: Option<Vec<u64>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Output {
    #[default]
    Same,
    Bool,
    Real,
    Complex,
    Any,
}

fn file(name: &str) -> &'static str {
    let text = DEFINITIONS.get_file(name).and_then(|file| file.contents_utf8());
    text.unwrap_or_else(|| panic!("op_definitions/{name} is missing"))
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(file("kernels.toml")).expect("kernels.toml is valid"));

static KERNELS: LazyLock<Vec<Kernel>> =
    LazyLock::new(|| TABLE.kernels.iter().map(|(name, row)| row.kernel(name)).collect());

impl Row {
    fn kernel(&self, name: &str) -> Kernel {
        let source = file(&format!("{name}.mlir.tmpl"));
        let takes = |elem: &ElemType| {
            let class = format!("{:?}", elem.class()).to_lowercase();
            self.types.iter().any(|entry| *entry == class || entry == elem.name())
        };
        let types = ElemType::all().filter(takes).flat_map(|elem_type| {
            let outputs = ElemType::all().filter(move |&to| self.output.allows(elem_type, to));
            outputs.map(move |output_type| TypePair { elem_type, output_type })
        });
        let or_default = |own: &Option<_>, default| Vec::clone(own.as_ref().unwrap_or(default));
        Kernel {
            name: name.to_owned(),
            op: ops_in(source).next().expect("a template holds its op").to_owned(),
            source: source.to_owned(),
            types: types.collect(),
            tile_size: or_default(&self.tile_size, &TABLE.defaults.tile_size),
            unroll_factors: or_default(&self.unroll_factors, &TABLE.defaults.unroll_factors),
        }
    }
}

impl Output {
    fn allows(self, from: ElemType, to: ElemType) -> bool {
        match self {
            Self::Same => to == from,
            Self::Bool => to == ElemType::I1,
            Self::Real => to == from.real(),
            Self::Complex => to.class() == TypeClass::Complex && to.real() == from,
            Self::Any => to != from,
        }
    }
}

/// The tf ops in a text, outside its comments.
fn ops_in(text: &str) -> impl Iterator<Item = &str> {
    static OP: LazyLock<Regex> = LazyLock::new(|| words::regex(r#"//.*|"(tf\.\w+)""#));
    OP.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()))
}

pub fn all() -> &'static [Kernel] {
    &KERNELS
}

/// Takes `add_v2`, `AddV2`, `tf.AddV2` or `add_v2.mlir.tmpl`.
pub fn find(name: &str) -> Result<&'static Kernel, Diagnostic> {
    let bare = name.trim().trim_start_matches("tf.").trim_end_matches(".mlir.tmpl");
    let bare = bare.replace('_', "");
    all().iter().find(|kernel| kernel.name.replace('_', "").eq_ignore_ascii_case(&bare)).ok_or_else(
        || {
            let names = all().iter().map(|kernel| &*kernel.name);
            let near = words::did_you_mean(name, names);
            Diagnostic::bad_setting("kernel", format!("There is no kernel `{name}`.{near}"))
        },
    )
}

pub fn of_op(op: &str) -> Option<&'static Kernel> {
    all().iter().find(|kernel| kernel.op == op)
}

/// The element types that a kernel takes.
pub fn elem_types(kernel: &Kernel) -> Vec<ElemType> {
    itertools::Itertools::dedup(kernel.types.iter().map(|pair| pair.elem_type)).collect()
}

/// The element types that all of a template's ops take.
pub fn common_elem_types(template: &str) -> Vec<ElemType> {
    let kernels: Vec<_> = ops_in(template).filter_map(of_op).map(elem_types).collect();
    ElemType::all().filter(|elem| kernels.iter().all(|types| types.contains(elem))).collect()
}

/// f32 if the kernel takes it, else its first type.
pub fn default_elem_type(kernel: &Kernel) -> ElemType {
    let types = elem_types(kernel);
    if types.contains(&ElemType::F32) { ElemType::F32 } else { types[0] }
}

/// The type that a template's last op makes of `elem`, where that op leaves no choice. One with no tf
/// op goes by the kernel that its function is named for.
pub fn default_output_type(template: &str, elem: ElemType) -> ElemType {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| words::regex(r"@([A-Za-z0-9]+)_platform"));
    let named = || of_op(&format!("tf.{}", &NAMED.captures(template)?[1]));
    let last = ops_in(template).last().map_or_else(named, of_op);
    match last.map_or(Output::Same, |kernel| TABLE.kernels[&kernel.name].output) {
        Output::Any => elem,
        output => ElemType::all().find(|&to| output.allows(elem, to)).unwrap_or(elem),
    }
}

/// The tiling for a loop of these ops: that of the one with the smallest tile, which is the
/// dearest.
pub fn default_tiling<'a>(ops: impl Iterator<Item = &'a str>) -> Tiling {
    let dearest = ops.filter_map(of_op).min_by_key(|kernel| &kernel.tile_size);
    dearest.map_or_else(
        || TABLE.defaults.clone(),
        |kernel| Tiling {
            tile_size: kernel.tile_size.clone(),
            unroll_factors: kernel.unroll_factors.clone(),
        },
    )
}
