//! The lines that an address's fragment names.

/// The first and the last line of `L12` or `L12-L20`. Other browsers' `12` and `L12-20` work too.
pub fn parse(fragment: &str) -> Option<(u32, u32)> {
    let number = |text: &str| text.trim_start_matches(['L', 'l']).parse().ok().filter(|&n| n > 0);
    let (from, to) = fragment.split_once('-').unwrap_or((fragment, fragment));
    let (from, to): (u32, u32) = (number(from)?, number(to)?);
    Some((from.min(to), from.max(to)))
}

pub fn fragment(first: u32, last: u32) -> String {
    if first == last { format!("L{first}") } else { format!("L{first}-L{last}") }
}
