//! Dictionaries of attributes, and lists of numbers.

use super::{answers::is_number, shaped};
use crate::tokens::{Tokens, inside, items};
use crate::upgrade::scope::Scope;

/// How many numbers one may stand for.
const MAX_SPLAT: usize = 4096;

fn entries(dictionary: &str) -> Vec<&str> {
    items(inside(dictionary, "").unwrap_or_default())
}

fn name(entry: &str) -> &str {
    entry.split('=').next().unwrap_or_default().trim().trim_matches('"')
}

fn dictionary(entries: &[&str]) -> String {
    if entries.is_empty() { String::new() } else { format!("{{{}}}", entries.join(", ")) }
}

fn is_among(entry: &str, names: &str) -> bool {
    names.split_whitespace().any(|wanted| wanted == name(entry))
}

/// The value of the first of some names that the dictionary has.
pub fn find<'a>(dictionary: &'a str, names: &str, scope: &'a Scope<'_>) -> Option<&'a str> {
    let entry = entries(scope.resolve(dictionary)).into_iter().find(|it| is_among(it, names))?;
    Some(scope.resolve(entry.split_once('=').map_or("", |(_, value)| value.trim())))
}

/// A third argument is the default, and then the attribute may not be given twice.
pub fn value(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let given = entries(scope.resolve(a[0])).into_iter().filter(|it| is_among(it, a[1])).count();
    let value = find(a[0], a[1], scope).or(a.get(2).copied());
    value.filter(|_| given < 2 || a.len() < 3).map(str::to_owned)
}

pub fn has_only(dictionary: &str, names: &str) -> bool {
    entries(dictionary).iter().all(|entry| is_among(entry, names))
}

pub fn without(a: &[&str], _: &mut Scope<'_>) -> Option<String> {
    let mut entries = entries(a[0]);
    entries.retain(|entry| !is_among(entry, a[1]));
    Some(dictionary(&entries))
}

/// `a = 1, b = 2` for `{a = 1, b = 2}` or `#dialect.name<a = 1, b = 2>`.
pub fn fields(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let text = scope.resolve(a[0]);
    let fields = entries(&text[text.find(['{', '<'])?..]);
    let are_named = !fields.is_empty() && fields.iter().all(|field| field.contains('='));
    are_named.then(|| fields.join(", "))
}

/// Adds those of some entries whose names the dictionary lacks.
pub fn with(a: &[&str], _: &mut Scope<'_>) -> Option<String> {
    let (had, mut added) = (entries(a[0]), items(a[1]));
    added.retain(|entry| had.iter().all(|own| name(own) != name(entry)));
    Some(dictionary(&[had, added].concat()))
}

/// `1, 2` for `[1 : i64, 2]`, `array<i64: 1, 2>`, `1 : i32, 2` or a text with `dense<[1, 2]>`.
pub fn integers(text: &str) -> Option<String> {
    let tokens = Tokens::new(text);
    if let Some(at) = tokens.texts().position(|word| word == "dense") {
        let end = tokens.after(at + 1);
        let content = tokens.slice(at + 2..end - 1).replace(['[', ']'], "");
        let sizes = tokens.at(end + 3).split('x').map_while(|size| size.parse::<usize>().ok());
        let count = Some(sizes.fold(1, usize::saturating_mul)).filter(|&count| count <= MAX_SPLAT);
        return integers(&if is_number(&content) {
            vec![content; count?].join(", ")
        } else {
            content
        });
    }
    let list = match inside(text, "array") {
        Some(array) => array.split_once(':').map_or("", |(_, list)| list),
        None => inside(text, "").unwrap_or(text),
    };
    let numbers = items(list).into_iter().map(|item| item.split(':').next().map(str::trim));
    let numbers: Option<Vec<_>> = numbers.map(|text| text.filter(|text| is_number(text))).collect();
    Some(numbers?.join(", "))
}

pub fn array(a: &[&str], _: &mut Scope<'_>) -> Option<String> {
    let list = integers(a[1])?;
    Some(format!("array<{}{}{list}>", a[0], if list.is_empty() { "" } else { ": " }))
}

/// A clamp's bound, from an integer's and a float's, as an attribute of a type's element.
pub fn number(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let element = shaped::element(a[2], scope);
    let untyped = |text: &str| text.split(':').next().map(|number| number.trim().to_owned());
    let Some(bits) = element.strip_prefix('i') else {
        // A float in hexadecimal has the bits of an f32.
        let number = untyped(a[1]).filter(|number| element == "f32" || !number.contains('x'))?;
        let is_widened = element == "f64" && a[1].ends_with("f32");
        let widened = number.parse::<f32>().ok().filter(|_| is_widened);
        let number = widened.map_or(number, |number| format!("{:.16e}", f64::from(number)));
        return element.contains('f').then(|| format!("{number} : {element}"));
    };
    let limit = 1_i128 << (bits.parse::<u32>().ok().filter(|bits| (1..=64).contains(bits))? - 1);
    Some(format!("{} : {element}", untyped(a[0])?.parse::<i128>().ok()?.clamp(-limit, limit - 1)))
}

/// Adds a `tosa.const` of one number, if a type's element can hold it, and gives its result.
pub fn zero_point(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let (element, number) = (shaped::element(a[0], scope), integers(a[1])?.parse::<i128>().ok()?);
    let number = match element.split_once('i') {
        Some((sign @ ("" | "u"), bits)) => {
            let values = 1_i128 << bits.parse::<u32>().ok().filter(|&bits| bits <= 64)?;
            let least = if sign == "u" { 0 } else { -values / 2 };
            (least..least + values).contains(&number).then(|| number.to_string())?
        }
        _ => (number == 0 && !element.starts_with('!')).then(|| "0.0".into())?,
    };
    let of = format!("tensor<1x{element}>");
    Some(scope.add(&format!("\"tosa.const\"() <{{values = dense<{number}> : {of}}}> : () -> {of}")))
}

pub fn length(a: &[&str], _: &mut Scope<'_>) -> Option<String> {
    Some(items(inside(a[0], "")?).len().to_string())
}

pub fn negated(a: &[&str], _: &mut Scope<'_>) -> Option<String> {
    let negated =
        items(a[0]).into_iter().map(|item| Some((!item.parse::<bool>().ok()?).to_string()));
    Some(negated.collect::<Option<Vec<_>>>()?.join(", "))
}

/// Adds a `tosa.const_shape`, and gives its result.
pub fn tosa_shape(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let list = integers(a[0])?;
    let count = items(&list).len();
    let list = if count == 0 { list } else { format!("[{list}]") };
    let values = format!("dense<{list}> : tensor<{count}xindex>");
    Some(scope.add(&format!("tosa.const_shape {{values = {values}}} : () -> !tosa.shape<{count}>")))
}

/// How many operands of a `linalg.generic` are inputs.
pub fn input_count(a: &[&str], scope: &mut Scope<'_>) -> Option<String> {
    let counts = integers(find(a[0], "args_in n_views", scope)?)?;
    counts.split(',').next().map(str::to_owned)
}

/// The integers of the constant that defines a value.
pub fn constant(value: &str, scope: &Scope<'_>) -> Option<String> {
    let text = scope.constant(value)?;
    let scalar = text.strip_prefix("arith.constant").or_else(|| text.split(['(', ')']).nth(1));
    integers(scalar.filter(|_| !text.contains("dense")).unwrap_or(text))
}
