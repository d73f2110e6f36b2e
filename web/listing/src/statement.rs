//! Tells the line that starts an op from a later line of one.

use std::ops::Range;

/// With its bytes in the line.
pub type Word<'a> = (Range<usize>, &'a str);

/// Words that start a later line of an op, however it is indented.
const CONTINUATIONS: &str = "ins outs attributes case default else do iter_args into to step loc";

/// If the line starts an op or a block, the place of its name among the words.
/// `is_indented` says whether it stands further in than the op before it.
pub fn name_of_item(code: &[Word], is_indented: bool) -> Option<usize> {
    let word = |at: usize| code.get(at).map_or("", |word| word.1);
    match word(0).chars().next()? {
        '%' => {
            let in_results =
                |word: &str| word.starts_with(|c: char| "%,:".contains(c) || c.is_ascii_digit());
            let equals = (0..code.len()).find(|&at| !in_results(word(at)))?;
            let name = equals + 1 + usize::from(word(equals + 1) == "tail");
            (word(equals) == "=").then_some(name)
        }
        '^' => code.last().is_some_and(|last| last.1 == ":").then_some(0),
        '"' => (word(1) == "(").then_some(0),
        first if first.is_alphabetic() => {
            let continues = (is_indented && !word(0).contains('.') && word(0) != "return")
                || CONTINUATIONS.split(' ').any(|it| it == word(0))
                || ["=", ":", ","].contains(&word(1));
            let is_type = word(1) == "<" && !word(0).contains('.');
            (!continues && !is_type).then_some(usize::from(word(0) == "tail"))
        }
        _ => None,
    }
}
