//! The ODS playground.

use crate::server::{Server, text};
use lowerdeck_api::browser::{OdsRequest, OdsResult};
use serde_json::json;

const DIALECT: &str = r#"include "mlir/IR/OpBase.td" include "mlir/IR/EnumAttr.td"
include "mlir/Pass/PassBase.td"
def D : Dialect { let name = "d"; let cppNamespace = "::d"; }
"#;

fn generate(server: &Server, records: &str) -> OdsResult {
    let source = format!("\u{feff}{DIALECT}{records}").replace('\n', "\r\n");
    let response = server.post("/api/v1/ods", &json!({"source": source}).to_string());
    assert_eq!(response.status(), 200);
    serde_json::from_str(&text(response)).unwrap()
}

#[test]
fn each_kind_of_record_is_generated_and_paired() {
    let records = r#"
        def D_AOp : Op<D, "a"> { let summary = "<b>"; let arguments = (ins I32:$my_input); }
        def Box : TypeDef<D, "Box"> { let mnemonic = "box"; let hasCustomAssemblyFormat = 1;
                                      let parameters = (ins "int":$width); }
        def Tag : AttrDef<D, "Tag"> { let mnemonic = "tag"; }
        def Colour : I32Enum<"Colour", "a colour", [I32EnumCase<"Red", 0>]>;
        def Sized : OpInterface<"Sized"> { let methods = [InterfaceMethod<"", "int", "size">]; }
        def Tidy : Pass<"tidy"> { let options = [Option<"maxSteps", "max", "int", "1", "">]; }"#;
    let result = generate(&Server::start(), records);
    assert_eq!(result.diagnostics, []);
    for (label, file, name) in [
        ("$my_input", "Ops.h.inc", "getMyInput"),
        ("$width", "Types.h.inc", "getWidth"),
        ("Tag", "Attributes.h.inc", "TagAttr"),
        ("Red", "Enums.h.inc", "Red"),
        ("size", "Interfaces.h.inc", "size"),
        ("max", "Passes.h.inc", "maxSteps"),
        ("D", "Dialect.h.inc", "D"),
    ] {
        let mark = &result.pairs.iter().find(|pair| pair.label == label).expect(label).generated[0];
        let output = result.outputs.iter().find(|output| output.file == mark.file).unwrap();
        let line = &output.lines[mark.line as usize - 1].text;
        assert_eq!((&*mark.file, &line[mark.column as usize - 1..][..name.len()]), (file, name));
    }
    let html = result.outputs.iter().find(|it| it.file == "Ops.md").unwrap().html.as_ref().unwrap();
    assert!(html.contains("<code>d.a</code>") && html.contains("<table>") && !html.contains("<b>"));
}

#[test]
fn errors_have_their_places_and_limits_hold() {
    let server = Server::start();
    for (records, words, place) in [
        ("/* é */ def X : Missing;", "Missing", (4, 17)),
        ("include \"mlir/Nowhere.td\"", "mlir/Nowhere.td", (4, 9)),
        (
            "\ndef D_AOp : Op<D, \"a\"> { let assemblyFormat = \"$b attr-dict\"; }",
            "variable",
            (5, 48),
        ),
    ] {
        let errors = generate(&server, records).diagnostics;
        let error = &errors[0];
        assert!(error.message.contains(words), "{errors:?}");
        assert_eq!(error.line.zip(error.column), Some(place), "{errors:?}");
    }
    let large = json!({"source": " ".repeat(OdsRequest::MAX_BYTES + 1)}).to_string();
    assert_eq!(server.post("/api/v1/ods", &large).status(), 413);
    assert_eq!(server.post("/api/v1/ods", "{\"text\": 1}").status(), 400);

    let endless = "foreach a = 0...9999 in foreach b = 0...9999 in foreach c = 0...9999 in \
                   assert !ge(a, 0), \"\";";
    let errors = generate(&Server::with(&["--max-time", "1"]), endless).diagnostics;
    assert!(errors[0].message.contains("time limit"), "{errors:?}");
}

#[test]
fn a_declarative_rewrite_gives_its_cpp() {
    let server = Server::start();
    let records = r#"include "mlir/IR/PatternBase.td"
def D_NegOp : Op<D, "neg"> { let arguments = (ins I32:$in); let results = (outs I32); }
def Cancel : Pat<(D_NegOp (D_NegOp $inner)), (replaceWithValue $inner)>;
def : Pattern<(D_NegOp $any), [(D_NegOp $any)]>;"#;
    let result = generate(&server, records);
    assert_eq!(result.diagnostics, []);
    let cpp = result.outputs.iter().find(|it| it.generator == "-gen-rewriters").unwrap();
    let pairs = result.pairs.iter().filter(|pair| pair.generated[0].file == cpp.file);
    let found = pairs.map(|pair| {
        let (source, made) = (&pair.sources[0], &pair.generated[0]);
        let line = &cpp.lines[made.line as usize - 1].text;
        (&*pair.label, source.line, &line[made.column as usize - 1..][..made.length as usize])
    });
    let wanted = [
        ("Cancel", 6, "Cancel"),
        ("D_NegOp", 6, "NegOp"),
        ("$inner", 6, "inner"),
        ("GeneratedConvert0", 7, "GeneratedConvert0"),
        ("D_NegOp", 7, "NegOp"),
        ("$any", 7, "any"),
    ];
    assert_eq!(found.collect::<Vec<_>>(), wanted);

    let errors = generate(&server, &records.replace("Value $inner", "Value $other")).diagnostics;
    assert!(errors[0].message.contains("unbound symbol 'other'"), "{errors:?}");
    assert_eq!(errors[0].line, Some(6));
}

#[test]
fn an_error_in_an_included_record_is_shown_on_the_op_that_misuses_it() {
    let records = "def Good : Op<D, \"good\">;\ndef Bad : Op<D, \"bad\"> { let results = (outs I32Attr:$x); }";
    assert_eq!(generate(&Server::start(), records).diagnostics[0].line, Some(5));
}
