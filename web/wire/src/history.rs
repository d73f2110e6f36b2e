//! What `static/drafts` does to the browser's history.

use serde::Serialize;

/// `open` is as `push`, to another text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Move {
    Replace,
    Push,
    Open,
}
