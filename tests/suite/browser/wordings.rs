//! Each wording of TableGen's and MLIR's that the index recognises, as they really say it.

use crate::{
    cli::{folder_with, run},
    server::{Server, llvm_tool},
};
use lowerdeck_api::Severity;
use lowerdeck_index::{MessageKind, examples::Complaint, messages};
use serde_json::json;

#[test]
fn tablegens_messages_have_their_kind_and_place() {
    use {MessageKind::*, Severity::*};
    for (source, kind, severity, line) in [
        ("\ninclude \"Nowhere.td\"\n", MissingInclude, Error, 2),
        ("def A;\n\n= 1;\n", UnexpectedToken, Error, 3),
        ("def A : Nothing;\n", Other, Error, 1),
        ("class A<int unused>;\n", Other, Warning, 1),
        ("dump \"said\";\n", Other, Note, 1),
    ] {
        let folder = folder_with(source);
        let file = folder.path().join("x.mlir");
        let printed = run(llvm_tool("mlir-tblgen").arg("-print-records").arg(file)).stderr;
        let found = messages(&printed).into_iter().next();
        let found = found.map(|it| (it.kind, it.severity, it.place.map(|place| place.1)));
        assert_eq!(found, Some((kind, severity, Some(line))), "{printed}");
    }
}

#[test]
fn mlirs_complaints_about_an_example_have_their_fields() {
    let server = Server::start();
    for (body, complaint) in [
        ("%y = arith.negf %x : f32", Complaint::WrongType { value: "%x", wanted: "f32" }),
        ("%x = arith.constant 1 : index", Complaint::Bound { value: "%x" }),
        ("affine.for %x = 0 to 4 {}", Complaint::Bound { value: "%x" }),
        ("return", Complaint::AfterTerminator),
        ("%y = arith.negf %z : f32", Complaint::Other),
    ] {
        let source = format!("func.func @f(%x: index) {{\n{body}\nreturn\n}}");
        let trace = server.compile(json!({"source": source, "pipeline": "", "until": "mlir"}));
        let error = trace.diagnostics.iter().find(|it| it.is_error()).unwrap();
        assert_eq!(Complaint::read(&error.message), complaint, "{}", error.message);
    }
}
