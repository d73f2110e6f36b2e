//! The steps to PTX, and what the PTX is like.

use super::simulate;
use crate::server::{Checks, Server, repository, text};
use lowerdeck_api::{Provenance, StepKind, Trace};
use serde_json::{Value, json};

fn add_v2(server: &Server, mut request: Value) -> Trace {
    (request["kernel"], request["target"]) = ("add_v2".into(), "gpu".into());
    server.compile(request)
}

#[test]
fn each_pass_is_a_step_and_the_pipeline_gives_them_again() {
    let server = Server::start();
    let trace = add_v2(&server, json!({}));
    let wanted = ["gpu-tile", "gpu-map-tiles", "gpu-kernel-outlining", "convert-gpu-to-nvvm"];
    let names = trace.ok().names();
    assert_eq!(names.iter().filter(|it| wanted.contains(it)).copied().collect::<Vec<_>>(), wanted);
    let kinds = trace.steps.iter().rev().take(4).map(|step| step.kind).collect::<Vec<_>>();
    assert_eq!(kinds, [StepKind::Ptx, StepKind::LlvmIr, StepKind::LlvmIr, StepKind::Mlir]);
    assert!(trace.text_after("emit-ptx").contains(".entry AddV2_GPU_f32_f32_kernel("));

    let again = add_v2(&server, json!({"pipeline": trace.pipeline}));
    assert_eq!(again.ok().names(), names);
    assert_eq!(again.text_after("emit-ptx"), trace.text_after("emit-ptx"));
    let stopped = add_v2(&server, json!({"until": "llvm-ir"}));
    assert_eq!(stopped.ok().names().last(), Some(&"optimize-llvm-ir"));
}

#[test]
fn equal_shapes_move_16_bytes_at_a_time_with_wide_indices() {
    let server = Server::start();
    for elem_type in ["i8", "f16", "bf16", "f32", "i64", "f64", "c64", "c128"] {
        let trace = add_v2(&server, json!({"elem_type": elem_type}));
        let first_kernel = trace.ok().text_after("emit-ptx").split(".entry").nth(1).unwrap();
        let count = |verb| {
            let wide = format!(r"{verb}\.global\.(v4\.b32|v2\.b64)");
            regex::Regex::new(&wide).unwrap().find_iter(first_kernel).count()
        };
        assert_eq!((count("ld"), count("st")), (2, 1), "{elem_type}: {first_kernel}");
        // The block's number is multiplied into 64 bits.
        assert!(!first_kernel.contains("cvt.s64.s32") && !first_kernel.contains("mad.lo.s32"));
    }
}

#[test]
fn the_architecture_is_chosen_by_any_usual_name() {
    let server = Server::start();
    for (given, target) in
        [("", "sm_80"), ("SM_90", "sm_90"), ("8.6", "sm_86"), ("sm90a", "sm_90a")]
    {
        let trace = add_v2(&server, json!({"gpu_arch": given}));
        assert!(trace.ok().text_after("emit-ptx").contains(&format!("\n.target {target}\n")));
    }
    add_v2(&server, json!({"gpu_arch": "gfx90a}"})).fails_with(&["`gfx90a}`", "sm_90"]);
    add_v2(&server, json!({"tile_size": [2048]})).fails_with(&["threads in a block", "1024"]);
}

#[test]
fn a_program_has_one_ptx_file() {
    let source = std::fs::read_to_string(repository().join("tests/gpu/modules.mlir")).unwrap();
    // It names the GPU itself, so the target need not.
    let trace = Server::start().compile(json!({"source": source}));
    let ptx = trace.ok().text_after("emit-ptx");
    assert_eq!((ptx.matches(".version").count(), ptx.matches(".entry").count()), (1, 2));
    assert!(ptx.contains("sqrt.rn.f32"));
}

#[test]
fn upstreams_own_pipeline_shows_its_ptx_and_is_simulated() {
    let source = std::fs::read_to_string(repository().join("tests/gpu/warps.mlir")).unwrap();
    // Over three warps, upstream's reduction has a race.
    let source = source.replace("constant 70 :", "constant 64 :");
    let pipeline = "--gpu-lower-to-nvvm-pipeline='cubin-format=isa cubin-chip=sm_86 \
                    cubin-features=+ptx78'";
    let trace = simulate(&Server::start(), json!({"source": source, "pipeline": pipeline}), &[]);
    assert!(trace.ok().text_after("unpack-ptx").contains(".target sm_86"));
    assert!(trace.stdout().contains("sum 2016"));
}

#[test]
fn code_with_no_kernel_says_so() {
    let source = "func.func @f(%x: f32) -> f32 { return %x : f32 }";
    let trace = Server::start().compile(json!({"source": source, "target": "gpu"}));
    assert!(trace.ok().messages().contains("Nothing here becomes a kernel"));
}

#[test]
fn a_function_that_the_device_lacks_is_named() {
    let source = "module attributes {gpu.container_module} { gpu.module @m {
      llvm.func @missing()
      gpu.func @k() kernel { llvm.call @missing() : () -> ()
        gpu.return } } }";
    let trace = Server::start().compile(json!({"source": source}));
    assert!(trace.ok().messages().contains("calls `missing`, which nothing on the device defines"));
}

#[test]
fn an_op_is_followed_into_the_ptx() {
    let server = Server::start();
    let trace = add_v2(&server, json!({}));
    let step = trace.names().iter().position(|&name| name == "convert-gpu-to-nvvm").unwrap();
    let lines = trace.steps[step].text.as_deref().unwrap().lines();
    let line = lines.zip(1..).find(|(text, _)| text.contains("llvm.fadd")).unwrap().1;
    let path = format!("/api/v1/traces/{}/steps/{step}/provenance?line={line}", trace.id);
    let found: Provenance = serde_json::from_str(&text(server.get(&path))).unwrap();
    let ptx: Vec<_> = trace.text_after("emit-ptx").lines().collect();
    let lit: Vec<_> = found.steps.last().unwrap().lines.iter().map(|line| ptx[line - 1]).collect();
    assert_eq!(lit.iter().filter(|line| line.contains("add.rn.f32")).count(), 4, "{lit:?}");
}
