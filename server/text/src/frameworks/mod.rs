//! What frameworks export, as far as it can be told and mended without their dialects.

mod mhlo;

pub use mhlo::as_stablehlo;

use crate::words::regex;
use itertools::Itertools;
use regex::Regex;
use std::{collections::BTreeSet, sync::LazyLock};

/// The dialects that only a tool can read.
const DIALECTS: [&str; 6] = ["stablehlo", "chlo", "mhlo", "vhlo", "torch", "tm_tensor"];

/// Those of them that a text has ops or types of, outside its comments.
pub fn dialects_in(text: &str) -> BTreeSet<&'static str> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"//.*|%[\w.$-]+(?::\d+)?\s*=\s*"?(\w+)\.\w|!(torch|vhlo)\.\w|(\w+hlo)\.(?:custom_call|func_v)"#,
        )
    });
    // Weights make a text long, and name nothing.
    let lines = text.lines().map(|line| &line[..line.floor_char_boundary(1 << 12)]);
    let lines = lines.filter(|line| {
        line.contains("hlo.") || line.contains("torch.") || line.contains("tm_tensor.")
    });
    let names = lines
        .flat_map(|line| NAME.captures_iter(line))
        .filter_map(|it| it.iter().skip(1).flatten().next());
    names.filter_map(|name| DIALECTS.into_iter().find(|&it| it == name.as_str())).collect()
}

/// Bytecode names its dialects among its strings, each of which ends in a zero.
pub fn is_in_bytecode(bytes: &[u8]) -> bool {
    static NAME: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        regex::bytes::Regex::new(r"(?:stablehlo|chlo|vhlo|torch)\x00").expect("it is valid")
    });
    NAME.is_match(bytes)
}

pub fn is_bytecode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"ML\xefR")
}

/// For each function of a module that a tool has printed, the places of its unsigned tensors among
/// its parameters and then its results. Lowering torch drops that from the types.
pub fn unsigned_in_torch(printed: &str) -> Vec<(String, Vec<usize>)> {
    static HEAD: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?m)^ *func\.func (?:public )?@([\w.$]+)(\(.*)"));
    static TYPE: LazyLock<Regex> = LazyLock::new(|| regex(r"!torch\.\w+(?:<[^>]*>)?"));
    let places =
        |head: &str| TYPE.find_iter(head).positions(|it| it.as_str().contains(",ui")).collect_vec();
    let all = HEAD.captures_iter(printed).map(|found| (found[1].to_owned(), places(&found[2])));
    all.filter(|it| !it.1.is_empty()).collect()
}

/// The `torch.aten` ops in a module that a tool has printed, each once.
pub fn aten_ops(printed: &str) -> Vec<&str> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"\btorch\.aten\.[\w.]+"));
    NAME.find_iter(printed).map(|it| it.as_str()).unique().collect()
}
