//! What a template's text says of its ops.

/// Each use of a TensorFlow op: `tf.Tanh`.
pub fn tf_ops(source: &str) -> Vec<&str> {
    let is_op = |word: &&str| {
        word.strip_prefix("tf.").is_some_and(|name| name.starts_with(char::is_uppercase))
    };
    words(source).filter(is_op).collect()
}

/// Whether the only TensorFlow op is all of a public function, from its argument to its result.
pub fn is_one_unary_op(source: &str) -> bool {
    let [op] = tf_ops(source)[..] else { return false };
    let words: Vec<_> = words(source).collect();
    let mut functions = words.split(|&word| word == "func.func");
    functions.find(|words| words.contains(&op)).is_some_and(|words| {
        let values: Vec<_> = words.iter().filter(|word| word.starts_with('%')).collect();
        words[0] != "private" && matches!(values[..], [x, y, used, out] if x == used && y == out)
    })
}

/// The names and keywords outside comments.
fn words(source: &str) -> impl Iterator<Item = &str> {
    let code = source.lines().filter_map(|line| line.split("//").next());
    let words =
        code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_.%".contains(c)));
    words.filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_op_is_alone_only_if_it_is_all_that_the_entry_does() {
        for (head, body, is_alone) in [
            ("@f(%x: !t)", r#"%y = "tf.Exp"(%x) return %y"#, true),
            ("@f(%x: !t)", "// tf.Log\n%y = \"tf.Exp\"(%x) return %y", true),
            ("@f(%x: !t)", r#"%y = "tf.Exp"(%x) return %x"#, false),
            ("@f(%x: !t)", r#"%y = "tf.Exp"(%x) %z = "tf.Neg"(%y) return %z"#, false),
            ("@f(%x: !t)", r#"%y = "tf.Exp"(%x) %z = math.sin %y return %z"#, false),
            ("private @f(%x: !t)", r#"%y = "tf.Exp"(%x) return %y"#, false),
            ("@f(%x: !t)", "return %x", false),
        ] {
            let source = format!("func.func {head} attributes {{tf_entry}} {{\n{body}\n}}");
            assert_eq!(is_one_unary_op(&source), is_alone, "{source}");
        }
    }
}
