//! A user's own rewrites, which become a step of the pipeline.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rewrites {
    pub language: RewriteLanguage,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum RewriteLanguage {
    #[default]
    #[serde(alias = "PDLL")]
    Pdll,
    /// A script in the transform dialect.
    #[serde(alias = "Transform")]
    Transform,
}

impl Rewrites {
    /// The pass that applies them, and its step.
    pub const PASS: &str = "apply-rewrites";
    pub const MAX_BYTES: usize = 256 << 10;

    /// A blank text is no rewrites.
    pub fn is_blank(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || c == '\u{feff}')
    }
}

impl RewriteLanguage {
    /// Of a file in this language.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Pdll => "pdll",
            Self::Transform => "mlir",
        }
    }
}
