//! Search.

use super::Browse;
use crate::server::Server;
use lowerdeck_api::browser::{Kind, SearchResults, escaped};

#[test]
fn the_right_entry_comes_first() {
    let server = Server::start();
    let search = |query: &str| server.ask::<SearchResults>(&format!("search?q={query}")).results;
    for (queries, first) in [
        (&["tensor.empty", "EmptyOp", "Tensor_EmptyOp", "tensr empty"][..], "tensor.empty"),
        (&["tensor.emtpy", "TENSOR.EMPTY", "tensor::EmptyOp", "empty tensor"], "tensor.empty"),
        (&["scf for", "ForOp", "\"scf.for\""], "scf.for"),
        (&["AddIOp", "arith addi", "Arith_AddIOp", "artih.addi"], "arith.addi"),
        (&["extractslice", "tensor extract sl"], "tensor.extract_slice"),
        (&["constant"], "arith.constant"),
        (&["return"], "func.return"),
        (&["addv2", "TF_AddV2Op"], "tf.AddV2"),
        (&["--canonicalize", "canonicalise"], "canonicalize"),
        (&["one shot buf"], "one-shot-bufferize"),
        (&["OneResult", "OpTrait::OneResult"], "mlir::OpTrait::OneResult"),
        (&["EmptyOp::getDynamicSizes"], "mlir::tensor::EmptyOp::getDynamicSizes"),
        (&["Value"], "mlir::Value"),
        (&["TensorOps.td", "tensorops td"], "mlir/Dialect/Tensor/IR/TensorOps.td"),
    ] {
        for query in queries {
            assert_eq!(search(&escaped(query))[0].name, first, "{query}");
        }
    }
    assert!(search("").is_empty() && search("%F0%9F%99%82").is_empty());
    assert!(
        search("getDynamicSizes").iter().any(|it| it.name.ends_with("::AllocOp::getDynamicSizes"))
    );
    let passes = search("tensor&kind=pass&limit=3");
    assert!(passes.len() == 3 && passes.iter().all(|it| it.kind == Kind::Pass));
    assert_eq!(server.status(&format!("search?q={}", "a".repeat(201))), 400);
}
