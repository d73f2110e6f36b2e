//! What `static/chart` draws.

use serde::Serialize;

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ChartSpec {
    pub x: ChartAxis,
    pub y: ChartAxis,
    /// Rising.
    pub xs: Vec<f64>,
    pub series: Vec<Series>,
    pub marks: Marks,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ChartAxis {
    pub label: &'static str,
    /// The base of a logarithmic axis.
    pub base: Option<u8>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Series {
    pub label: String,
    /// A value that is not finite is a gap.
    #[cfg_attr(test, schemars(with = "Vec<Option<f64>>"))]
    pub ys: Vec<f64>,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Marks {
    Line,
    Dots,
    /// For a few points, on an axis that includes zero.
    Both,
}
