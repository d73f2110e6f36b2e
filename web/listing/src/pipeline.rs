//! A pipeline as a list of passes that can be edited, and written back.
//!
//! A pass that is switched off is a comment, which the server skips. So the text holds it too.

use std::fmt;

const MODULE: &str = "builtin.module";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pass {
    /// The ops that it is nested under, below the outer module.
    pub anchors: Vec<String>,
    pub name: String,
    /// Each as written: `tile-size=4`, or a bare `full-unroll`.
    options: Vec<String>,
    pub off: bool,
}

impl Pass {
    pub fn new(name: &str, anchor: Option<&str>) -> Self {
        let anchors = anchor.filter(|&anchor| anchor != MODULE).into_iter().map(Into::into);
        Self { anchors: anchors.collect(), name: name.into(), ..Self::default() }
    }

    pub fn options(&self) -> String {
        self.options.join(" ")
    }

    /// Empty if the option is not set.
    pub fn option(&self, name: &str) -> &str {
        let mut options = self.options.iter().map(|it| split_option(it));
        options.rfind(|option| option.0 == name).map_or("", |option| option.1)
    }

    /// An empty value unsets it.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), &'static str> {
        let value = value.trim();
        let words = split_options(value).ok_or("It has a brace or a quote that is not closed.")?;
        let place = self.options.iter().position(|option| split_option(option).0 == name);
        self.options.retain(|option| split_option(option).0 != name);
        let option = match words.len() {
            0 => return Ok(()),
            1 => format!("{name}={value}"),
            _ if value.contains(", ") => format!("{name}={}", value.replace(", ", ",")),
            _ => format!("{name}={{{value}}}"),
        };
        self.options.insert(place.unwrap_or(self.options.len()), option);
        Ok(())
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.anchors.iter().try_for_each(|anchor| write!(f, "{anchor}("))?;
        f.write_str(&self.name)?;
        if !self.options.is_empty() {
            write!(f, "{{{}}}", self.options())?;
        }
        f.write_str(&")".repeat(self.anchors.len()))
    }
}

/// One pass to a line.
pub fn write(passes: &[Pass]) -> String {
    let line = |(index, pass): (usize, &Pass)| {
        let comma = if passes[index + 1..].iter().any(|later| !later.off) { "," } else { "" };
        format!("  {}{pass}{comma}\n", if pass.off { "// " } else { "" })
    };
    format!("{MODULE}(\n{})", passes.iter().enumerate().map(line).collect::<String>())
}

/// Reads `builtin.module(...)`. The other spellings are the server's to read.
pub fn read(text: &str) -> Option<Vec<Pass>> {
    read_list(text.trim().strip_prefix(MODULE)?.trim_start().strip_prefix('(')?.strip_suffix(')')?)
}

fn read_list(mut rest: &str) -> Option<Vec<Pass>> {
    let (mut passes, mut anchors) = (Vec::new(), Vec::new());
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        if let Some(comment) = rest.strip_prefix("//") {
            let line;
            (line, rest) = comment.split_once('\n').unwrap_or((comment, ""));
            if let Some([pass]) = read_list(line.trim_start_matches(['/', ' '])).as_deref() {
                let anchors = [&anchors[..], &pass.anchors].concat();
                passes.push(Pass { anchors, off: true, ..pass.clone() });
            }
            continue;
        }
        let is_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let (name, after) = rest.split_at(rest.find(|c| !is_name(c)).unwrap_or(rest.len()));
        rest = after.trim_start();
        match (name, rest.chars().next()) {
            ("", None) => return anchors.is_empty().then_some(passes),
            ("", Some(')')) => drop(anchors.pop()?),
            ("", _) => return None,
            (_, Some('(')) => anchors.push(name.to_owned()),
            (_, next) => {
                let mut options = Vec::new();
                if next == Some('{') {
                    let mut depth = 0;
                    let end = rest.find(|c| {
                        depth += i32::from(c == '{') - i32::from(c == '}');
                        depth == 0
                    })?;
                    (options, rest) = (split_options(&rest[1..end])?, &rest[end + 1..]);
                }
                passes.push(Pass {
                    anchors: anchors.clone(),
                    name: name.into(),
                    options,
                    off: false,
                });
                continue;
            }
        }
        rest = &rest[1..];
    }
}

fn split_option(option: &str) -> (&str, &str) {
    option.split_once('=').unwrap_or((option, "true"))
}

/// Cuts at the spaces outside braces and quotes, which have to be closed.
fn split_options(text: &str) -> Option<Vec<String>> {
    let mut open = Vec::new();
    let mut is_sound = true;
    let words = text.split(|c: char| {
        match (c, open.last()) {
            (_, Some(&closer)) if c == closer => drop(open.pop()),
            (_, Some('"' | '\'')) => {}
            ('"' | '\'', _) => open.push(c),
            ('{', _) => open.push('}'),
            ('}', _) => is_sound = false,
            _ => {}
        }
        c.is_whitespace() && open.is_empty()
    });
    let words = words.filter(|word| !word.is_empty()).map(|it| it.replace('\n', " ")).collect();
    (is_sound && open.is_empty()).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nesting_is_flattened_and_a_comment_is_a_pass_that_is_off() {
        let text = "builtin.module(cse, // just a remark
            func.func(a{x=1 y={b{z=2} c}},
            // b
            ), // gpu.module(d)
        )";
        let written = "builtin.module(
  cse,
  func.func(a{x=1 y={b{z=2} c}})
  // func.func(b)
  // gpu.module(d)
)";
        let passes = read(text).unwrap();
        assert_eq!(write(&passes), written);
        assert_eq!(read(written).unwrap(), passes);
    }

    #[test]
    fn other_spellings_and_mistakes_are_not_read() {
        for text in ["--cse", "builtin.module(a{)", "builtin.module(f(a)", "builtin.module(a))"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn options() {
        let mut pass = read("builtin.module(a{full n=1 s='x y'})").unwrap().remove(0);
        assert_eq!(["full", "s", "other"].map(|name| pass.option(name)), ["true", "'x y'", ""]);
        for (name, value) in [("full", ""), ("n", "2, 3"), ("t", "p q")] {
            pass.set_option(name, value).unwrap();
        }
        assert!(pass.set_option("n", "},cse{").is_err());
        assert_eq!(pass.to_string(), "a{n=2,3 s='x y' t={p q}}");
    }
}
