//! The one comparison: the function, its routes, and the commands that use it.

mod commands;
mod elements;
mod printed;
mod routes;

use lowerdeck_api::{
    Request, Run, Trace,
    agreement::{Agreement, Tolerance},
};
use lowerdeck_studies::Side;
pub use routes::agreement;

/// Of two runs that took no inputs, and returned.
fn of_runs(runs: [Run; 2], tolerance: Tolerance) -> Agreement {
    let (request, trace) = (&Request::default(), &Trace::default());
    let [a, b] = &runs.map(|run| Run { calls: 1, ..run });
    lowerdeck_studies::agreement::of(
        [("A", a), ("B", b)].map(|(name, run)| Side { name, request, trace, run }),
        tolerance,
    )
}

/// Gives `count` ones, with `value` in their place at one index.
pub fn ones_but(count: usize, index: usize, value: &str) -> String {
    let ty = format!("tensor<{count}xf32>");
    format!(
        "func.func @main() -> {ty} {{
           %one = arith.constant 1.0 : f32
           %odd = arith.constant {value} : f32
           %at = arith.constant {index} : index
           %empty = tensor.empty() : {ty}
           %ones = linalg.fill ins(%one : f32) outs(%empty : {ty}) -> {ty}
           %all = tensor.insert %odd into %ones[%at] : {ty}
           return %all : {ty}
         }}"
    )
}
