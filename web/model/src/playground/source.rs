//! What a source says about how to compile it.

/// Whether `elem_type` stands where a type would. Plain MLIR has the word too: in comments, in
/// names, and as an attribute of `llvm.getelementptr` in generic form.
pub fn is_template(source: &str) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || "_.%@".contains(c);
    source.match_indices("elem_type").any(|(at, word)| {
        let (before, after) = (&source[..at], &source[at + word.len()..]);
        (before.ends_with('x') || !before.ends_with(is_name))
            && !after.starts_with(is_name)
            && !after.trim_start().starts_with('=')
            && !before.rsplit('\n').next().is_some_and(|line| line.contains("//"))
    })
}

/// Whether it starts as the text of a GraphDef does, after any comments.
pub fn is_graph(source: &str) -> bool {
    let mut lines = source.trim_start_matches('\u{feff}').lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    let field = first.split_once(['{', '<', ':']).map(|(name, _)| name.trim_end());
    field.is_some_and(|name| ["node", "library", "versions"].contains(&name))
}

/// The inputs that a comment gives, as one types them: `// inputs: [1, 2]; 3`.
pub fn inputs(source: &str) -> impl Iterator<Item = &str> {
    let line = source.lines().find_map(|line| line.strip_prefix("// inputs:"));
    line.into_iter().flat_map(|line| line.split(';').map(str::trim))
}

/// It has a command, and something for that to check.
pub fn is_test(text: &str) -> bool {
    text.contains("RUN:") && (text.contains("CHECK") || text.contains("expected-"))
}
