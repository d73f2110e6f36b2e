//! What `static/graph` draws.

use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GraphSpec {
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GraphNode {
    pub values: String,
    pub name: String,
    pub line: usize,
    /// Lines to stand under its label.
    pub facts: Vec<String>,
}

/// Between the indices of two nodes.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GraphEdge {
    pub from: usize,
    pub to: usize,
    /// Else it passes control.
    pub is_value: bool,
}
