//! The locations that lead from what a tool prints back to the text that it was given.

use crate::{source::StringScanner, words::regex};
use regex::Regex;
use std::sync::LazyLock;

/// The file that they name.
pub const STDIN: &str = "<stdin>";

/// With spaces in place of the locations that a text spells out, so that its ops get their own.
pub fn without_locations(text: &str) -> String {
    static START: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)(?:^#[\w.$-]+ = |[ \t])loc\("));
    if !crate::has(text, "loc(") {
        return text.into();
    }
    let (mut blanked, mut strings) = (String::with_capacity(text.len()), StringScanner::default());
    for start in START.find_iter(text) {
        let before = text[..start.start()].trim_end();
        // After `=`, `[` or a comma it is an attribute's value.
        if start.start() < blanked.len()
            || strings.is_inside(text, start.start())
            || before.ends_with(['=', '[', ','])
        {
            continue;
        }
        let mut depth = 1;
        let end = text[start.end()..].match_indices(['(', ')', '\n']).find(|&(at, mark)| {
            let counts = !strings.is_inside(text, start.end() + at);
            depth += i32::from(counts && mark == "(") - i32::from(counts && mark == ")");
            depth == 0 || mark == "\n"
        });
        let end = end.map_or(text.len(), |(at, mark)| start.end() + at + usize::from(mark == ")"));
        blanked += &text[blanked.len()..start.start()];
        blanked += &" ".repeat(end - start.start());
    }
    blanked += &text[blanked.len()..];
    blanked
}

/// For each line of a dump that has its locations in line, the lines of the input that they name.
pub fn source_lines(dump: &str) -> Vec<Vec<u32>> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r#""{STDIN}":(\d+):"#)));
    let named = |line| PLACE.captures_iter(line).filter_map(|it| it[1].parse().ok()).collect();
    dump.lines().map(named).collect()
}
