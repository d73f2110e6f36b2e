//! To and from the views of `static/browser`.

use lowerdeck_api::browser::Section;
use serde::{Deserialize, Serialize};

/// What a person did in a view.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Deed {
    /// Asked for these lines to be the address's.
    Anchor(u32, u32),
    /// A line and a column, as are those of `Uses`.
    Choose(u32, u32),
    Uses(u32, u32),
    /// The line at the top, and the one that is being read.
    Scroll(f64, u32),
    Edit(String),
}

/// What can be folded in a file: lines from a first to a last, and `#ifdef` sections.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Structure {
    pub folds: Vec<(u32, u32)>,
    pub sections: Vec<Section>,
}
