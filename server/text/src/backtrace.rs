//! The calls of a process that has crashed, as LLVM's tools print them and our jobs do.

use crate::words::regex;
use regex::Regex;
use std::sync::LazyLock;

const MAX_FRAMES: usize = 40;
const MAX_FRAME_BYTES: usize = 300;
/// The handler of the signal comes first, in no more frames than this, and then libc's way into it.
const OF_THE_HANDLER: usize = 4;

/// `3  libMLIR.so.22.1 0x00007f01 mlir::Pass::run() + 52`
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?<number>\d+) +(?<file>\S+) +0x[0-9a-f]+(?: (?<symbol>.*?)(?: \+ \d+)?)?\s*$")
});

/// Each call's symbol, or else its file, from the one that crashed outwards. Then all that is not
/// of the backtrace.
pub fn split(printed: &str) -> (Vec<String>, String) {
    let (mut frames, mut rest) = (Vec::<String>::new(), String::new());
    for line in printed.lines() {
        let Some(found) = FRAME.captures(line) else {
            rest.extend([line, "\n"].into_iter().filter(|_| !line.starts_with("Stack dump")));
            continue;
        };
        let (file, symbol) = (&found["file"], found.name("symbol").map(|it| it.as_str()));
        let symbol = symbol.filter(|it| !it.is_empty()).unwrap_or(file);
        let is_early = found["number"].parse().is_ok_and(|it: usize| it <= OF_THE_HANDLER);
        if file.starts_with("libc.so") && (is_early || frames.is_empty()) {
            frames.clear();
        } else if frames.last().is_none_or(|last| last != symbol) {
            frames.push(shortened(symbol));
        }
    }
    frames.truncate(MAX_FRAMES);
    (frames, rest)
}

/// The name of a template's function may fill a page.
pub fn shortened(symbol: &str) -> String {
    let end = symbol.floor_char_boundary(MAX_FRAME_BYTES);
    format!("{}{}", &symbol[..end], if end < symbol.len() { "..." } else { "" })
}
