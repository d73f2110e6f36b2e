//! As much of a shell's grammar as lit has: quotes, pipes, redirections, `&&`, `||` and `;`.

use crate::words::regex;
use lowerdeck_api::{Diagnostic, Kind};
use regex::Regex;
use std::{mem, sync::LazyLock};

static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"\A\s*(?:(?<operator>2>&1|&>|>&|[12]?>>?|<|&&|\|\||\|&?|;)",
        r#"|(?<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\|&;<>])+))"#,
    ))
});

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Sink {
    /// The pipe for the output, and the log for errors.
    #[default]
    Usual,
    /// Errors go into the pipe.
    Pipe,
    File {
        name: String,
        appends: bool,
    },
}

/// One program of a pipe.
#[derive(Debug, Default, PartialEq)]
pub struct Stage {
    pub words: Vec<String>,
    pub input: Option<String>,
    pub output: Sink,
    pub errors: Sink,
}

/// A pipe, and whether it runs: after a success, after a failure, or else always.
#[derive(Debug, Default, PartialEq)]
pub struct Chain {
    pub only_after: Option<bool>,
    pub stages: Vec<Stage>,
}

pub fn parse(command: &str) -> Result<Vec<Chain>, Diagnostic> {
    let unreadable = |rest: &str| {
        let message = format!("lit's shell cannot read the command from `{}` on.", rest.trim());
        Diagnostic::error(Kind::BadPipeline, message)
    };
    let (mut chains, mut chain, mut stage) = (Vec::new(), Chain::default(), Stage::default());
    let (mut rest, mut redirection) = (command.trim_end(), None);
    while !rest.is_empty() {
        let found = PIECE.captures(rest).ok_or_else(|| unreadable(rest))?;
        let operator = found.name("operator").map(|it| it.as_str());
        match (operator, redirection.take()) {
            (None, redirection) => {
                // After the quotes, a `#` begins no comment. Neither does it for lit.
                let words = shlex::split(&format!("''{}", &found["word"]));
                stage.take(words.ok_or_else(|| unreadable(rest))?.concat(), redirection);
            }
            (Some(_), Some(_)) => return Err(unreadable(rest)),
            (Some("2>&1"), _) => stage.join_errors(),
            (Some(operator @ ("|" | "|&" | "&&" | "||" | ";")), _) => {
                if operator == "|&" {
                    stage.join_errors();
                }
                chain.stages.push(mem::take(&mut stage));
                if !matches!(operator, "|" | "|&") {
                    let only_after = (operator != ";").then_some(operator == "&&");
                    chains.push(mem::replace(&mut chain, Chain { only_after, stages: vec![] }));
                }
            }
            (operator, _) => redirection = operator,
        }
        rest = &rest[found[0].len()..];
    }
    chain.stages.push(stage);
    chains.push(chain);
    let is_cut = chains.iter().flat_map(|it| &it.stages).any(|it| it.words.is_empty());
    match is_cut || redirection.is_some() {
        true => Err(Diagnostic::error(Kind::BadPipeline, "The command lacks a program or a file.")),
        false => Ok(chains),
    }
}

impl Stage {
    /// They go where the output goes at this point of the command.
    fn join_errors(&mut self) {
        self.errors = match &self.output {
            Sink::File { name, .. } => Sink::File { name: name.clone(), appends: true },
            _ => Sink::Pipe,
        };
    }

    fn take(&mut self, name: String, redirection: Option<&str>) {
        let appends = redirection.is_some_and(|it| it.ends_with(">>"));
        match redirection {
            None => self.words.push(name),
            Some("<") => self.input = Some(name),
            Some("2>" | "2>>") => self.errors = Sink::File { name, appends },
            Some(_) => self.output = Sink::File { name, appends },
        }
        if matches!(redirection, Some("&>" | ">&")) {
            self.join_errors();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_words_come_back_whatever_they_hold() {
        let mut random = fastrand::Rng::with_seed(4);
        let marks: Vec<_> = "ab2 |&;<>'\"\\#%=".chars().collect();
        for _ in 0..500 {
            let mut word =
                || (0..random.usize(1..6)).map(|_| marks[random.usize(..marks.len())]).collect();
            let [a, b, c, d]: [String; 4] = [word(), word(), word(), word()];
            let [qa, qb, qc, qd] = [&a, &b, &c, &d].map(|it| shlex::try_quote(it).unwrap());
            let text = format!("x {qa} 2>&1|y {qb} >{qc} && z <{qd}");
            let chains = parse(&text).unwrap();
            let [x, y] = &chains[0].stages[..] else { panic!("{text}") };
            assert_eq!(
                (&x.words[1..], &x.errors, &y.words[1..]),
                (&[a][..], &Sink::Pipe, &[b][..])
            );
            assert_eq!(y.output, Sink::File { name: c, appends: false });
            assert_eq!((chains[1].only_after, &chains[1].stages[0].input), (Some(true), &Some(d)));
        }
        for broken in ["a |", "a > | b", "a 'b", "a \\", "a & b"] {
            assert!(parse(broken).is_err(), "{broken}");
        }
    }
}
