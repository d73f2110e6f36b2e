//! The LLVM dialect's types: first strings of LLVM IR, then with scalars of their own and with
//! pointers that named what they point to.

use super::{answers::is_number, attributes};
use crate::tokens::{Tokens, inside, items};
use crate::upgrade::scope::Scope;

const SCALARS: [(&str, &str); 6] = [
    ("half", "f16"),
    ("bfloat", "bf16"),
    ("float", "f32"),
    ("double", "f64"),
    ("x86_fp80", "f80"),
    ("fp128", "f128"),
];

/// Reading a type recurses.
const MAX_IR_TOKENS: usize = 500;

fn scalar(word: &str) -> &str {
    SCALARS.iter().find(|(old, _)| *old == word).map_or(word, |(_, new)| new)
}

pub fn with_builtin_scalars(text: &str) -> String {
    let (mut new, mut copied) = (String::new(), 0);
    for token in Tokens::new(text).all {
        new.extend([&text[copied..token.start], scalar(token.text)]);
        copied = token.end();
    }
    new
}

/// A type as it is written outside of another of the dialect's types.
pub fn prefixed(inner: &str) -> String {
    let is_own = ["ptr", "struct", "array", "func", "void"].iter().any(|it| inner.starts_with(it));
    if is_own { format!("!llvm.{inner}") } else { scalar(inner).to_owned() }
}

pub fn from_ir(text: &str) -> Option<String> {
    let tokens = Tokens::new(text);
    let last = tokens.all.len().checked_sub(1).filter(|&last| last < MAX_IR_TOKENS)?;
    let list = |text| {
        let types = items(text)
            .into_iter()
            .map(|it| if it == "..." { Some(it.into()) } else { from_ir(it) });
        Some(types.collect::<Option<Vec<_>>>()?.join(", "))
    };
    let sized = |text: &str| {
        let (size, element) = inside(text, "")?.split_once('x')?;
        Some((size.trim().to_owned(), from_ir(element)?))
    };
    let open = (0..last).find(|&at| tokens.after(at) == last + 1).unwrap_or(last);
    Some(match (tokens.at(open), tokens.at(last)) {
        (_, "*") if last > 4 && tokens.at(last - 4) == "addrspace" => {
            format!("ptr<{}, {}>", from_ir(tokens.slice(0..last - 4))?, tokens.at(last - 2))
        }
        (_, "*") => format!("ptr<{}>", from_ir(tokens.slice(0..last))?),
        ("(", _) => {
            format!(
                "func<{} ({})>",
                from_ir(tokens.slice(0..open))?,
                list(tokens.slice(open + 1..last))?
            )
        }
        ("{", _) => format!("struct<({})>", list(tokens.slice(1..last))?),
        ("<", _) if tokens.at(1) == "{" => {
            format!("struct<packed ({})>", list(tokens.slice(2..last - 1))?)
        }
        ("<", _) => {
            sized(text).map(|(size, element)| format!("vector<{size}x{}>", prefixed(&element)))?
        }
        ("[", _) => sized(text).map(|(size, element)| format!("array<{size} x {element}>"))?,
        (word, _) => (last == 0).then(|| scalar(word).to_owned())?,
    })
}

/// `None` for a pointer as it is written today.
pub fn pointee(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let first = *items(inside(scope.as_written(a[0]), "!llvm.ptr")?).first()?;
    (!is_number(first)).then(|| prefixed(first))
}

/// A number with no type of its own used to take that of the op's result.
pub fn constant(a: &[&str], _: &mut Scope<'_>) -> Option<String> {
    let (number, of) = a[0].split_once(':').map_or((a[0], "f64"), |(n, of)| (n.trim(), of.trim()));
    let is_float = number.contains('.') && number.parse::<f64>().is_ok();
    let differs = is_float && of != a[1] && SCALARS.iter().any(|(_, float)| *float == a[1]);
    differs.then(|| format!("{number} : {}", a[1]))
}

/// The type of a function that takes any number of arguments, which a call must now repeat.
pub fn variadic_type(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let tokens = Tokens::new(scope.variadic_function(a[0])?);
    let open = tokens.texts().position(|word| word == "(")?;
    let end = tokens.after(open);
    let modern = |of: &str| match of.rsplit(':').next().map(str::trim)? {
        of if of.contains("ptr") || of.contains('*') => Some("ptr".to_owned()),
        of => Some(prefixed(of.trim_start_matches("!llvm."))),
    };
    let inputs: Option<Vec<_>> =
        items(tokens.slice(open + 1..end - 1)).into_iter().map(modern).collect();
    let result = if tokens.at(end) == "->" { modern(tokens.at(end + 1))? } else { "void".into() };
    Some(format!("!llvm.func<{result} ({})>", inputs?.join(", ")))
}

/// Indices with numbers for the values that are constants, as those into a struct must now be.
pub fn literals(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let literal = |index: &str| attributes::constant(index, scope).unwrap_or_else(|| index.into());
    Some(items(a[0]).into_iter().map(literal).collect::<Vec<_>>().join(", "))
}

/// The types of the indices that are still values after [`literals`], each after a comma.
pub fn types_of_the_rest(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let values = items(a[0]).into_iter().filter(|index| index.starts_with('%')).zip(items(a[1]));
    let rest = values.filter(|(value, _)| attributes::constant(value, scope).is_none());
    Some(rest.map(|(_, of)| format!(", {of}")).collect())
}
