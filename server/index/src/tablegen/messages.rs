//! Reads what TableGen prints. It gives only prose, and nothing else here knows its wordings.

use lowerdeck_api::Severity;
use regex::Regex;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MessageKind {
    MissingInclude,
    /// The parser met something that begins no statement.
    UnexpectedToken,
    Other,
}

const WORDINGS: [(&str, MessageKind); 2] = [
    ("include file", MessageKind::MissingInclude),
    ("Unexpected token", MessageKind::UnexpectedToken),
];

pub struct Message<'a> {
    pub kind: MessageKind,
    pub severity: Severity,
    pub text: &'a str,
    /// A file on disk, a line, and a column in bytes.
    pub place: Option<(&'a str, u32, usize)>,
    /// The line of the first file whose `include` led there.
    pub included_at: Option<u32>,
    /// The line that it quotes, and the offset of the caret under that.
    pub quote: Option<(&'a str, usize)>,
}

static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:(/.*?):(\d+):(\d+): |<unknown>:0: |LLVM )?(error|ERROR|warning|note): (.*)";
    Regex::new(pattern).expect("a valid pattern")
});

pub fn messages(printed: &str) -> Vec<Message<'_>> {
    let (mut found, mut included_at) = (Vec::new(), None);
    let mut lines = printed.lines();
    while let Some(line) = lines.next() {
        if let Some(place) = line.strip_prefix("Included from ") {
            included_at = included_at.or_else(|| place.rsplit(':').nth(1)?.parse().ok());
        } else if let Some(parts) = MESSAGE.captures(line) {
            let part = |index| parts.get(index).map_or("", |part| part.as_str());
            let severity = match part(4) {
                "warning" => Severity::Warning,
                "note" => Severity::Note,
                _ => Severity::Error,
            };
            let numbers = part(2).parse().ok().zip(part(3).parse().ok());
            let place = numbers.map(|(line, column)| (part(1), line, column));
            let mut below = lines.clone().skip_while(|line| line.is_empty());
            let quote = below.next().zip(below.next().and_then(|line| line.find('^')));
            let included_at = included_at.take();
            let known = WORDINGS.iter().find(|(wording, _)| part(5).contains(wording));
            let kind = known.map_or(MessageKind::Other, |(_, kind)| *kind);
            found.push(Message { kind, severity, text: part(5), place, included_at, quote });
        }
    }
    found
}
