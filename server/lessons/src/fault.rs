//! What is wrong with a lesson's file.

#[derive(Debug)]
pub struct Fault {
    pub line: usize,
    pub cause: Cause,
}

impl Fault {
    pub(crate) fn at(line: usize, cause: Cause) -> Self {
        Self { line, cause }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("this is not UTF-8; save the file as UTF-8")]
    NotUtf8,
    #[error("a lesson begins with its title, as `# Title`")]
    NoTitle,
    #[error("the settings are not TOML: {}", .0.message())]
    NotToml(Box<toml::de::Error>),
    #[error("`{key}`: {}", .error.message())]
    Setting { key: String, error: Box<toml::de::Error> },
    #[error("`keep`: the example before has no `{key}`")]
    NothingToKeep { key: String },
    #[error("`tolerance`: it is from 0 up")]
    Tolerance,
    #[error("`trials`: with neither these nor `rules`, any answer passes")]
    NoDemands,
    #[error("`speedup`: it needs `trials`, the last of which is timed")]
    NothingToTime,
    #[error("name this block's language: mlir, graphdef, pipeline, pdll, transform or tablegen")]
    NoLanguage,
    #[error("`{role}` means nothing here; an exercise's blocks may be `start` or `solution`")]
    UnknownRole { role: String },
    #[error("a `{role}` must come right after an `exercise` block")]
    StrayRole { role: String },
    #[error("an exercise needs two blocks after it, as `mlir start` and `mlir solution`")]
    NoStartOrSolution,
    #[error("its `start` and `solution` are in two languages")]
    TwoLanguages,
    #[error("it has no program; put an `mlir` block right after it")]
    NoProgram,
    /// The server would refuse the request that its settings make.
    #[error("{0}")]
    Request(Box<dyn std::error::Error + Send + Sync>),
    #[error(
        "write a stop as \"- `STEP` diff at `TEXT`: A sentence.\" `diff` and `at` are optional"
    )]
    Stop,
}
