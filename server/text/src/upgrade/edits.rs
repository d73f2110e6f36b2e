//! The fewest edits that turn a piece of text into another, so that its layout and comments stay.

use crate::tokens::Tokens;
use std::ops::Range;

/// Past this, what lies between the common start and the common end is replaced as one.
const MAX_COMPARISONS: usize = 100_000;

/// The indices of a longest run of tokens that both have, in order.
fn common(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    let front = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[front..].iter().rev().zip(new[front..].iter().rev());
    let back = ends.take_while(|(a, b)| a == b).count();
    let (a, b) = (&old[front..old.len() - back], &new[front..new.len() - back]);
    let mut pairs: Vec<_> = (0..front).map(|index| (index, index)).collect();
    if a.len() * b.len() <= MAX_COMPARISONS {
        let mut longest = vec![vec![0_u32; b.len() + 1]; a.len() + 1];
        for (i, j) in (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j))).rev() {
            longest[i][j] = match a[i] == b[j] {
                true => longest[i + 1][j + 1] + 1,
                false => longest[i + 1][j].max(longest[i][j + 1]),
            };
        }
        let (mut i, mut j) = (0, 0);
        while i < a.len() && j < b.len() {
            if a[i] == b[j] {
                pairs.push((front + i, front + j));
                (i, j) = (i + 1, j + 1);
            } else if longest[i + 1][j] >= longest[i][j + 1] {
                i += 1;
            } else {
                j += 1;
            }
        }
    }
    pairs.extend((1..=back).rev().map(|from_end| (old.len() - from_end, new.len() - from_end)));
    pairs
}

/// `code` is `text` with spaces for comments. A new line in `new` is indented by `margin`.
pub fn between(text: &str, code: &str, piece: Range<usize>, new: &str, margin: &str) -> Vec<Edit> {
    let (old, new) = (Tokens::new(&code[piece.clone()]), Tokens::new(new.trim()));
    let pairs = common(&old.texts().collect::<Vec<_>>(), &new.texts().collect::<Vec<_>>());
    let gap = |tokens: &Tokens<'_>, from: usize, to: usize| {
        let start = from.checked_sub(1).map_or(0, |before| tokens.all[before].end());
        start..tokens.all.get(to).map_or(tokens.text.len(), |token| token.start)
    };
    let (mut edits, mut from) = (Vec::new(), (0, 0));
    for to in pairs.into_iter().chain([(old.all.len(), new.all.len())]) {
        if to != from {
            let range = gap(&old, from.0, to.0);
            let range = piece.start + range.start..piece.start + range.end;
            edits.push(replace(text, code, range, &new.text[gap(&new, from.1, to.1)], margin));
        }
        from = (to.0 + 1, to.1 + 1);
    }
    edits
}

fn replace(text: &str, code: &str, mut old: Range<usize>, new: &str, margin: &str) -> Edit {
    // A rule's own line breaks are for its readers. A function asks for one with a form feed.
    let mut new = new.replace('\x0c', "\0");
    let spaced = |is: bool| if is { " " } else { "" };
    let (leads, trails) =
        (new.starts_with(char::is_whitespace), new.ends_with(char::is_whitespace));
    let words = new.split_whitespace().collect::<Vec<_>>().join(" ");
    new = [spaced(leads), &words, spaced(trails && !words.is_empty())].concat();

    let space_after = code[old.clone()].len() - code[old.clone()].trim_end().len();
    if code[old.end - space_after..old.end].contains('\n') {
        old.end -= space_after;
        new.truncate(new.trim_end().len());
    }
    let space_before = code[old.clone()].len() - code[old.clone()].trim_start().len();
    let is_break = code[old.start..old.start + space_before].contains('\n');
    if is_break || (space_before > 0 && new.starts_with(' ')) {
        old.start += space_before;
        new = new.trim_start().to_owned();
    }
    let lines = text[old.clone()].lines().zip(code[old.clone()].lines());
    let comments = lines.filter_map(|(line, code)| line.get(code.trim_end().len()..));
    let comments = comments.map(str::trim).filter(|comment| comment.starts_with("//"));
    let kept: String = comments.map(|comment| format!(" {comment}\0")).collect();
    Edit { old, new: (kept + &new).replace('\0', &format!("\n{margin}  ")) }
}

pub struct Edit {
    pub old: Range<usize>,
    pub new: String,
}
