//! `bisect`, `compare`, `reduce` and `test`.

mod bisect;
mod compare;
mod lit;
mod reduce;

use crate::server::{Server, text};
use lowerdeck_api::question::Answered;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Each row needs the one above as it is after that row's turn, one column on.
const STENCIL: &str = "func.func @sweep(%a: memref<16x16xf32>) {
  affine.for %i = 1 to 16 {
    affine.for %j = 0 to 15 {
      %x = affine.load %a[%i - 1, %j + 1] : memref<16x16xf32>
      %y = affine.load %a[%i, %j] : memref<16x16xf32>
      %s = arith.addf %x, %y : f32
      affine.store %s, %a[%i, %j] : memref<16x16xf32>
    }
  }
  return
}";
const TILE: &str = "affine-loop-tile{tile-size=4}";

const HALF: &str = "func.func @half(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %square = arith.muli %x, %x : i32
  %half = arith.divsi %x, %two : i32
  %r = arith.addi %half, %square : i32
  return %r : i32
}";

/// Wrong for an odd negative number.
const SHIFT: &str = r#"Pattern {
  let two = op<arith.constant> {value = attr<"2 : i32">} -> (t: Type);
  let root = op<arith.divsi>(x: Value, two);
  replace root with op<arith.shrsi>(x, op<arith.constant> {value = attr<"1 : i32">} -> (t));
}"#;

fn pdll(text: &str) -> Value {
    json!({"language": "pdll", "text": text})
}

#[track_caller]
fn ask<T: DeserializeOwned>(server: &Server, verb: &str, question: Value) -> Answered<T> {
    let body = text(server.post(&format!("/api/v1/{verb}"), &question.to_string()));
    serde_json::from_str(&body).unwrap_or_else(|_| panic!("{body}"))
}
