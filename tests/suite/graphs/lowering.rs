//! From the tfg dialect to a run.

use super::{X, attr, function, node, sample};
use crate::server::{Checks, Server, files, repository, text, typed};
use lowerdeck_api::{Candidates, Provenance, Trace};
use serde_json::{Value, json};
use std::{fs, path::Path};

const PASSES: [&str; 4] = ["import-graphdef", "tfg-lift-graph", "tfg-inline-calls", "tfg-to-tf"];

fn agree(got: &Value, wanted: &Value) -> bool {
    match (got, wanted) {
        (Value::Array(got), Value::Array(wanted)) => {
            got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| agree(a, b))
        }
        (_, Value::Object(wanted)) => wanted.iter().all(|(key, value)| agree(&got[key], value)),
        _ => match got.as_f64().zip(wanted.as_f64()).filter(|_| wanted.is_f64()) {
            Some((got, wanted)) => (got - wanted).abs() <= 1e-5 * wanted.abs().max(1.0),
            None => got == wanted,
        },
    }
}

/// `compile` gets the run to ask for.
fn check(case: &Path, compile: impl Fn(Value) -> Trace) -> Trace {
    println!("checking {}", case.display());
    let case: Value = serde_json::from_slice(&fs::read(case).unwrap()).unwrap();
    let trace = compile(json!({"inputs": case["inputs"]}));
    let outputs = json!(trace.ok().run.as_ref().unwrap().outputs);
    assert!(agree(&outputs, &case["outputs"]), "{outputs}\nis not\n{}", case["outputs"]);
    trace
}

fn gated() -> String {
    fs::read_to_string(sample("gated.pbtxt")).unwrap()
}

#[test]
fn graphs_give_what_tensorflow_gives() {
    let server = Server::start();
    for case in files(&sample(""), "json") {
        let forms = ["pb", "pbtxt"].map(|extension| case.with_extension(extension));
        let source = server.text_of(forms.iter().find(|file| file.exists()).unwrap());
        let trace = check(&case, |run| server.graph(&source, json!({"run": run})));
        // `auto` leaves out a pass that it has seen do nothing.
        let mut passes = PASSES.to_vec();
        passes.retain(|&it| it != "tfg-inline-calls" || source.contains("node_def"));
        assert_eq!(trace.names()[1..=passes.len()], passes);
        assert_eq!(trace.entry.as_deref(), Some("_mlir_lifted_graph"));
    }
}

#[test]
fn a_graph_takes_a_templates_options() {
    let server = Server::start();
    for options in [json!({"specialize": true}), json!({"target": "gpu", "elem_type": "i8"})] {
        let trace = check(&sample("gated.json"), |mut run| {
            let mut options = options.clone();
            run["simulate"] = (options["target"] == "gpu").into();
            options["run"] = run;
            server.graph(&gated(), options)
        });
        assert_eq!(trace.messages(), "");
    }
}

#[test]
fn each_step_runs_as_a_source_of_its_own() {
    let server = Server::start();
    for (pass, generic) in PASSES.into_iter().zip([false, true, false, false]) {
        let print = json!({"generic": generic, "locations": generic});
        let trace =
            server.graph(&gated(), json!({"print": print, "pipeline": PASSES[1..].join(",")}));
        let source = trace.text_after(pass);
        check(&sample("gated.json"), |run| server.compile(json!({"source": source, "run": run})));
    }
}

#[test]
fn the_example_is_one_loop() {
    let source = fs::read_to_string(repository().join("static/examples/gated.pbtxt")).unwrap();
    let run = json!({"inputs": typed(&["[[0, 100, -200], [5, 5, 5]]", "[[1], [0]]"])});
    let trace = Server::start().graph(&source, json!({"run": run}));
    assert_eq!(trace.outputs(), ["f32 [2,3] [1.0,102.0,3.0,1.0,2.0,3.0]"]);
    // Once for equal shapes, and once for broadcasting.
    assert_eq!(trace.text_after("kernel-fuse").matches("linalg.generic").count(), 2);
}

#[test]
fn a_generic_function_takes_its_callers_types() {
    let graph = format!(
        r#"{X} {}
        library {{ function {{
          signature {{
            name: "To" attr {{ name: "U" type: "type" }}
            input_arg {{ name: "a" type: DT_FLOAT }} output_arg {{ name: "b" type_attr: "U" }}
          }}
          node_def {{ name: "c" op: "Cast" input: "a" {} }}
          ret {{ key: "b" value: "c:y:0" }}
        }} }}"#,
        node("y", "To", &["x"], &attr("U", "type: DT_INT16")),
        attr("DstT", "placeholder: 'U'"),
    );
    let trace = Server::start().graph(&graph, json!({"run": {"inputs": typed(&["[2.5]"])}}));
    assert_eq!(trace.outputs(), ["i16 [1] [2]"]);
}

#[test]
fn a_node_that_cannot_be_lowered_is_named() {
    let library = |functions: &[String]| format!("library {{ {} }}", functions.join(" "));
    let one_line = |parts: &[String]| parts.join(" ").replace('\n', " ");
    let call = node("y", "f", &["x"], "");
    let cases = [
        (node("y", "MatMul", &["x", "x"], ""), "Node `y` (op `MatMul`) cannot be lowered"),
        (node("y", "Sigmod", &["x"], ""), "Did you mean `Sigmoid`?"),
        (node("y", "Invert", &["x"], ""), "`tf.Invert` has no kernel for `f32`"),
        (node("y", "Neg", &["x"], &attr("T", "type: DT_INT32")), "Its `T` is `i32`, but"),
        (node("y", "Mul", &["x"], ""), "does not take `tensor<*xf32>` as inputs"),
        (node("y", "BiasAdd", &["x", "x"], &attr("data_format", "s: 'NCHW'")), "a `shape`"),
        (node("y", "Placeholder", &[], ""), "Node `y` (op `Placeholder`) needs a `dtype`"),
        (node("y", "Neg", &["z"], "") + &node("z", "Neg", &["x", "^y"], ""), "`y`, `z`, `y`"),
        (node("y", "PartitionedCall", &["x"], &attr("f", "func { name: 'g' }")), "library lacks"),
        (one_line(&[node("y", "f", &[], ""), library(&[function("f", "Neg")])]), "does not fit"),
        (one_line(&[call.clone(), library(&[function("f", "Sum")])]), "Node `y/n` (op `Sum`)"),
        (
            one_line(&[call, library(&[function("f", "g"), function("g", "f")])]),
            "recursive, `f` -> `g` -> `f`",
        ),
    ];
    let server = Server::start();
    for (line, words) in cases {
        let trace = server.graph(&format!("{X}\n{line}"), json!({}));
        assert_eq!(trace.fails_with(&[words]).place().0, 2, "{line}");
        assert_eq!(trace.names()[1], PASSES[0]);
    }
    server.graph(&X.replace("DT_FLOAT", "DT_STRING"), json!({"until": "mlir"})).ok();
    let handle = X.replace("DT_FLOAT", "DT_RESOURCE");
    server.graph(&handle, json!({})).fails_with(&["input `x` is a `tensor<*x!tf_type.resource>`"]);
    server.graph(&node("y", "NoOp", &[], ""), json!({})).fails_with(&["has no outputs"]);

    let several = [X.into(), node("a", "Unique", &["x"], ""), node("b", "FFT", &["a"], "")];
    let trace = server.graph(&several.join("\n"), json!({}));
    let lines: Vec<_> = trace.diagnostics.iter().map(|error| error.line).collect();
    assert_eq!(lines, [Some(2), Some(3)]);
}

#[test]
fn calls_that_multiply_are_cut_short() {
    let twice = |level: usize| {
        let callee = format!("f{}", level + 1);
        let first = format!(r#"node_def {{ name: "m" op: "{callee}" input: "a" }} node_def"#);
        let once =
            function(&format!("f{level}"), &callee).replace(r#"input: "a""#, "input: 'm:b:0'");
        once.replace("node_def", &first)
    };
    let library: String = (0..40).map(twice).chain([function("f40", "Neg")]).collect();
    let graph = format!("{X} {} library {{ {library} }}", node("y", "f0", &["x"], ""));
    Server::start().graph(&graph, json!({})).fails_with(&["calls may add"]);
}

#[test]
fn a_graphs_trace_answers_inquiries() {
    let server = Server::start();
    let trace = server.graph(&gated(), json!({"until": "mlir"}));
    let ask = |path: &str| text(server.get(&format!("/api/v1/traces/{}/steps/{path}", trace.id)));
    let line = gated().lines().position(|line| line.contains(r#"name: "Sigmoid""#)).unwrap();
    let found: Provenance =
        serde_json::from_str(&ask(&format!("0/provenance?line={line}"))).unwrap();
    let ops: Vec<_> = found.steps.iter().flat_map(|step| &step.ops).map(String::as_str).collect();
    assert!(
        ["tfg.Sigmoid", "tf.Sigmoid", "llvm.fdiv"].iter().all(|op| ops.contains(op)),
        "{ops:?}"
    );
    let candidates: Candidates = serde_json::from_str(&ask("1/candidates")).unwrap();
    assert!(json!(candidates).to_string().contains("tfg-lift-graph"));

    // A small one, since the search for a fix has a few seconds.
    let call = format!("{X} {} library {{ {} }}", node("y", "f", &["x"], ""), function("f", "Neg"));
    let short = server.graph(&call, json!({"pipeline": "tfg-lift-graph,tfg-to-tf"}));
    let fix = short.fails_with(&["run `tfg-inline-calls` first"]).diagnostics[0].fix.clone();
    let pipeline = fix.unwrap().pipeline;
    server.graph(&call, json!({"pipeline": pipeline})).ok();
}
