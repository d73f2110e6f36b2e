//! The pages of records.

use super::{Browse, TENSOR_HEADER, TENSOR_TD};
use crate::server::{Checks, Server, text};
use lowerdeck_api::browser::{Example, IndexStatus, Kind, Names, OpCard, PartKind, RecordPage};
use serde_json::json;

#[test]
fn each_member_of_an_op_leads_to_the_line_that_caused_it() {
    let server = Server::start();
    for (op, member, signature, cause) in [
        ("tensor.empty", "getDynamicSizes", "", "Variadic<Index>:$dynamicSizes"),
        ("tensor.empty", "getResult", "", "AnyRankedTensor:$result"),
        ("tensor.empty", "verify", "", "let hasVerifier"),
        ("tensor.empty", "parse", "", "let assemblyFormat"),
        ("tensor.empty", "getMixedSizes", "", "getMixedSizes();"),
        ("tensor.empty", "create", "OpFoldResult", r#"OpBuilder<(ins "ArrayRef<OpFoldResult>""#),
        ("tensor.empty", "build", "resultTypes", "let arguments"),
        ("tensor.empty", "reifyResultShapes", "", "ReifyRankedShapedTypeOpInterface"),
        ("tensor.empty", "getOperationName", "", "def Tensor_EmptyOp"),
        // From a class, from another file's clause, and from a derived attribute.
        ("arith.addi", "getLhs", "", ":$lhs"),
        ("omp.parallel", "getNumThreads", "", ":$num_threads"),
        ("tf.Cast", "getSrcT", "", "TF_ElementTypeOf SrcT"),
    ] {
        let page: RecordPage = server.ask(&format!("ops/{op}"));
        let mut members = page.members.iter().filter(|it| it.class == page.generated[0].name);
        let found =
            members.find(|it| it.name == member && it.signature.contains(signature)).unwrap();
        assert!(server.line(&found.file, found.line).contains(&format!(" {member}(")), "{member}");
        let line = server.line(&found.cause.file, found.cause.line);
        assert!(line.contains(cause), "{op}: {member} came from {line}");
        if let Some(body) = &found.body {
            let line = server.line(&body.file, body.line);
            assert!(line.contains(&format!("::{member}(")) && line.contains(signature), "{line}");
        }
    }
}

#[test]
fn every_kind_of_record_has_a_page() {
    let server = Server::start();
    let op: RecordPage = server.ask("ops/tensor.empty");
    assert_eq!((&*op.definition.file, &*op.generated[0].file), (TENSOR_TD, TENSOR_HEADER));
    assert_eq!(op.parts[0].constraint, "Variadic<Index>");
    assert!(op.declaration.starts_with("def Tensor_EmptyOp") && op.declaration.ends_with('}'));
    assert_eq!(server.ask::<RecordPage>("records/Tensor_EmptyOp"), op);
    // Each of its links leads to a page, which lists the op in turn.
    for link in op.traits.iter().chain(&op.interfaces).chain(&op.dialect) {
        let related = server.ask::<RecordPage>(&link.page).related;
        let ops = &related.iter().find(|group| group.title == "Ops").unwrap().links;
        assert!(ops.iter().any(|it| it.name == op.name), "{}", link.page);
    }
    for (route, kind, part, name) in [
        ("types/llvm.ptr", Kind::Type, PartKind::Parameter, "addressSpace"),
        ("attributes/llvm.di_file", Kind::Attribute, PartKind::Parameter, "directory"),
        ("interfaces/LoopLikeOpInterface", Kind::Interface, PartKind::Method, "getLoopSteps"),
        ("passes/canonicalize", Kind::Pass, PartKind::Option, "top-down"),
        ("records/Arith_CmpIPredicateAttr", Kind::Record, PartKind::Case, "slt"),
        ("ops/tf.Abs", Kind::Op, PartKind::DerivedAttribute, "T"),
        ("ops/scf.for", Kind::Op, PartKind::Region, "region"),
    ] {
        let page: RecordPage = server.ask(route);
        let found = page.parts.iter().find(|it| (it.kind, &*it.name) == (part, name)).unwrap();
        assert_eq!(page.kind, kind);
        assert!(
            server.line(&found.definition.file, found.definition.line).contains(name),
            "{route}"
        );
        assert!(page.members.iter().any(|member| member.cause == found.definition), "{route}");
    }

    let unknown = server.get("/api/v1/ops/tensor.emtpy");
    assert_eq!(unknown.status(), 404);
    assert!(text(unknown).contains("did you mean `tensor.empty`"));
    let status: IndexStatus = server.ask("index");
    assert!(status.ready && status.problems.is_empty(), "{status:?}");
}

#[test]
fn ir_leads_to_ops_and_examples_lead_back_to_ir() {
    let server = Server::start();
    for (printed, op) in [
        ("return", "func.return"),
        ("module", "builtin.module"),
        ("yield?within=transform.sequence", "transform.yield"),
        ("call?within=no.such_op", "func.call"),
    ] {
        assert_eq!(server.ask::<OpCard>(&format!("cards/{printed}")).name, op);
    }
    let card: OpCard = server.ask("cards/tensor.empty");
    assert_eq!(card.signature, "(dynamicSizes: Variadic<Index>) -> (result: AnyRankedTensor)");
    let names: Names = server.ask("names");
    assert!(names.ops.iter().any(|it| it.0 == "tf.Abs"));
    assert!(names.passes.iter().any(|it| it.0 == "cse"));

    for op in ["arith.addf", "arith.select", "tensor.cast", "tensor.extract", "llvm.store"] {
        let example: Example = server.ask(&format!("examples/{op}/0"));
        assert!(example.source.contains(op));
        server.compile(json!({"source": example.source, "pipeline": ""})).ok();
    }
    assert_eq!(server.status("examples/arith.addf/9"), 404);
}

#[test]
fn an_interface_has_the_ops_that_cpp_attaches_it_to() {
    let server = Server::start();
    for (interface, op, has) in [
        ("TilingInterface", "linalg.matmul", true),
        ("TilingInterface", "tensor.pad", true),
        ("TilingInterface", "arith.addi", false),
        ("BufferizableOpInterface", "tensor.extract", true),
    ] {
        let related = server.ask::<RecordPage>(&format!("interfaces/{interface}")).related;
        assert_eq!(related.iter().flat_map(|it| &it.links).any(|it| it.name == op), has, "{op}");
        let own = server.ask::<RecordPage>(&format!("ops/{op}")).interfaces;
        assert_eq!(own.iter().any(|it| it.name.contains(interface)), has, "{op}");
    }
}

#[test]
fn an_example_of_a_type_or_an_attribute_is_a_program() {
    let server = Server::start();
    for (record, word) in [
        ("Builtin_RankedTensor", "tensor<"),
        ("Builtin_Complex", "complex<"),
        ("Builtin_Vector", "vector<"),
        ("Builtin_UnrankedTensor", "tensor<*"),
        ("Builtin_ArrayAttr", "["),
    ] {
        let source = server.ask::<Example>(&format!("examples/{record}/0")).source;
        let trace = server.compile(json!({"source": source, "pipeline": "", "until": "mlir"}));
        assert!(trace.ok().last_mlir().contains(word), "{source}");
    }
}
