//! What a stop or a rule looks for in a trace, and does not find.

#[derive(Debug, thiserror::Error)]
pub enum Missing {
    #[error("There is no step `{key}`. The steps are: {}.", .names.join(", "))]
    Step { key: String, names: Vec<String> },
    #[error("Nothing was run.")]
    Run,
    #[error("There are no rewrites.")]
    Rewrites,
    #[error("There is no error.")]
    Error,
}
