//! JSON as Python writes it.

use lowerdeck_text::has;
use std::borrow::Cow;

const CONSTANTS: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

/// Puts quotes round a bare `NaN`, `Infinity` or `-Infinity`, which a tensor then reads.
pub fn with_constants_quoted(text: Cow<'_, str>) -> Cow<'_, str> {
    if !(has(&text, "NaN") || has(&text, "Infinity")) {
        return text;
    }
    let (mut quoted, mut copied, mut in_string, mut at) = (String::new(), 0, false, 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        let mut length = 1;
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => length = 2,
            b'N' | b'I' | b'-' if !in_string => {
                if let Some(constant) = CONSTANTS.iter().find(|it| text[at..].starts_with(*it)) {
                    quoted.extend([&text[copied..at], "\"", constant, "\""]);
                    (length, copied) = (constant.len(), at + constant.len());
                }
            }
            _ => {}
        }
        at += length;
    }
    if copied == 0 { text } else { (quoted + &text[copied..]).into() }
}
