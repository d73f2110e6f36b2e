//! Values in nested brackets, with the calls that Python prints around them.

use super::{prints::Facts, shape::could_be_thousands};
use crate::ElemType;
use std::borrow::Cow;

const MAX_DEPTH: usize = 64;

const NAMED: [&str; 5] = ["np.True_", "np.False_", "np.nan", "np.inf", "-np.inf"];

const SHORTENED: &str = "this print leaves values out at `...`. Print them all, as with \
                         `x.tolist()`, or save the tensor as a .npy file";
const SCALED: &str = "a `*` is not read. If this print has a scale factor, print `x.tolist()`";

pub struct Lists<'a> {
    pub shape: Vec<u64>,
    /// One for each value, in row-major order.
    pub words: Vec<Cow<'a, str>>,
    /// If a call names one.
    pub dtype: Option<ElemType>,
}

impl<'a> Lists<'a> {
    pub fn read(text: &'a str) -> Result<Self, String> {
        let rest = text.strip_prefix("Parameter containing:").unwrap_or(text);
        let mut reader = Reader { rest, ..Reader::default() };
        let shape = reader.value(0)?;
        match reader.rest.trim_start().chars().next() {
            Some(']') => return Err("a `]` has no `[`".into()),
            Some(_) => {
                let way = "put several values in brackets, as in [1, 2, 3], and write each with \
                           no commas or spaces, as in 1000.5";
                return Err(way.into());
            }
            None => {}
        }
        reader.refuse_doubtful_complex()?;
        Ok(Self { shape, words: reader.words, dtype: reader.dtype })
    }
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    words: Vec<Cow<'a, str>>,
    dtype: Option<ElemType>,
    /// Commas part the values of some row.
    has_commas: bool,
    /// The first such text as `1 -2j` that was taken for one number.
    joined: Option<&'a str>,
}

/// What stands between two values of a row.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    Space,
    Comma,
    CommaAndSpace,
}

impl<'a> Reader<'a> {
    fn skip(&mut self, mark: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// Appends one value or one list to `words`, and gives its shape.
    fn value(&mut self, depth: usize) -> Result<Vec<u64>, String> {
        if depth > MAX_DEPTH {
            return Err(format!("over {MAX_DEPTH} dimensions"));
        }
        if self.skip("[") {
            return self.list(depth);
        }
        if self.skip("<tf.") {
            let (header, rest) =
                self.rest.split_once("numpy=").ok_or("this print has no values")?;
            self.rest = rest;
            let (facts, shape) = (Facts::of_header(header)?, self.value(depth + 1)?);
            self.skip(">").then_some(()).ok_or("a `<` is not closed")?;
            return self.held_to(facts, shape);
        }
        self.rest = self.rest.trim_start();
        let (start, word) = (self.rest, self.take(word_length(self.rest)));
        let is_string = word.ends_with(['"', '\'']);
        let word = match (word, self.rest.chars().next()) {
            ("", None) if depth == 0 => {
                return Err("type a value, such as 2.5 or [[1, 2], [3, 4]]".into());
            }
            ("", None) => return Err("a `[` is not closed".into()),
            ("", Some(']')) if depth == 0 => return Err("a `]` has no `[`".into()),
            ("", Some('(')) => self.in_parentheses()?,
            ("", Some(mark)) => return Err(format!("a value is missing before a `{mark}`")),
            _ if is_string => word.into(),
            _ if word.contains("...") || word.contains('…') => return Err(SHORTENED.into()),
            _ if self.skip("*") => return Err(SCALED.into()),
            (_, Some('(')) if word.starts_with(char::is_alphabetic) => {
                self.skip("(");
                let (mut facts, shape) = (Facts::of_call(word)?, self.value(depth + 1)?);
                self.rest = facts.read_arguments(self.rest)?;
                return self.held_to(facts, shape);
            }
            _ if NAMED.contains(&word) => word.replacen("np.", "", 1).replace('_', "").into(),
            _ => self.with_imaginary_part(word, start, depth),
        };
        self.words.push(word);
        Ok(Vec::new())
    }

    fn held_to(&mut self, facts: Facts, shape: Vec<u64>) -> Result<Vec<u64>, String> {
        if let Some((one, other)) = self.dtype.zip(facts.dtype).filter(|(one, other)| one != other)
        {
            return Err(format!("some values are {one}, and some are {other}"));
        }
        self.dtype = self.dtype.or(facts.dtype);
        facts.shape(shape)
    }

    /// Python's `(1+2j)`, or MLIR's `(1.0, 2.0)`, which stays in its parentheses.
    fn in_parentheses(&mut self) -> Result<Cow<'a, str>, String> {
        let whole = self.take(self.rest.find(')').ok_or("a `(` is not closed")? + 1);
        let is_python = whole.ends_with("j)") && !whole.contains(',');
        Ok(if is_python { whole[1..whole.len() - 1].replace(' ', "").into() } else { whole.into() })
    }

    /// NumPy pads a real part, as in `1. +2.j`, and people write `1 + 2j`.
    fn with_imaginary_part(&mut self, real: &'a str, start: &'a str, depth: usize) -> Cow<'a, str> {
        let signed = self.rest.trim_start_matches([' ', '\t', '\u{a0}']);
        let Some(after_sign) = signed.strip_prefix(['+', '-']) else { return real.into() };
        let unsigned = after_sign.trim_start();
        let (imaginary, rest) = unsigned.split_at(word_length(unsigned));
        let parts = [Some(real), imaginary.strip_suffix(['i', 'j', 'I', 'J'])];
        if !parts.iter().all(|part| part.is_some_and(|part| part.parse::<f64>().is_ok())) {
            return real.into();
        }
        if depth > 0 && unsigned.len() == after_sign.len() {
            self.joined.get_or_insert(&start[..start.len() - rest.len()]);
        }
        self.rest = rest;
        format!("{real}{}{imaginary}", &signed[..1]).into()
    }

    /// Where spaces part the values, only NumPy's own style shows that `1. -2.j` is one.
    fn refuse_doubtful_complex(&self) -> Result<(), String> {
        let Some(text) = self.joined.filter(|_| !self.has_commas) else { return Ok(()) };
        let has_two_floats = |word: &Cow<'_, str>| {
            [".", "nan", "inf"].iter().map(|mark| word.matches(mark).count()).sum::<usize>() == 2
        };
        if self.words.len() > 1 && self.words.iter().all(has_two_floats) {
            return Ok(());
        }
        let one: String = text.split_whitespace().collect();
        Err(format!("`{text}` may be one number or two: write {one}, or put a comma between"))
    }

    /// From after its `[`.
    fn list(&mut self, depth: usize) -> Result<Vec<u64>, String> {
        let (start, mut gaps, mut first) = (self.words.len(), Vec::new(), None);
        while !self.skip("]") {
            let shape = self.value(depth + 1)?;
            let first = first.get_or_insert_with(|| shape.clone());
            if shape != *first {
                return Err(format!("rows differ in shape: {first:?} and {shape:?}"));
            }
            gaps.push(match self.skip(",") {
                false => Gap::Space,
                true if self.rest.starts_with(char::is_whitespace) => Gap::CommaAndSpace,
                true => Gap::Comma,
            });
        }
        if let (Some([]), [between @ .., _]) = (first.as_deref(), &gaps[..]) {
            refuse_separators_in_numbers(&self.words[start..], between)?;
            self.has_commas |= between.iter().any(|&gap| gap != Gap::Space);
        }
        Ok([gaps.len() as u64].into_iter().chain(first.unwrap_or_default()).collect())
    }
}

/// `[1,5 2,5]` has decimal commas, and `[1,000]` and `[1,500, 2,500]` have thousands.
fn refuse_separators_in_numbers(row: &[Cow<'_, str>], gaps: &[Gap]) -> Result<(), String> {
    if gaps.contains(&Gap::Space) && gaps.iter().any(|&gap| gap != Gap::Space) {
        let way = "a row has commas between some values and only spaces between others. Use one \
                   or the other, and write a number as 1000.5";
        return Err(way.into());
    }
    let is_spaced = gaps.contains(&Gap::CommaAndSpace);
    for (pair, &gap) in row.windows(2).zip(gaps) {
        let (before, after) = (&pair[0], &pair[1]);
        let stands_out = after.starts_with('0') || (is_spaced && gap == Gap::Comma);
        if gap != Gap::CommaAndSpace && stands_out && could_be_thousands(before, after) {
            return Err(format!(
                "`{before}` and `{after}` may be one number: write {before}{after}, or put a comma \
                 and a space between"
            ));
        }
    }
    Ok(())
}

/// Up to a space or a mark, or to the end of a string in quotes.
fn word_length(text: &str) -> usize {
    let (mut quote, mut escaped) = (None, false);
    let end = text.find(|c: char| {
        let ends = quote.is_none() && (c.is_whitespace() || ",[]()>*".contains(c));
        quote = match quote {
            Some(open) => Some(open).filter(|_| c != open || escaped),
            None => "\"'".contains(c).then_some(c),
        };
        escaped = c == '\\' && !escaped;
        ends
    });
    end.unwrap_or(text.len())
}
