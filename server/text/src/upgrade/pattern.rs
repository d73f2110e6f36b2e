//! The left side of a rule: tokens, with holes. rules/README.md describes them.

use crate::tokens::Tokens;
use std::ops::Range;

/// Bounds the backtracking of one match.
const MAX_TRIES: usize = 20_000;

enum Part {
    /// Any of these, between bars.
    Word(&'static str),
    /// A token that begins as the hole's name does: `%value`, `@symbol`, `^block`, `!alias`.
    Named(&'static str),
    /// A token with its `<...>`, or a pair of brackets with what they hold.
    Term(&'static str),
    /// Any number of tokens whose brackets pair, and as few as will do.
    Run(&'static str),
    Attributes,
}

pub struct Pattern {
    parts: Vec<Part>,
}

/// The tokens that fill each hole.
pub type Holes = Vec<(&'static str, Range<usize>)>;

impl Pattern {
    pub fn new(text: &'static str) -> Self {
        let tokens = Tokens::new(text);
        let (mut parts, mut index) = (Vec::new(), 0);
        while index < tokens.all.len() {
            let start = index;
            while tokens.at(index + 1) == "|" {
                index += 2;
            }
            index += 1;
            parts.push(match tokens.slice(start..index) {
                "$attrs" => Part::Attributes,
                word if word.starts_with('$') => {
                    word.strip_suffix("..").map_or(Part::Term(word), Part::Run)
                }
                word if word.starts_with(['%', '@', '^']) || word == "!alias" => Part::Named(word),
                word => Part::Word(word),
            });
        }
        Self { parts }
    }

    /// The tokens that a match can begin with. For a hole, that is its first character.
    pub fn first_words(&self) -> Vec<&'static str> {
        match self.parts[0] {
            Part::Word(words) => words.split('|').map(str::trim).collect(),
            Part::Named(name) => vec![&name[..1]],
            _ => panic!("a pattern begins with a word"),
        }
    }

    /// Gives the end of the match. A `whole` one must take all the tokens.
    pub fn find(&self, tokens: &Tokens<'_>, start: usize, whole: bool) -> Option<(usize, Holes)> {
        let holes = vec![("$op", start..start + 1)];
        let mut search = Search { tokens, whole, holes, tries: 0 };
        Some((search.go_on(&self.parts, start)?, search.holes))
    }
}

struct Search<'a> {
    tokens: &'a Tokens<'a>,
    whole: bool,
    holes: Holes,
    tries: usize,
}

fn ends_group(token: &str) -> bool {
    matches!(token, "" | ")" | "]" | "}" | ">")
}

impl Search<'_> {
    fn go_on(&mut self, parts: &[Part], at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let token = tokens.at(at);
        let Some((part, rest)) = parts.split_first() else {
            return (!self.whole || token.is_empty()).then_some(at);
        };
        match *part {
            Part::Word(words) => {
                let is_of = |family: &str| token.starts_with(family);
                let mut words = words.split('|').map(str::trim);
                words.find(|&word| word == token || word.strip_suffix("*\"").is_some_and(is_of))?;
                self.go_on(rest, at + 1)
            }
            Part::Named(name) if token.starts_with(&name[..1]) => self.fill(name, at..at + 1, rest),
            Part::Term(name) if !ends_group(token) && !matches!(token, "," | ":") => {
                let end = tokens.after(at + usize::from(token == "-"));
                let end = if tokens.at(end) == "<" { tokens.after(end) } else { end };
                self.fill(name, at..end, rest)
            }
            Part::Attributes => {
                self.fill("$attrs", at..if token == "{" { tokens.after(at) } else { at }, rest)
            }
            Part::Run(name) => {
                let mut end = at;
                loop {
                    // The `>` of `>=` in an integer set closes nothing.
                    let is_last = ends_group(tokens.at(end)) && tokens.slice(end..end + 2) != ">=";
                    let may_end = !rest.is_empty() || is_last || tokens.at(end) == ",";
                    let found = may_end.then(|| self.fill(name, at..end, rest)).flatten();
                    self.tries += 1;
                    if found.is_some() || is_last || self.tries > MAX_TRIES {
                        return found;
                    }
                    end = tokens.after(end);
                }
            }
            _ => None,
        }
    }

    fn fill(&mut self, name: &'static str, with: Range<usize>, rest: &[Part]) -> Option<usize> {
        self.holes.push((name, with.clone()));
        let end = self.go_on(rest, with.end);
        if end.is_none() {
            self.holes.pop();
        }
        end
    }
}
