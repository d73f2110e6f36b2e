//! Schedules for structured ops, and the tools round them. `generated` holds their answers.

mod scripts;
mod sums;
mod tools;
mod when;

/// `c + a b`, for operands such as `tensor<8x8xf32>`.
fn matmul(of: &str) -> String {
    let result = if of.starts_with("tensor") { "%sum = " } else { "" };
    let (arrow, returned) = if result.is_empty() { ("", "%c") } else { ("-> !m", "%sum") };
    format!(
        "!m = {of}
        func.func @main(%a: !m, %b: !m, %c: !m) -> !m {{
          {result}linalg.matmul ins(%a, %b : !m, !m) outs(%c : !m) {arrow}
          return {returned} : !m
        }}"
    )
}

/// Whole numbers, whose products add up exactly in any order.
fn whole_numbers(side: usize) -> Vec<lowerdeck_api::Input> {
    let mut random = fastrand::Rng::with_seed(side as u64);
    let matrix = |_| {
        let data: Vec<_> = (0..side * side).map(|_| random.i8(-4..=4)).collect();
        serde_json::from_value(serde_json::json!({"shape": [side, side], "data": data})).unwrap()
    };
    (0..3).map(matrix).collect()
}
