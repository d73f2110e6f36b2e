//! The heads of a dump's functions, which can be read without the dialects of their bodies.

use super::without_locations;
use crate::words::regex;
use itertools::Itertools;
use regex::Regex;
use std::sync::LazyLock;

/// Each `func.func` with a body: its name, and a module that declares it and nothing else.
pub fn declarations(dump: &str) -> Vec<(String, String)> {
    static HEAD: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?m)^ *(?:func\.func (?:\w+ )?@(?<name>[\w.$-]+)(?<type>\(.*) \{$",
            r#"|"func\.func".*function_type = (?<generic_type>.*?), (?:no_inline|res_attrs|sym_name)"#,
            r#"(?:.*sym_name)? = "(?<generic_name>[\w.$-]+)")"#,
        ))
    });
    let is_map = |line: &&str| line.starts_with('#') && line.contains(" = affine_map<");
    let maps = dump.lines().filter(is_map).join("\n");
    let declare = |head: regex::Captures<'_>| {
        let name = head.name("name").or(head.name("generic_name"))?.as_str();
        let of = without_locations(head.name("type").or(head.name("generic_type"))?.as_str());
        Some((name.into(), format!("{maps}\nfunc.func private @{name}{of}")))
    };
    HEAD.captures_iter(dump).filter_map(declare).collect()
}
