//! Binary graphs, and graphs on the command line.

use super::{X, attr, node, sample};
use crate::{
    cli::lowerdeck,
    server::{Checks, Server, refused, text},
};
use serde_json::json;
use std::fs;

fn bytes(name: &str) -> Vec<u8> {
    fs::read(sample(name)).unwrap()
}

#[test]
fn a_binary_graph_becomes_the_text_that_tensorflow_writes() {
    let (server, text) = (Server::start(), String::from_utf8(bytes("control.pbtxt")).unwrap());
    assert_eq!(server.text_of(&sample("control.pb")), text);
    assert_eq!(server.text_of(&sample("control.pbtxt")), text);

    refused(server.upload(&bytes("control.pb")[..100]), 400, "damaged or cut short");
    refused(server.upload(b"PK\x03\x04"), 400, "another kind of file");
    refused(server.upload(&bytes("wrapped/meta_graph.pb")), 400, "This is a MetaGraph");
    refused(server.upload(&bytes("wrapped/saved_model.pb")), 400, "This is a SavedModel");
}

/// A field that holds bytes, or a message, of under 128 bytes.
fn field(number: u8, parts: &[&[u8]]) -> Vec<u8> {
    let bytes = parts.concat();
    [&[number << 3 | 2, i8::try_from(bytes.len()).unwrap() as u8], &bytes[..]].concat()
}

#[test]
fn a_field_that_we_do_not_know_stops_a_binary_graph_at_its_line() {
    let server = Server::start();
    let (one_float, scalar) = ([0x08, 1, 0x2d, 0, 0, 0x80, 0x3f], field(2, &[]));
    let run = |[graph, node, entry, value, tensor, debug]: [&[u8]; 6]| {
        let value = field(2, &[&field(8, &[&one_float, &scalar, tensor]), value]);
        let entry = field(5, &[&field(1, &[b"value"]), &value, entry]);
        let (name, op, debug) = (field(1, &[b"c"]), field(2, &[b"Const"]), field(6, &[debug]));
        let bytes = [&field(1, &[&name, &op, &entry, &debug, node])[..], graph].concat();
        let source = text(server.upload(&bytes));
        (server.graph(&source, json!({"run": {}})), source)
    };
    let field_99: [&[u8]; 4] = [
        &[0x98, 6, 1],
        &[0x99, 6, 1, 2, 3, 4, 5, 6, 7, 8],
        &[0x9a, 6, 2, b'"', b'\n'],
        &[0x9d, 6, 1, 2, 3, 4],
    ];
    let holders = ["GraphDef", "NodeDef", "AttrEntry", "AttrValue", "TensorProto"];
    for ((index, holder), unknown) in itertools::iproduct!(holders.iter().enumerate(), field_99) {
        let (trace, source) =
            run(std::array::from_fn(|at| if at == index { unknown } else { &[] }));
        let line = trace.fails_with(&[&format!("This {holder} has a field number 99")]).place().0;
        assert!(source.lines().nth(line - 1).unwrap().trim().starts_with("99: "), "{source}");
    }
    let (with_debug_info, _) = run([&[], &[], &[], &[], &[], field_99[0]]);
    assert_eq!(with_debug_info.outputs(), ["f32 [] [1.0]"]);
}

#[test]
fn a_value_or_an_attribute_that_we_do_not_know_is_not_run_as_if_absent() {
    let server = Server::start();
    let run = |op: &str, more: &str| {
        let source = format!("{X}\n{}", node("y", op, &["x"], more));
        server.graph(&source, json!({"run": {"inputs": [{"data": [-1]}]}}))
    };
    for (op, more, words) in [
        ("LeakyRelu", attr("alfa", "f: 0.5"), "its attribute `alfa`"),
        ("LeakyRelu", attr("alpha", "i: 1"), "must be a float"),
        ("LeakyRelu", attr("alpha", "ff: 0.5"), "`ff` is no field of"),
        ("Elu", attr("alpha", "f: 0.5"), "its attribute `alpha`"),
        ("Identity", attr("v", "tensor { float_vals: 1 }"), "Did you mean `float_val`"),
    ] {
        assert_eq!(run(op, &more).fails_with(&[words]).place().0, 2);
    }
    let noted = attr("alpha", "f: 0.5") + &attr("_XlaScope", "s: 'a'");
    assert_eq!(run("LeakyRelu", &noted).outputs(), ["f32 [1] [-0.5]"]);
}

#[test]
fn the_command_line_takes_either_form() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let save = |name: &str, of: &str| fs::write(folder.path().join(name), bytes(of)).unwrap();
    let run = |line: &str| lowerdeck(folder.path(), &line.split(' ').collect::<Vec<_>>());
    save("G.PB", "control.pb");
    save("g.PbTxt", "control.pbtxt");
    save("x.mlir", "control.pb");
    for file in ["G.PB", "g.PbTxt", "- --language graphdef"] {
        let ran = run(&format!("run {file} -i [1,2]"));
        assert_eq!((ran.status, &*ran.stderr), (0, ""));
        assert!(ran.stdout.contains("[2.0, 3.0]"), "{}", ran.stdout);
    }
    assert!(run("run g.PbTxt --language mlir").stderr.contains("hint: --language graphdef"));
    save("saved_model.pb", "wrapped/saved_model.pb");
    assert!(run("run saved_model.pb").stderr.contains("This is a SavedModel"));

    let link = run(&format!("share G.PB --server {} -i [1,2]", server.url)).stdout;
    let replayed = run(&format!("run {}", link.trim()));
    assert!(replayed.stdout.contains("The same as the link"), "{}", replayed.stderr);
}
