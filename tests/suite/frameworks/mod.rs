//! What frameworks export, against their own answers. `python/tests` has the seeded programs.

mod hlo;
mod weights;

use crate::{
    cases::is_within,
    server::{Checks, Server, files, repository},
};
use lowerdeck_api::Tensor;
use serde_json::{Value, json};
use std::{fs, path::Path};

/// A request, and the framework's outputs.
pub struct Export {
    pub name: String,
    pub request: Value,
    pub outputs: Vec<Tensor>,
}

impl Export {
    /// `answer` has the `inputs` and the `outputs`.
    pub fn new(name: String, mut request: Value, mut answer: Value) -> Self {
        request["run"] = json!({"inputs": answer["inputs"].take()});
        Self { name, request, outputs: serde_json::from_value(answer["outputs"].take()).unwrap() }
    }
}

/// Each `NAME.json`, with its `NAME.mlir` or `NAME.pbtxt`.
pub fn exports_in(folder: &Path) -> Vec<Export> {
    let read = |path: &Path| {
        let request = match fs::read_to_string(path.with_extension("pbtxt")) {
            Ok(graph) => json!({"source": graph, "language": "graphdef"}),
            Err(_) => json!({"source": fs::read_to_string(path.with_extension("mlir")).unwrap()}),
        };
        let answer = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        Export::new(path.display().to_string(), request, answer)
    };
    files(folder, "json").iter().map(|it| read(it)).collect()
}

/// Floats agree within 1e-4, relative or absolute, and those of 16 bits within 2e-2.
pub fn hold(exports: Vec<Export>, target: &str) {
    let server = Server::start();
    let miss = |Export { name, mut request, outputs }| {
        (request["target"], request["inline_text"]) = (target.into(), false.into());
        request["run"]["simulate"] = (target == "gpu").into();
        let trace = server.compile(request);
        let agrees = |(got, wanted): (&Tensor, &Tensor)| {
            let tolerance = if wanted.dtype.bytes() == 2 { 2e-2 } else { 1e-4 };
            is_within(got, wanted, |it| tolerance * it.abs().max(1.0))
        };
        let run = trace.run.clone().unwrap_or_default();
        let is_right =
            run.outputs.len() == outputs.len() && run.outputs.iter().zip(&outputs).all(agrees);
        (!is_right || !run.checked).then(|| format!("{name}: {}", trace.messages()))
    };
    let misses: Vec<_> = exports.into_iter().filter_map(miss).collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn exports_give_their_frameworks_answers() {
    hold(exports_in(&repository().join("tests/frameworks/exports")), "cpu");
}

#[test]
fn they_give_them_on_the_simulated_gpu() {
    let mut exports = exports_in(&repository().join("tests/frameworks/exports"));
    exports.retain(|it| ["scatter", "convnet", "statistics"].iter().any(|of| it.name.contains(of)));
    hold(exports, "gpu");
}

#[test]
fn seeded_graphs_give_tensorflows_answers() {
    let ours = repository().join("tests/frameworks/graphs.jsonl");
    let lines = fs::read_to_string(std::env::var_os("GRAPHS").map_or(ours, Into::into)).unwrap();
    let read = |(at, line)| {
        let case: Value = serde_json::from_str(line).unwrap();
        let request = json!({"source": case["source"], "language": "graphdef"});
        Export::new(format!("line {} ({})", at + 1, case["name"]), request, case)
    };
    hold(lines.lines().enumerate().map(read).collect(), "cpu");
}

#[test]
fn a_graphs_inputs_and_outputs_have_their_names() {
    let source = r#"node { name: "pixels" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
          attr { key: "shape" value { shape { dim { size: -1 } dim { size: 2 } } } } }
        node { name: "scores" op: "Softmax" input: "pixels" }"#;
    let server = Server::start();
    let trace = server.compile(json!({"source": source, "language": "graphdef"}));
    let function = &trace.ok().functions[0];
    let names = [&function.inputs, &function.outputs].map(|it| it[0].name.as_deref());
    assert_eq!(names, [Some("pixels"), Some("scores:0")]);

    let more = r#"node { name: "a" op: "Cholesky" input: "scores" } node { name: "b" op: "Qr" input: "a" }"#;
    let trace =
        server.compile(json!({"source": format!("{source}\n{more}"), "language": "graphdef"}));
    trace.fails_with(&["Cholesky", "Qr"]);
}
