//! What one line of printed IR says. The printer puts each op on a line of its own.

use std::collections::BTreeMap;

/// Ops that print without their dialect: inside their own, or in the time of `std`.
const UNPREFIXED: [(&str, &str); 3] = [
    ("builtin", "module unrealized_conversion_cast"),
    ("func", "func return call call_indirect"),
    ("std", "br cond_br store dealloc assert tensor_store dma_start dma_wait prefetch"),
];

pub struct OpLine<'a> {
    pub name: &'a str,
    pub dialect: &'a str,
    rest: &'a str,
}

impl<'a> OpLine<'a> {
    pub fn read(line: &'a str) -> Option<Self> {
        let line = line.trim_start();
        let has_results = line.starts_with('%');
        let line = if has_results { line[line.find('=')? + 1..].trim_start() } else { line };
        let line = line.strip_prefix('"').unwrap_or(line);
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._$".contains(byte);
        let (name, rest) = line.split_at(line.bytes().take_while(is_name).count());
        let begins_well = name.starts_with(|c: char| c.is_ascii_alphabetic());
        if !begins_well || name.ends_with('.') || rest.starts_with([':', '/', ',', '-']) {
            return None;
        }
        let dialect = name.split_once('.').map(|(dialect, _)| dialect).or_else(|| {
            let row = UNPREFIXED.iter().find(|(_, ops)| ops.split(' ').any(|op| op == name));
            row.map(|&(dialect, _)| dialect).or(has_results.then_some("std"))
        })?;
        Some(Self { name: name.strip_prefix("builtin.").unwrap_or(name), dialect, rest })
    }

    /// The symbol that the op defines, if it is one that defines any.
    pub fn symbol(&self) -> Option<&'a str> {
        if self.rest.starts_with('"') {
            return generic_symbol(self.rest);
        }
        let (keywords, symbol) = self.rest.split_once('@')?;
        let end = match symbol.strip_prefix('"') {
            Some(quoted) => quoted.find('"')?,
            None => symbol.find([' ', '(', '<']).unwrap_or(symbol.len()),
        };
        let is_first = !keywords.contains(['%', '(', '{', '<', '=']);
        is_first.then(|| &symbol.trim_start_matches('"')[..end])
    }
}

/// In generic form, it is on the op's first line or, before there were properties, on its last.
pub fn generic_symbol(line: &str) -> Option<&str> {
    line.split_once("sym_name = \"")?.1.split('"').next()
}

pub fn opens_region(line: &str) -> bool {
    let line = line.trim_end();
    line.ends_with('{') || (line.ends_with(|c| c != '"') && line.contains("{ // "))
}

pub fn closes_region(line: &str) -> bool {
    line.trim_start().starts_with('}')
}

/// The name and the value, if the line defines an alias.
pub fn alias(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.starts_with(['#', '!']).then(|| line.split_once(" = "))??;
    (!name.contains(' ')).then_some((name, value))
}

pub fn count_dialects(text: &str) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for op in text.lines().take_while(|&line| line != "{-#").filter_map(OpLine::read) {
        *counts.entry(op.dialect).or_default() += 1;
    }
    counts.into_iter().map(|(dialect, count)| (dialect.to_owned(), count)).collect()
}
