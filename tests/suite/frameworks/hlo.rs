//! How StableHLO and its kin are recognised, read and refused.

use crate::{
    cli::{folder_with, lowerdeck},
    server::{Checks, Server, llvm_tool},
};
use lowerdeck_api::Kind;
use serde_json::json;

const NEGATE: &str = "func.func @main(%x: tensor<2xui8>) -> tensor<2xui8> {
  %0 = stablehlo.negate %x : tensor<2xui8>
  return %0 : tensor<2xui8>
}";

#[test]
fn it_runs_with_no_flag_and_unsigned_types_stay() {
    let server = Server::start();
    let saved = format!("\u{feff}// RUN: stablehlo-opt %s\r\n{}", NEGATE.replace('\n', "\r\n\t"));
    let sharded = NEGATE.replace("%x :", "%x {sdy.sharding = #sdy.sharding_per_value<[]>} :");
    for source in [NEGATE, &saved, &sharded] {
        let trace = server.run(source, &["[1, 200]"]);
        assert_eq!(trace.outputs(), ["ui8 [2] [255,56]"]);
        assert_eq!(trace.tool.unwrap().name, "iree");
    }
}

#[test]
fn without_the_tool_the_message_names_the_command() {
    let server = Server::prepared(|command, data| _ = command.env("XDG_CACHE_HOME", data));
    let trace = server.run(NEGATE, &["[1, 2]"]);
    assert_eq!(trace.fails_with(&["`lowerdeck fetch`"]).diagnostics[0].kind, Kind::NoToolchain);
}

#[test]
fn mhlo_opens_in_its_older_spellings() {
    let source = r#"func @main(%x: tensor<2x3xf32>, %b: tensor<3xf32>) -> (tensor<2xf32>, tensor<3x1xi1>) {
      %zero = mhlo.constant dense<0.0> : tensor<f32>
      %wide = "mhlo.broadcast_in_dim"(%b) {broadcast_dimensions = dense<1> : tensor<1xi64>} : (tensor<3xf32>) -> tensor<2x3xf32>
      %sum = mhlo.add %x, %wide : tensor<2x3xf32>
      %rows = "mhlo.reduce"(%sum, %zero) ({
      ^bb0(%p: tensor<f32>, %q: tensor<f32>):
        %r = mhlo.add %p, %q : tensor<f32>
        "mhlo.return"(%r) : (tensor<f32>) -> ()
      }) {dimensions = dense<1> : tensor<1xi64>} : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
      %less = "mhlo.compare"(%x, %wide) {comparison_direction = "LT"} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
      %turned = "mhlo.transpose"(%less) {permutation = dense<[1, 0]> : tensor<2xi64>} : (tensor<2x3xi1>) -> tensor<3x2xi1>
      %first = "mhlo.slice"(%turned) {start_indices = dense<0> : tensor<2xi64>, limit_indices = dense<[3, 1]> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} : (tensor<3x2xi1>) -> tensor<3x1xi1>
      return %rows, %first : tensor<2xf32>, tensor<3x1xi1>
    }"#;
    let trace = Server::start().run(source, &["[[1, 2, 3], [4, 5, 6]]", "[2, 2, 4]"]);
    assert_eq!(trace.outputs(), ["f32 [2] [14.0,23.0]", "i1 [3,1] [true,false,true]"]);
}

#[test]
fn xlas_tuples_and_products_open() {
    let source = r#"func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
      %0 = "mhlo.dot_general"(%x, %x) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
      %1 = "mhlo.tuple"(%0, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tuple<tensor<2x2xf32>, tensor<2x2xf32>>
      %2 = "mhlo.get_tuple_element"(%1) {index = 0 : i32} : (tuple<tensor<2x2xf32>, tensor<2x2xf32>>) -> tensor<2x2xf32>
      %3 = mhlo.copy %2 : tensor<2x2xf32>
      return %3 : tensor<2x2xf32>
    }"#;
    let trace = Server::start().run(source, &["[[1, 2], [3, 4]]"]);
    assert_eq!(trace.outputs(), ["f32 [2,2] [7.0,10.0,15.0,22.0]"]);
}

#[test]
fn an_upper_factor_reads_only_its_own_triangle() {
    let source = "func.func @main(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
      %0 = stablehlo.cholesky %x, lower = false : tensor<?x?xf32>
      return %0 : tensor<?x?xf32>
    }";
    let trace = Server::start().run(source, &["[[4, 6], [nan, 25]]"]);
    assert_eq!(trace.outputs(), ["f32 [2,2] [2.0,3.0,0.0,4.0]"]);
}

#[test]
fn what_has_no_lowering_is_refused_by_its_name() {
    let server = Server::start();
    let source = "func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
      %0 = stablehlo.custom_call @lapack_spotrf(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
      return %0 : tensor<2x2xf32>
    }";
    let trace = server.compile(json!({"source": source}));
    assert_eq!(trace.fails_with(&["`stablehlo.custom_call @lapack_spotrf`"]).place().0, 2);
    let source = "func.func @main(%x: !torch.vtensor<[2,2],f32>) -> !torch.vtensor<[2,2],f32> {
      %0 = torch.aten.special_expm1 %x : !torch.vtensor<[2,2],f32> -> !torch.vtensor<[2,2],f32>
      %1 = torch.aten.polar %0, %x : !torch.vtensor<[2,2],f32>, !torch.vtensor<[2,2],f32> -> !torch.vtensor<[2,2],complex<f32>>
      %2 = torch.aten.angle %1 : !torch.vtensor<[2,2],complex<f32>> -> !torch.vtensor<[2,2],f32>
      return %2 : !torch.vtensor<[2,2],f32>
    }";
    server.compile(json!({"source": source})).fails_with(&["torch.aten.angle"]);
}

#[test]
fn a_check_in_a_test_file_fails_where_the_values_differ() {
    let source = "func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) {
      stablehlo.custom_call @check.expect_close(%x, %y) {has_side_effect = true} : (tensor<2xf32>, tensor<2xf32>) -> ()
      return
    }";
    let server = Server::start();
    server.run(source, &["[1, nan]", "[1, nan]"]).ok();
    for wrong in ["[1.01, nan]", "[1, 2]"] {
        assert_eq!(
            server.run(source, &["[1, nan]", wrong]).fails_with(&["expect_close"]).place().0,
            2
        );
    }
}

#[test]
fn bytecode_opens() {
    let folder = folder_with(crate::cli::SQUARE);
    let mut writer = llvm_tool("mlir-opt");
    writer.current_dir(&folder).args(["x.mlir", "--emit-bytecode", "-o", "x.MLIRBC"]);
    assert!(writer.status().unwrap().success());
    let ran = lowerdeck(folder.path(), &["run", "x.MLIRBC"]);
    assert!(ran.stdout.contains("(i32): 49"), "{}", ran.stderr);
    std::fs::write(folder.path().join("cut.mlirbc"), b"ML\xefR\x0dMLIR").unwrap();
    let ran = lowerdeck(folder.path(), &["run", "cut.mlirbc"]);
    assert!(ran.status != 0 && ran.stderr.contains("bytecode"), "{}", ran.stderr);
}
