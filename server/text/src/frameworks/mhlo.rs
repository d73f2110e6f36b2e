//! MHLO in StableHLO's words. StableHLO began as a copy of it, and they differ in little but spelling.

use crate::{
    upgrade::{Edit, Upgrade},
    words::regex,
};
use itertools::Itertools;
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// MHLO has these as dense tensors.
const LISTS: &str = "broadcast_dimensions|broadcast_sizes|dimensions|permutation|start_indices|\
    limit_indices|strides|slice_sizes|edge_padding_low|edge_padding_high|interior_padding|\
    window_dimensions|window_strides|base_dilations|window_dilations|lhs_dilation|rhs_dilation|\
    window_reversal|fft_length|known_expanding_dimensions|known_nonexpanding_dimensions";

static SPELLINGS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        &[
            r"\b(?<list>LISTS) = dense<\[?(?<items>[^<>\[\]]*)\]?> : tensor<(?<count>\d{1,3})x(?<of>i64|i1)>",
            r#"\b(?<key>comparison_direction|compare_type|fft_type) = "(?<word>[A-Z]+)""#,
            r#"\bprecision_config = \[(?<precisions>"[A-Z", ]+)\]"#,
            r#"#mhlo<"(?<quoted>[\w ]+)">"#,
            r"\bmhlo\.erf (?<operand>%[\w.#$-]+) : (?<type>tensor<[^>]*>)",
            r"\bmhlo\.(?:convert|copy)\((?<bracketed>%[\w.#$-]+)\)",
            r"\bmhlo(?<op>\.[a-z_-]+|<)",
        ]
        .join("|")
        .replace("LISTS", LISTS),
    )
});

/// The edits that make StableHLO of it.
pub fn as_stablehlo(text: &str) -> Upgrade {
    let edit = |found: Captures<'_>| Edit { old: found.get_match().range(), new: respelt(&found) };
    Upgrade { edits: SPELLINGS.captures_iter(text).map(edit).collect(), notes: Vec::new() }
}

fn respelt(found: &Captures<'_>) -> String {
    let has = |name| found.name(name).map(|it| it.as_str());
    if let Some(list) = has("list") {
        // One item may stand for all.
        let items = found["items"]
            .split(',')
            .map(str::trim)
            .cycle()
            .take(found["count"].parse().unwrap_or(0))
            .join(", ");
        return format!(
            "{list} = array<{}{}{items}>",
            &found["of"],
            if items.is_empty() { "" } else { ": " }
        );
    }
    match () {
        () if let Some(key) = has("key") => {
            format!(
                "{key} = #stablehlo<{} {}>",
                key.replace("compare_", "comparison_"),
                &found["word"]
            )
        }
        () if let Some(all) = has("precisions") => {
            let each = all
                .split(',')
                .map(|it| format!("#stablehlo<precision {}>", it.trim_matches(['"', ' '])));
            format!("precision_config = [{}]", each.format(", "))
        }
        () if let Some(body) = has("quoted") => format!("#stablehlo<{body}>"),
        () if let Some(operand) = has("operand") => {
            format!("chlo.erf {operand} : {0} -> {0}", &found["type"])
        }
        () if let Some(operand) = has("bracketed") => format!("stablehlo.convert {operand}"),
        () => match &found["op"] {
            ".copy" => "stablehlo.convert".into(),
            ".erf" => "chlo.erf".into(),
            op => format!("stablehlo{}", op.replace('-', "_")),
        },
    }
}
