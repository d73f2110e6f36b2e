//! The lines of a test that lit reads.

use super::features;
use crate::words::regex;
use regex::Regex;
use std::sync::LazyLock;

/// What `%s` stands for.
pub const FILE_NAME: &str = "input.mlir";

/// Definitions may use each other, in a circle too.
const MAX_EXPANSIONS: usize = 8;
const MAX_DEFINITIONS: usize = 100;
const MAX_COMMAND_BYTES: usize = 1 << 16;

static KEYWORD: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?<keyword>RUN:|XFAIL:|REQUIRES:|UNSUPPORTED:|REDEFINE:|DEFINE:|END\.)(?<rest>.*)")
});
static OWN_FILE: LazyLock<Regex> = LazyLock::new(|| regex(r"%s(?-u:\b)"));

pub struct RunLine {
    /// From 1.
    pub line: usize,
    /// With its definitions and `%s` filled in.
    pub text: String,
}

#[derive(Default)]
pub struct Script {
    /// Up to one more than [`Self::MAX_COMMANDS`].
    pub commands: Vec<RunLine>,
    pub should_fail: bool,
    /// The line that rules this machine out.
    pub ruled_out_by: Option<String>,
}

impl Script {
    pub const MAX_COMMANDS: usize = 100;

    pub fn read(text: &str) -> Self {
        let (mut script, mut definitions) = (Self::default(), Vec::<(String, String)>::new());
        let mut unfinished = None::<(usize, String)>;
        let lines = text.lines().zip(1..).filter_map(|(it, at)| Some((KEYWORD.captures(it)?, at)));
        for (found, line) in lines {
            let (line, before) = unfinished.take().unwrap_or((line, String::new()));
            let mut whole = before + found["rest"].trim();
            if whole.ends_with('\\') {
                whole.pop();
                unfinished = Some((line, whole));
                continue;
            }
            let mut conditions = whole.split(',').map(features::hold);
            match &found["keyword"] {
                "END." if whole.is_empty() => break,
                "RUN:" if script.commands.len() > Self::MAX_COMMANDS => break,
                "RUN:" => script.commands.push(RunLine { line, text: expand(whole, &definitions) }),
                "XFAIL:" => script.should_fail |= conditions.any(|it| it),
                "REQUIRES:" if conditions.all(|it| it) => {}
                "UNSUPPORTED:" if !conditions.any(|it| it) => {}
                keyword @ ("REQUIRES:" | "UNSUPPORTED:") => {
                    script.ruled_out_by = Some(format!("{keyword} {whole}"));
                }
                _ => {
                    let Some((name, value)) = whole.split_once('=') else { continue };
                    definitions.retain(|it| it.0 != name.trim());
                    definitions.truncate(MAX_DEFINITIONS);
                    definitions.push((name.trim().into(), value.trim().into()));
                }
            }
        }
        // The shell then says that it ends in a backslash.
        script.commands.extend(unfinished.map(|(line, text)| RunLine { line, text: text + "\\" }));
        script
    }
}

fn expand(mut command: String, definitions: &[(String, String)]) -> String {
    let named = definitions.iter().filter(|it| it.0.starts_with("%{"));
    for (name, value) in std::iter::repeat_n(named, MAX_EXPANSIONS).flatten() {
        if command.len() + command.matches(name).count() * value.len() <= MAX_COMMAND_BYTES {
            command = command.replace(name, value);
        }
    }
    OWN_FILE.replace_all(&command, FILE_NAME).into_owned()
}
