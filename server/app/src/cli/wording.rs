//! Messages name the request's fields. On the command line those are flags.

use super::terminal::printable;

/// Each with the words round it, where the name alone could be a user's own.
const FLAGS: [(&str, &str); 27] = [
    ("et `elem_type`", "et `--elem-type`"),
    ("et `output_type`", "et `--output-type`"),
    ("et `entry`", "et `--entry`"),
    ("et `cpu`", "et `--cpu`"),
    ("et `target`", "et `--target`"),
    ("et `part`", "et `--part`"),
    ("`part` counts", "`--part` counts"),
    ("`language` to", "`--language` to"),
    ("`source` or `kernel`", "a file or `--kernel`"),
    ("`run.simulate` (`--simulate`)", "`--simulate`"),
    ("`run.simulate`", "`--simulate`"),
    ("`simulate` stands", "`--simulate` stands"),
    ("`profile` samples", "`--profile` samples"),
    ("`specialize` is", "`--specialize` is"),
    ("`run.inputs`", "`--input`"),
    ("`run.repeat`", "`--repeat`"),
    ("`run.threads`", "`--threads`"),
    ("`print.elide`", "`--print-elide`"),
    ("`allow_unregistered`", "`--allow-unregistered`"),
    ("`fast_math`", "`--fast-math`"),
    ("`gpu_arch`", "`--gpu-arch`"),
    ("`llvm_passes`", "`--llvm-passes`"),
    ("`opt_level`", "`--opt-level`"),
    ("`split_marker`", "`--split-marker`"),
    ("`tile_size`", "`--tile-size`"),
    ("`unroll_factors`", "`--unroll-factors`"),
    ("`until`", "`--until`"),
];

/// A message as a terminal should get it.
pub fn worded(message: &str) -> String {
    FLAGS.iter().fold(printable(message), |text, (field, flag)| text.replace(field, flag))
}
