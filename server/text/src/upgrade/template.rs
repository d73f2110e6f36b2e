//! The right side of a rule: text, with the pattern's holes and calls of functions.

use super::{
    functions::{self, Function},
    pattern::Holes,
    scope::Scope,
};
use crate::tokens::Tokens;

enum Piece {
    Text(&'static str),
    Hole(&'static str),
    Call(Function, Vec<Template>),
}

pub struct Template {
    pieces: Vec<Piece>,
}

impl Template {
    pub fn new(mut text: &'static str) -> Self {
        let mut pieces = Vec::new();
        while let Some(at) = text.find(['$', '%', '@', '^']) {
            let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
            let (name, rest) = text[at..]
                .split_at(text.len() - at - text[at + 1..].trim_start_matches(is_name).len());
            pieces.push(Piece::Text(&text[..at]));
            text = rest;
            pieces.push(match functions::named(name).filter(|_| rest.starts_with('(')) {
                Some(function) => Piece::Call(function, arguments(&mut text)),
                None if name.len() == 1 => Piece::Text(name),
                None => Piece::Hole(name),
            });
        }
        pieces.push(Piece::Text(text));
        Self { pieces }
    }

    /// `None` if a function has no answer, and then the rule does not apply.
    pub fn fill(
        &self,
        tokens: &Tokens<'_>,
        holes: &Holes,
        scope: &mut Scope<'_>,
    ) -> Option<String> {
        let mut text = String::new();
        for piece in &self.pieces {
            let value = match piece {
                Piece::Text(literal) => {
                    text += literal;
                    continue;
                }
                Piece::Hole(name) => {
                    let hole = holes.iter().find(|(hole, _)| hole == name);
                    tokens.slice(hole.expect("the pattern has the hole").1.clone()).to_owned()
                }
                Piece::Call(function, arguments) => {
                    let fill = |argument: &Template| argument.fill(tokens, holes, scope);
                    let arguments: Vec<_> = arguments.iter().map(fill).collect::<Option<_>>()?;
                    function(&arguments.iter().map(|text| text.trim()).collect::<Vec<_>>(), scope)?
                }
            };
            if value.is_empty() && text.ends_with(' ') {
                text.pop();
            }
            text += &value;
        }
        Some(text)
    }
}

/// Takes `(a; b)` off the front of the text.
fn arguments(text: &mut &'static str) -> Vec<Template> {
    let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, mark) in text.match_indices(['(', ')', ';']) {
        depth += i32::from(mark == "(") - i32::from(mark == ")");
        if depth == 0 || (depth == 1 && mark == ";") {
            arguments.push(Template::new(&text[start..at]));
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    *text = &text[start..];
    arguments
}
