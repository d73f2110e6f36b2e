//! Lists of sizes, and the thousands separators that could pass for their commas.

pub fn sizes(text: &str) -> Result<Vec<u64>, String> {
    let size = |size: &str| match size.parse() {
        Ok(_) if size.len() > 1 && size.starts_with('0') => {
            Err(format!("`{size}` is not a size: write a number with no separators, as in 2x1000"))
        }
        parsed => parsed.map_err(|_| format!("`{size}` is not a size: write 2x3")),
    };
    let sizes = text.split(|c: char| c.is_whitespace() || "xX×,[]()".contains(c));
    sizes.filter(|size| !size.is_empty()).map(size).collect()
}

/// `1,500` may be one size or two. In brackets, or with a space after its comma, it is two.
pub fn refuse_thousands(text: &str) -> Result<(), String> {
    for part in text.split(['x', 'X', '×']).map(str::trim) {
        let groups: Vec<_> = part.split(|c: char| c == ',' || c.is_whitespace()).collect();
        if groups.windows(2).all(|pair| could_be_thousands(pair[0], pair[1])) && groups.len() > 1 {
            let (one, several) = (groups.concat(), groups.join("x"));
            return Err(match sizes(part) {
                Ok(_) => format!("`{part}` may be one size or several: write {one} or {several}"),
                Err(_) => format!("write `{part}` with no separators: {one}"),
            });
        }
    }
    Ok(())
}

/// Whether a separator between these two could stand inside one number.
pub fn could_be_thousands(before: &str, after: &str) -> bool {
    let has_digits = |text: &str, least| {
        (least..=3).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
    };
    let (before, after) =
        (before.trim_start_matches('-'), after.split('.').next().unwrap_or(after));
    before != "0" && has_digits(before, 1) && has_digits(after, 3)
}
