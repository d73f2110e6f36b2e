//! What any page keeps as a draft, and when an edit begins another.

/// To replace fewer bytes is an edit, even if they are all of the text.
const MOST_EDITED: usize = 24;

#[derive(Default)]
pub struct Work<'a> {
    pub text: &'a str,
    /// With the text, all that makes it another draft. How it is looked at does not.
    pub settings: String,
    /// The settings in a few words.
    pub remark: String,
    /// What the page gets back, to open it.
    pub content: String,
}

/// Whether one edit took away most of a text, as typing over all of it does.
pub fn is_written_over(before: &str, after: &str) -> bool {
    let (before, after) = (before.as_bytes(), after.as_bytes());
    let start = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let ends = before[start..].iter().rev().zip(after[start..].iter().rev());
    let gone = before.len() - start - ends.take_while(|(a, b)| a == b).count();
    gone > MOST_EDITED && gone > before.len() / 2
}
