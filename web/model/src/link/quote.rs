//! Lines of a link in words: as a title, and as a comment for a review tool.

use crate::{trace::Listing, units};
use lowerdeck_api::Diagnostic;
use lowerdeck_listing::{Change, Lines, Rows};

/// Of a text in which nothing is chosen.
const OPENING_ROWS: usize = 40;
/// Review tools refuse a comment of over 65,536 characters.
const MAX_BYTES: usize = 40_000;
/// A dense constant would be all of the comment.
const MAX_COLUMNS: usize = 1000;

/// `subject` is the link's own title.
pub fn title(subject: &str, listing: &Listing, lines: Option<Lines>) -> String {
    let name = &listing.step().name;
    let place = match &listing.base {
        _ if listing.foreign_base().is_some() => format!(" after {name}, compared with another"),
        Some(base) if base.index + 1 == listing.index => format!(": what {name} changed"),
        Some(base) => format!(" from {} to {name}", base.compiled.trace.steps[base.index].name),
        None if listing.index == 0 => ": the source".into(),
        None => format!(" after {name}"),
    };
    match lines.and_then(|lines| lines.within(listing.step().lines)) {
        Some(lines) if lines.first == lines.last => format!("{subject}{place}, line {lines}"),
        Some(lines) => format!("{subject}{place}, lines {lines}"),
        None => format!("{subject}{place}"),
    }
}

pub fn markdown(subject: &str, listing: &Listing, lines: Option<Lines>, url: &str) -> String {
    let lines = lines.and_then(|lines| lines.within(listing.step().lines));
    let rows = listing
        .base
        .as_ref()
        .map(|base| if lines.is_some() { base.diff.unfolded() } else { base.diff.inline() });
    let all: Vec<(&str, &str)> = match &rows {
        Some(rows) => rows.iter().map(|row| (sign(row.change), &*row.text)).collect(),
        None => listing.text.lines().map(|line| ("", line)).collect(),
    };
    let wanted = lines.and_then(|lines| all.get(Rows(rows.as_deref()).of(lines))).unwrap_or(&all);
    let is_opening = lines.is_none() && listing.base.is_none();
    let (mut code, mut quoted) = (String::new(), 0);
    for &(sign, text) in wanted.iter().take(if is_opening { OPENING_ROWS } else { usize::MAX }) {
        let end = text.floor_char_boundary(MAX_COLUMNS);
        code.extend([sign, &text[..end], if end < text.len() { "…\n" } else { "\n" }]);
        quoted += 1;
        if code.len() > MAX_BYTES {
            break;
        }
    }
    let language = if listing.base.is_some() { "diff" } else { listing.syntax().name() };
    let url = url.replace('(', "%28").replace(')', "%29");
    let title = inert(&title(subject, listing, lines));
    let mut parts = vec![format!("[{title}]({url})"), fenced(language, &code)];
    if quoted < wanted.len() {
        parts.push(format!("The link has {}.", units::count(wanted.len() - quoted, "more line")));
    }
    if let Some(Diagnostic { message, line, .. }) = listing.compiled.trace.first_error() {
        let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
        let message = &message[..message.floor_char_boundary(4 * MAX_COLUMNS)];
        parts.push(fenced("text", &format!("error: {place}{}\n", message.trim_end())));
    }
    let notes = listing.compiled.notes.iter().filter(|note| {
        note.step == listing.index
            && lines.is_none_or(|lines| (lines.first..=lines.last).contains(&note.line))
    });
    parts.extend(notes.map(|note| format!("> Line {}: {}", note.line, inert(&note.text))));
    parts.join("\n\n") + "\n"
}

fn fenced(language: &str, code: &str) -> String {
    // Only a run of backticks that is as long as the fence could close it.
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}{fence}")
}

fn sign(change: Change) -> &'static str {
    match change {
        Change::Removed => "-",
        Change::Added => "+",
        Change::Gap => "@@ ",
        Change::Same | Change::Filler => " ",
    }
}

/// As one line, so that it starts no block, and with no markup.
fn inert(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let escape = |c| r"\`*_[]<>&|~$".contains(c).then_some('\\').into_iter().chain([c]);
    line.chars().flat_map(escape).collect()
}
