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

/// The first `// RUN:` command that calls an `opt` tool, with the lines that continue it.
pub fn run_line(source: &str) -> Option<String> {
    let is_run = |line: &&str| {
        line.strip_prefix("//").is_some_and(|comment| comment.trim_start().starts_with("RUN:"))
    };
    let lines: Vec<_> = source.lines().map(str::trim).filter(is_run).collect();
    let commands = lines.split_inclusive(|line| !line.ends_with('\\'));
    commands.map(|lines| lines.join("\n")).find(|command| command.contains("-opt"))
}
