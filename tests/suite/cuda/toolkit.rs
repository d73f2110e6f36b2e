//! libdevice and `ptxas`, which scripts/setup fetches.

use super::launcher;
use crate::server::{Checks, Server, text};
use lowerdeck_api::{KernelList, Severity, StepKind};
use serde_json::json;
use std::{fs, path::Path, thread};

const ARCHS: [&str; 2] = ["sm_80", "sm_90"];

/// Checks one in `step` of all the kernels and their types, and says how many that was.
fn assemble_kernels(step: usize) -> usize {
    let server = Server::start();
    let list: KernelList = serde_json::from_str(&text(server.get("/api/v1/kernels"))).unwrap();
    let all = list.kernels.iter().flat_map(|it| it.types.iter().map(move |pair| (&it.name, pair)));
    let chosen: Vec<_> = all.step_by(step).collect();
    let assemble = |arch: &str| {
        for (name, pair) in &chosen {
            let request = json!({"kernel": name, "elem_type": pair.elem_type, "gpu_arch": arch,
                "output_type": pair.output_type, "target": "gpu", "inline_text": false});
            let trace = server.compile(request.clone());
            assert_eq!(trace.messages(), "", "{request}");
            let code = trace.gpu.unwrap();
            assert!(code.arch == arch && !code.kernels.is_empty(), "{request}");
            assert!(code.kernels.iter().all(|kernel| kernel.registers > 0), "{request}");
        }
    };
    thread::scope(|scope| ARCHS.map(|arch| scope.spawn(move || assemble(arch))).map(drop));
    chosen.len()
}

#[test]
fn ptxas_accepts_a_sample_of_the_kernels() {
    assert!(assemble_kernels(67) > 10);
}

#[test]
#[ignore = "takes minutes: scripts/gpu ptxas"]
fn ptxas_accepts_every_kernel() {
    println!("ptxas accepts all {} kernels for {ARCHS:?}", assemble_kernels(1));
}

/// A kernel with 256 bytes of shared memory, 128 of stack, and this PTX.
fn kernel_with(ptx: &str) -> serde_json::Value {
    let kernel = format!(
        "(%x: i32) workgroup(%tile: memref<64xi32, #gpu.address_space<workgroup>>) kernel {{
          %at = gpu.thread_id x
          %other = arith.index_cast %x : i32 to index
          %own = memref.alloca() : memref<32xi32>
          memref.store %x, %own[%at] : memref<32xi32>
          %kept = memref.load %own[%other] : memref<32xi32>
          memref.store %kept, %tile[%at] : memref<64xi32, #gpu.address_space<workgroup>>
          gpu.barrier
          %seen = memref.load %tile[%other] : memref<64xi32, #gpu.address_space<workgroup>>
          llvm.inline_asm has_side_effects \"{ptx} $0;\", \"r\" %seen : (i32) -> ()"
    );
    json!({"source": launcher("k").replace("(%x: i32) kernel {", &kernel), "target": "gpu"})
}

#[test]
fn a_trace_has_what_each_kernel_takes_or_why_ptxas_refuses_it() {
    let server = Server::start();
    let trace = server.compile(kernel_with("nanosleep.u32"));
    let [kernel] = &trace.ok().gpu.as_ref().unwrap().kernels[..] else { panic!("not one kernel") };
    assert_eq!((&*kernel.name, kernel.shared_bytes, kernel.stack_bytes), ("k", 256, 128));
    assert!(kernel.registers > 0 && kernel.spill_store_bytes == 0);
    assert_eq!(server.compile(kernel_with("nanosleep.u32")).gpu, trace.gpu);

    let trace = server.compile(kernel_with("nonsense"));
    let (step, ptx) =
        trace.steps.iter().enumerate().rfind(|(_, it)| it.kind == StepKind::Ptx).unwrap();
    let line =
        ptx.text.as_ref().unwrap().lines().position(|it| it.contains("nonsense")).unwrap() + 1;
    let [warning] = &trace.ok().diagnostics[..] else { panic!("{}", trace.messages()) };
    for words in ["`ptxas` refuses the PTX", &format!("\nline {line}; error"), "'nonsense'"] {
        assert!(warning.message.contains(words), "{}", warning.message);
    }
    assert_eq!((warning.severity, warning.step), (Severity::Warning, Some(step)));
}

#[test]
fn an_architecture_that_ptxas_does_not_know_is_a_note() {
    let trace =
        Server::start().compile(json!({"kernel": "neg", "target": "gpu", "gpu_arch": "sm_110"}));
    assert!(
        trace.ok().messages().contains("does not know the architecture"),
        "{}",
        trace.messages()
    );
    assert_eq!(json!(trace.gpu), json!({"arch": "sm_110", "kernels": []}));
}

#[test]
fn cuda_home_comes_first_and_its_ptxas_is_confined() {
    let home = tempfile::tempdir().unwrap();
    let (ptxas, canary) = (home.path().join("bin/ptxas"), home.path().join("canary"));
    let source = home.path().join("ptxas.c");
    fs::write(&canary, "alive").unwrap();
    fs::create_dir(home.path().join("bin")).unwrap();
    let text =
        format!("#include <stdio.h>\nint main() {{ return fopen({canary:?}, \"r\") ? 3 : 4; }}");
    fs::write(&source, text).unwrap();
    let built = std::process::Command::new("cc").arg(source).arg("-o").arg(&ptxas).status();
    assert!(built.unwrap().success());
    let server = Server::prepared(|command, _| _ = command.env("CUDA_HOME", home.path()));
    let trace = server.compile(json!({"source": launcher("k"), "target": "gpu"}));
    assert!(
        trace.ok().messages().contains("`ptxas` failed (exit status: 4)"),
        "{}",
        trace.messages()
    );
}

#[test]
fn without_the_toolkit_the_rest_works_and_the_message_says_what_to_install() {
    let server = Server::prepared(|command, empty| {
        command.env("LOWERDECK_CACHE", empty).env_remove("CUDA_HOME").env_remove("CUDA_PATH");
    });
    let run = json!({"inputs": [{"data": [-2]}], "simulate": true});
    let trace =
        server.compile(json!({"kernel": "neg", "elem_type": "f32", "target": "gpu", "run": run}));
    assert_eq!(trace.outputs(), ["f32 [1] [2.0]"]);
    // The system's own toolkit cannot be hidden.
    if ["/usr/local/cuda/bin/ptxas", "/usr/bin/ptxas"].iter().any(|path| Path::new(path).exists()) {
        return assert_eq!(trace.messages(), "");
    }
    let [note] = &trace.diagnostics[..] else { panic!("{}", trace.messages()) };
    assert!(note.severity == Severity::Note && note.message.contains("scripts/setup"));
}
