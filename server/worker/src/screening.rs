//! The limits that a request can be held to at a glance, before it gets a job.

use crate::{Limits, limits::mebibytes};
use lowerdeck_api::{Diagnostic, Language, Limit, Position, Request, Rewrites, element_count};

/// The error for the first limit that a request is over.
pub fn refusal(request: &Request, limits: &Limits) -> Option<Diagnostic> {
    // A log is never parsed, and is bounded by the size of a request.
    let source = request.source.as_deref().filter(|_| request.language != Language::Log);
    let source = source.unwrap_or_default();
    if source.len() as u64 > limits.source {
        let limit = mebibytes(limits.source);
        return Some(Diagnostic::over(
            Limit::Source,
            format!("The source is over the size limit of {limit} (`--max-source`)."),
        ));
    }
    if let Some(position) = too_deep(source, limits.nesting) {
        let message = format!(
            "The source is over the nesting limit of {} brackets (`--max-nesting`).",
            limits.nesting
        );
        return Some(Diagnostic::over(Limit::Nesting, message).at(Some(position)));
    }
    if let Some(error) = request.rewrites.as_ref().and_then(|it| of_rewrites(&it.text, limits)) {
        return Some(error.of_the_rewrites());
    }
    request.run.iter().flat_map(|run| &run.inputs).zip(1..).find_map(|(input, number)| {
        let width = input.dtype.map_or(1, |dtype| dtype.bytes() as u64);
        let bytes = element_count(&input.given_shape()?).and_then(|count| count.checked_mul(width));
        bytes.is_none_or(|bytes| bytes > limits.tensor).then(|| {
            let limit = mebibytes(limits.tensor);
let size = bytes.map(|it| format!(" It takes at least {}.", mebibytes(it))).unwrap_or_default();
 let error = Diagnostic::over(Limit::Tensor, format!("Input {number} is over the tensor size limit of {limit} (`--max-tensor`).{size}"));
            error.with_facts(|it| it.input = Some(number - 1))
        })
    })
}

fn of_rewrites(text: &str, limits: &Limits) -> Option<Diagnostic> {
    let (which, limit, position) = if text.len() > Rewrites::MAX_BYTES {
        let limit = format!("size limit of {} KiB", Rewrites::MAX_BYTES >> 10);
        (Limit::Rewrites, limit, None)
    } else {
        let limit = format!("nesting limit of {} brackets (`--max-nesting`)", limits.nesting);
        (Limit::Nesting, limit, Some(too_deep(text, limits.nesting)?))
    };
    Some(Diagnostic::over(which, format!("The rewrites are over the {limit}.")).at(position))
}

/// MLIR's parser and printer recurse, and would overflow their stack.
fn too_deep(source: &str, limit: usize) -> Option<Position> {
    let (mut brackets, mut angles) = (0usize, 0usize);
    source.lines().zip(1..).find_map(|(text, line)| {
        let (bytes, mut at) = (text.as_bytes(), 0);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'"' => at = end_of_string(bytes, at + 1),
                b'/' if bytes.get(at + 1) == Some(&b'/') => break,
                b'(' | b'[' | b'{' => brackets += 1,
                b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
                b'<' if bytes.get(at + 1) != Some(&b'=') => angles += 1,
                b'>' if !text[..at].ends_with('-') => angles = angles.saturating_sub(1),
                _ => {}
            }
            if brackets + angles > limit {
                return Some(Position { line, column: text[..at].chars().count() + 1 });
            }
            at += 1;
        }
        None
    })
}

/// Where the string that `at` is in has its closing quote, or past the end.
fn end_of_string(line: &[u8], mut at: usize) -> usize {
    while let Some(next) = line.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if line[at + next] == b'"' {
            return at + next;
        }
        at += next + 2;
    }
    line.len()
}
