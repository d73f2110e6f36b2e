//! `auto` and `plain`: the words that end a pipeline, and leave the rest of it to us.

use super::{Entry, bad_pipeline};
use lowerdeck_api::Diagnostic;
use std::fmt;

/// How the passes after the given ones are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    /// As fast as we can make it.
    #[default]
    Auto,
    /// The shortest right way down, with no schedule.
    Plain,
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Plain => "plain",
        })
    }
}

impl Mode {
    pub fn named(word: &str) -> Option<Self> {
        [Self::Auto, Self::Plain].into_iter().find(|it| word.eq_ignore_ascii_case(&it.to_string()))
    }

    /// Takes the word off the end of a pipeline, which is the only place for it.
    pub fn split_off(entries: &mut Vec<Entry>) -> Result<Option<Self>, Diagnostic> {
        let found =
            entries.iter().enumerate().find_map(|(at, it)| Some((at, Self::named(&it.name)?)));
        let Some((at, mode)) = found else { return Ok(None) };
        if let Some(next) = entries.get(at + 1) {
            return Err(bad_pipeline(format!(
                "`{mode}` goes all the way to the LLVM dialect, so it must come last, and `{}` \
                 follows it. Put your own passes first, as in `cse,{mode}`.",
                next.name
            )));
        }
        if let Some(anchor) = entries[at].path.last() {
            return Err(bad_pipeline(format!(
                "`{mode}` lowers the whole module: move it out of `{anchor}(...)`."
            )));
        }
        if !entries[at].options.is_empty() {
            return Err(bad_pipeline(format!("`{mode}` takes no options.")));
        }
        entries.pop();
        Ok(Some(mode))
    }
}
