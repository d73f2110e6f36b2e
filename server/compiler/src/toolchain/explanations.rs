//! What each step does and why it comes where it does, from `explanations.toml`.

use lowerdeck_api::{PassInfo, PassList};
use serde::Deserialize;
use std::{collections::BTreeMap, sync::LazyLock};

#[derive(Deserialize)]
struct File {
    steps: BTreeMap<String, String>,
    passes: BTreeMap<String, String>,
}

/// The steps that have an explanation, with nothing but that. It is safe outside a job.
pub fn explanations() -> &'static PassList {
    static ALL: LazyLock<PassList> = LazyLock::new(|| {
        let file: File = toml::from_str(include_str!("explanations.toml")).expect("it is ours");
        let info = |(name, explanation)| PassInfo { name, explanation, ..PassInfo::default() };
        let [passes, other_steps] =
            [file.passes, file.steps].map(|table| table.into_iter().map(info).collect());
        PassList { passes, other_steps }
    });
    &ALL
}
