//! Tells a `%value` that was only renumbered from one that was replaced.
//!
//! One new op shifts the number of every value after it, so a plain diff of MLIR is all noise.
//! Lines are matched with the names masked. A matched line is then unchanged only if each value
//! that it uses is the counterpart of the one that it used before.

use crate::words::words;
use std::collections::HashMap;

/// The line without its indentation and its values' names.
pub fn masked(line: &str) -> String {
    words(line.trim_start()).map(|(_, word)| if is_value(word) { "%" } else { word }).collect()
}

fn is_value(word: &str) -> bool {
    word.starts_with('%')
}

/// Each value of a line, and whether the line defines it.
fn values(line: &str) -> impl Iterator<Item = (&str, bool)> {
    let results = line.find(" = ").filter(|_| line.trim_start().starts_with('%')).unwrap_or(0);
    words(line).filter(|(_, word)| is_value(word)).map(move |(range, word)| {
        let rest = &line[range.end..];
        (word, range.start < results || rest.starts_with(':') || rest.starts_with(" ="))
    })
}

/// The names in force at a point of a walk down both texts.
#[derive(Default)]
pub struct Renumbering<'a> {
    new_of: HashMap<&'a str, &'a str>,
    old_of: HashMap<&'a str, &'a str>,
}

impl<'a> Renumbering<'a> {
    /// Whether two lines that are equal when masked say the same.
    pub fn agrees(&mut self, old: &'a str, new: &'a str) -> bool {
        let mut agrees = true;
        for ((old, defines), (new, _)) in values(old).zip(values(new)) {
            if defines || !(self.new_of.contains_key(old) || self.old_of.contains_key(new)) {
                self.new_of.insert(old, new);
                self.old_of.insert(new, old);
            }
            agrees &= self.new_of.get(old) == Some(&new);
        }
        agrees || old.trim_start() == new.trim_start()
    }

    /// A name may be defined again in another region, and then has no counterpart yet.
    pub fn removed(&mut self, line: &str) {
        forget(&mut self.new_of, line);
    }

    pub fn added(&mut self, line: &str) {
        forget(&mut self.old_of, line);
    }
}

fn forget(names: &mut HashMap<&str, &str>, line: &str) {
    for (name, _) in values(line).filter(|&(_, defines)| defines) {
        names.remove(name);
    }
}
