//! Objects as a static library, in GNU `ar`'s format.

use anyhow::Context;
use object::{Object, ObjectSymbol};

const MAGIC: &[u8] = b"!<arch>\n";

/// Each member is a file's name and an ELF object. As from `ar crsD`, it has no dates or owners.
pub fn archive(members: &[(String, &[u8])]) -> anyhow::Result<Vec<u8>> {
    // A linker finds a symbol's member by an index, and a long name stands in a table of its own.
    let (mut owners, mut symbols) = (Vec::new(), Vec::new());
    let (mut names, mut objects) = (String::new(), Vec::new());
    for (name, bytes) in members {
        let file = object::File::parse(*bytes).with_context(|| format!("{name} is no object"))?;
        for symbol in file.symbols().filter(|it| it.is_global() && !it.is_undefined()) {
            owners.push(objects.len());
            symbols.extend(symbol.name_bytes()?.iter().chain(b"\0"));
        }
        objects.extend(member(&format!("/{}", names.len()), bytes));
        names.extend([name, "/\n"]);
    }
    let names = member("//", names.as_bytes());
    let index = |start: usize| {
        let mut index = Vec::new();
        for number in [owners.len()].into_iter().chain(owners.iter().map(|at| start + at)) {
            index.extend(u32::try_from(number).context("it would be over 4 GiB")?.to_be_bytes());
        }
        anyhow::Ok(member("/", &[&index[..], &symbols].concat()))
    };
    let start = MAGIC.len() + index(0)?.len() + names.len();
    Ok([MAGIC, &index(start)?, &names, &objects].concat())
}

/// With its header, and padded to an even length.
fn member(name: &str, bytes: &[u8]) -> Vec<u8> {
    let header = format!("{name:16}{:12}{:6}{:6}{:8}{:<10}`\n", "0", "0", "0", "644", bytes.len());
    [header.as_bytes(), bytes, &b"\n"[..bytes.len() % 2]].concat()
}
