//! The words after a program's name.

use lowerdeck_text::{lit::Invocation, matches, pipeline::TAKE_A_VALUE};

const MORE_THAT_TAKE_A_VALUE: &str = "check-prefix check-prefixes comment-prefixes input-file \
    implicit-check-not dump-input* mtriple mcpu mattr march pipeline until print-after rewrites \
    elem-type mlir-print-ir-after mlir-print-ir-before";

#[derive(Default)]
pub struct Words {
    /// Each with its value after a `=`.
    pub flags: Vec<String>,
    pub files: Vec<String>,
}

impl Words {
    pub fn read(words: &[String]) -> Self {
        let (mut read, mut words) = (Self::default(), words.iter());
        while let Some(word) = words.next() {
            let name = word.trim_start_matches('-');
            if name == word {
                read.files.push(word.clone());
            } else if !word.contains('=')
                && (matches(TAKE_A_VALUE, name) || matches(MORE_THAT_TAKE_A_VALUE, name))
            {
                read.flags.push(format!("{word}={}", words.next().map_or("", |it| it)));
            } else if !name.is_empty() {
                read.flags.push(word.clone());
            }
        }
        read
    }

    /// Takes out the flags of these names, and gives the value of the last.
    pub fn take(&mut self, names: &str) -> Option<String> {
        let taken =
            self.flags.extract_if(.., |it| matches(names, Invocation::name_of(it))).last()?;
        Some(taken.split_once('=').map_or("", |it| it.1).into())
    }

    /// The value of a switch, unless it is absent or off.
    pub fn switch(&self, name: &str) -> Option<&str> {
        let flag = self.flags.iter().rfind(|it| Invocation::name_of(it) == name)?;
        Some(flag.split_once('=').map_or("", |it| it.1))
            .filter(|it| !it.eq_ignore_ascii_case("false"))
    }
}
