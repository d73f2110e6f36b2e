//! Takes one statement through the rules.

use super::{
    rules::{RULES, Rule},
    scope::Scope,
    statements::BODY,
    tables,
};
use crate::tokens::Tokens;

/// In the regions of these dialects' ops, a name with no dialect is one of their own.
const OWN_BARE_NAMES: [&str; 9] = [
    "async.func",
    "emitc.",
    "irdl.",
    "ml_program.",
    "pdl.",
    "shape.func",
    "smt.",
    "spirv.",
    "transform.",
];

/// No fragment is looked for in these, nor in a dialect's own attribute.
const OPAQUE: [&str; 5] = ["affine_map", "affine_set", "dense", "sparse", "loc"];

/// Fragments nest, so without a bound their tests would take quadratic time.
const MAX_FRAGMENT_TOKENS: usize = 1000;

/// An op that is longer is quoted only where it changed.
const MAX_QUOTED: usize = 72;

pub struct Rewritten {
    pub text: String,
    /// Each old spelling, with the new one.
    pub changes: Vec<(String, String)>,
}

pub fn rewrite(old: &str, scope: &mut Scope<'_>) -> Option<Rewritten> {
    let parent = scope.parent;
    let is_foreign = OWN_BARE_NAMES.iter().any(|start| parent.starts_with(start))
        || !(parent.contains('.') || matches!(parent, "" | "module") || tables::knows_op(parent));
    let in_script = parent.starts_with("transform.") || parent == "sequence";
    let has_rule = in_script && tables::knows_op(&format!("transform.{}", scope.op));
    if is_foreign && !scope.op.contains('.') && !has_rule {
        return None;
    }
    let dialect = if has_rule { "transform." } else { "" };
    let (mut text, mut changes, mut is_reshaped) = (format!("{dialect}{old}"), Vec::new(), false);
    if let Some(name) = tables::new_name(scope.op).filter(|_| !has_rule) {
        text = text.replacen(scope.op, &name, 1);
        changes.push((scope.op.to_owned(), name));
    }
    let mut first = 0;
    while let Some((index, new)) = next_rule(&text, first, scope, &mut changes) {
        let rule = &RULES.all[index];
        is_reshaped |= !rule.is_fragment && !rule.is_view;
        (text, first) = (new, index + 1);
    }
    if is_reshaped {
        changes = vec![difference(old, &text)];
    }
    (!changes.is_empty()).then_some(Rewritten { text, changes })
}

/// Applies the first rule from `first` on that changes the text.
fn next_rule(
    text: &str,
    first: usize,
    scope: &mut Scope<'_>,
    changes: &mut Vec<(String, String)>,
) -> Option<(usize, String)> {
    let tokens = Tokens::new(text);
    let (mut candidates, mut at) = (Vec::new(), 0);
    while at < tokens.all.len() {
        let word = tokens.at(at);
        // Rules for a whole dialect's generic form begin with `"tosa.*"`.
        let family = word.split_once('.').filter(|_| at == 0 && word.starts_with('"'));
        let family = family.map(|(dialect, _)| format!("{dialect}.*\""));
        let sigil = (at == 0 && word.starts_with('!')).then_some("!");
        let keys = [Some(word), family.as_deref(), sigil].into_iter().flatten();
        let rules = keys.filter_map(|key| RULES.by_first_word.get(key)).flatten();
        let rules =
            rules.filter(|&&rule| rule >= first && (at == 0 || RULES.all[rule].is_fragment));
        candidates.extend(rules.map(|&rule| (rule, at)));
        let is_opaque = OPAQUE.contains(&word) || (word.starts_with('#') && word.contains('.'));
        at = if is_opaque && matches!(tokens.at(at + 1), "<" | "(") {
            tokens.after(at + 1)
        } else {
            at + 1
        };
    }
    candidates.sort_unstable();
    candidates.chunk_by(|a, b| a.0 == b.0).find_map(|places| {
        let (index, mut new, mut copied) = (places[0].0, String::new(), 0);
        let rule = &RULES.all[index];
        for &(_, start) in places {
            let from = tokens.all[start].start;
            let applied = (from >= copied).then(|| apply(rule, &tokens, start, scope));
            let Some((end, result)) = applied.flatten() else { continue };
            new.extend([&text[copied..from], &result]);
            copied = tokens.all[end - 1].end();
            if rule.is_fragment {
                changes.push(difference(&text[from..copied], &result));
            }
        }
        (copied > 0).then(|| (index, new + &text[copied..]))
    })
}

/// Gives the end of the match, and what takes its place if that differs.
fn apply(
    rule: &Rule,
    tokens: &Tokens<'_>,
    start: usize,
    scope: &mut Scope<'_>,
) -> Option<(usize, String)> {
    let (end, holes) = rule.pattern.find(tokens, start, !rule.is_fragment)?;
    if rule.is_fragment && end - start > MAX_FRAGMENT_TOKENS {
        return None;
    }
    let added = scope.added.len();
    let mut conditions = rule.conditions.iter();
    let holds =
        conditions.all(|(test, wanted)| test.fill(tokens, &holes, scope).is_some() == *wanted);
    let result =
        holds.then(|| rule.result.fill(tokens, &holes, scope)).flatten().filter(|result| {
            !Tokens::new(result).texts().eq(tokens.all[start..end].iter().map(|token| token.text))
        });
    if result.is_none() {
        scope.added.truncate(added);
    }
    Some((end, result?))
}

/// Two texts on a line each, without what they share if that is much, or all but the name.
fn difference(old: &str, new: &str) -> (String, String) {
    let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let shared = |a: &(&&str, &&str)| a.0 == a.1;
    let front = old.iter().zip(&new).take_while(shared).count();
    let back = old[front..].iter().rev().zip(new[front..].iter().rev()).take_while(shared).count();
    if old.len() == new.len() && front == 0 && back + 1 == old.len() {
        return (old[0].to_owned(), new[0].to_owned());
    }
    let is_long = old.join(" ").len().max(new.join(" ").len()) > MAX_QUOTED;
    let quote = |mut words: Vec<&str>| {
        if is_long && back > 2 {
            words.splice(words.len() - back + 1.., ["..."]);
        }
        if is_long && front > 3 {
            words.splice(1..front - 1, ["..."]);
        }
        let line = words.join(" ").replace(BODY, "...");
        let end = line.floor_char_boundary(3 * MAX_QUOTED);
        if end < line.len() { format!("{}...", &line[..end]) } else { line }
    };
    (quote(old.clone()), quote(new.clone()))
}
