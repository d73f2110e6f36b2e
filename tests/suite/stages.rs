//! What makes a trace readable: its stages, and the lines that a reader can pass over.

use crate::{
    inquiries::get,
    server::{Checks, Server},
};
use itertools::Itertools;
use lowerdeck_api::{Folds, Stage::*};
use serde_json::json;

#[test]
fn steps_go_down_through_the_stages() {
    let source = "func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
      %r = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
      return %r : tensor<4xf32>
    }";
    let trace = Server::start().compile(json!({"source": source, "pipeline": "plain"}));
    let firsts = trace
        .steps
        .iter()
        .filter_map(|it| Some((it.stage?, &*it.name)))
        .unique_by(|it| it.0 as u8)
        .collect_vec();
    assert_eq!(
        firsts[..3],
        [(Tensors, "parse"), (Buffers, "one-shot-bufferize"), (Loops, "convert-linalg-to-loops")]
    );
    assert!(firsts[3].0 == Llvm && firsts[3].1.ends_with("-to-llvm"), "{firsts:?}");
}

#[test]
fn the_way_that_the_inputs_do_not_take_is_folded() {
    let server = Server::start();
    let trace = server.compile(json!({"kernel": "add_v2"}));
    let left = |name: &str, shapes: &str| {
        let step = trace.names().iter().position(|it| *it == name).unwrap();
        let Folds { folds } =
            get(&server, &format!("traces/{}/steps/{step}/folds?shapes={shapes}", trace.id));
        let lines = trace.text_after(name).lines().zip(1..);
        lines
            .filter(|it| !folds.iter().any(|fold| (fold.first..=fold.last).contains(&it.1)))
            .map(|it| it.0)
            .join("\n")
    };
    for shapes in ["2x3,2x3", "1x3,3", ","] {
        let shown = left("tf-broadcast", shapes);
        assert!(shown.lines().count() < 25 && shown.matches("tf.AddV2").count() == 1, "{shown}");
        assert_eq!(shown.matches('{').count(), shown.matches('}').count());
    }
    // Only a broadcast works out where an element lies, and only the flat way has no need to.
    for name in ["tf-to-linalg", "one-shot-bufferize"] {
        let [alike, unlike] = ["4,4", "2x3,3"].map(|shapes| left(name, shapes));
        assert_eq!((alike.contains("remui"), unlike.contains("remui")), (false, true), "{name}");
        assert_eq!(
            [&alike, &unlike].map(|it| it.matches("arith.addf").count()),
            [1, 1],
            "{alike}\n{unlike}"
        );
    }
    assert_eq!(
        left("expand-template", "4,4"),
        trace.text_after("expand-template").lines().join("\n")
    );
}
