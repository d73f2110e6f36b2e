//! What a tool says of itself.

use itertools::Itertools;
use lowerdeck_api::{PassInfo, PassOption};

/// From `--version`.
pub fn version(printed: &str) -> String {
    printed
        .lines()
        .map(str::trim)
        .filter(|it| it.to_lowercase().contains("version"))
        .take(3)
        .join("; ")
}

/// From `--help`, which lists them apart from the flags that are no passes, and further in.
pub fn passes(help: &str) -> Vec<PassInfo> {
    let (mut passes, mut in_pipelines) = (Vec::<PassInfo>::new(), None);
    for line in help.lines() {
        let (text, margin) = (line.trim(), line.len() - line.trim_start().len());
        let (flag, said) =
            text.split_once(" - ").map_or((text, ""), |it| (it.0.trim(), it.1.trim()));
        match (margin, flag.strip_prefix("--"), in_pipelines) {
            (4, ..) if text == "Passes:" || text == "Pass Pipelines:" => {
                in_pipelines = Some(text != "Passes:")
            }
            (..=2, Some(_), _) => in_pipelines = None,
            (6, Some(name), Some(is_pipeline)) => passes.push(PassInfo {
                name: name.into(),
                summary: said.into(),
                is_pipeline,
                ..PassInfo::default()
            }),
            (8, Some(option), Some(_)) if let Some(pass) = passes.last_mut() => {
                let (name, kind) = option.split_once('=').unwrap_or((option, "bool"));
                let (name, kind) = (name.into(), kind.trim_matches(['<', '>']).into());
                pass.options.push(PassOption {
                    name,
                    kind,
                    description: said.into(),
                    ..PassOption::default()
                });
            }
            _ => {}
        }
    }
    passes
}
