//! Runs on the mock driver.

use super::{launcher, mock_server, on_gpu, program, with_mock};
use crate::{
    cli,
    server::{Checks, Server, binary, typed},
};
use lowerdeck_api::{Device, Launch, Nanos, Trace};
use serde_json::json;

fn launch(server: &Server, kernel: &str, sizes: [&str; 3]) -> Trace {
    on_gpu(server, &launcher(kernel), json!({"inputs": typed(&sizes)}))
}

#[test]
fn data_goes_in_and_out_and_only_the_kernels_are_timed() {
    let host = "func.func @main(%x: memref<3xi32>, %y: memref<3xi32>, %z: memref<3xi16>) {
      %grid = arith.constant 2 : index
      %block = arith.constant 32 : index
      %shared = arith.constant 65536 : i32
      %short = arith.constant -5 : i16
      %any = memref.cast %x : memref<3xi32> to memref<*xi32>
      gpu.host_register %any : memref<*xi32>
      %t0 = gpu.wait async
      %a, %t1 = gpu.alloc async [%t0] () : memref<3xi32>
      %b, %t2 = gpu.alloc async [%t1] () : memref<3xi16>
      %t3 = gpu.memcpy async [%t2] %a, %x : memref<3xi32>, memref<3xi32>
      %t4 = gpu.memset async [%t3] %b, %short : memref<3xi16>, i16
      gpu.wait [%t4]
      scf.execute_region { LAUNCH\nscf.yield }
      scf.execute_region { LAUNCH\nscf.yield }
      %t5 = gpu.wait async
      %t6 = gpu.memcpy async [%t5] %y, %a : memref<3xi32>, memref<3xi32>
      %t7 = gpu.memcpy async [%t6] %z, %b : memref<3xi16>, memref<3xi16>
      %t8 = gpu.dealloc async [%t7] %a : memref<3xi32>
      gpu.wait [%t8]
      return
    }";
    let inputs = typed(&["[1, 2, 3]", "[0, 0, 0]", "[0, 0, 0]"]);
    let source = program("prints", host);
    let trace = on_gpu(&mock_server(&[]), &source, json!({"inputs": inputs, "repeat": 5}));
    let run = trace.ok().run.as_ref().unwrap();
    let written: Vec<_> = run.written.iter().map(|it| &it.tensor.data).collect();
    assert_eq!(json!(written), json!([[1, 2, 3], [-5, -5, -5]]));
    let launch = "allow 65536\nlaunch 2,1,1 32,1,1 65536\n".repeat(2);
    let calls = format!(
        "load sm_80\nregister 12\nallocate 12\nallocate 6\ncopy 12 in\n{launch}copy 12 out\n\
         copy 6 out\nfree\n"
    );
    assert_eq!((&run.stderr, &run.stdout), (&calls, &"7 from the device\n".repeat(2)));

    // The mock's events are a millisecond apart.
    let nanos = Nanos { min: 2_000_000, median: 2_000_000 };
    assert_eq!((run.device, run.nanos, run.calls), (Device::Gpu, nanos, 5));
    let gpu = run.gpu.as_ref().unwrap();
    assert_eq!((gpu.card.as_deref(), gpu.launched), (Some("Mock, not a card"), 2));
    assert!(gpu.copy_nanos > Some(0));
    let launch = json!({"kernel": "prints", "grid": [2, 1, 1], "block": [32, 1, 1],
                        "shared_bytes": 65536});
    let launches = gpu.launches.iter().map(|it| Launch { occupancy: None, ..it.clone() });
    assert_eq!(json!(launches.collect::<Vec<_>>()), json!([launch, launch]));
}

#[test]
fn failures_are_diagnostics_and_the_next_job_works() {
    let (server, small) = (mock_server(&[]), ["1", "1", "0"]);
    for (kernel, sizes, words) in [
        ("fails_700", small, &["`fails_700` failed", "outside the GPU's memory", "ERROR_700"][..]),
        ("fails_701", small, &["more registers"]),
        ("fails_999", small, &["mock failure"]),
        ("refused_222", small, &["CUDA 12.4", "update the driver", "the mock's log"]),
        ("k", ["1", "1025", "0"], &["1025 threads along x"]),
        ("k", ["4294967297", "1", "0"], &["4294967297 blocks along x"]),
        ("k", ["-1", "1", "0"], &["-1 blocks along x"]),
        ("k", ["1", "1", "200000"], &["200000 bytes of shared memory", "101376"]),
    ] {
        launch(&server, kernel, sizes).fails_with(words);
        launch(&server, "k", small).ok();
    }
    let empty = launch(&server, "k", ["0", "1", "0"]);
    assert_eq!(empty.ok().run.as_ref().unwrap().gpu.as_ref().unwrap().launched, 0);
    let too_new = json!({"source": launcher("k"), "target": "gpu", "gpu_arch": "sm_90",
                         "run": {"inputs": typed(&small)}});
    server.compile(too_new).fails_with(&["PTX is for sm_90", "Set `gpu_arch` to `sm_86`"]);
}

#[test]
fn the_cards_memory_is_limited() {
    let host = "func.func @main(%bytes: index, %grid: index, %block: index, %shared: i32) {
      %t0 = gpu.wait async
      %leaked, %t1 = gpu.alloc async [%t0] (%bytes) : memref<?xi8>
      gpu.wait [%t1]
      LAUNCH
      return
    }";
    let server = mock_server(&["--max-memory", "2048"]);
    let allocate = |bytes| {
        let run = json!({"inputs": typed(&[bytes, "1", "1", "0"]), "repeat": 10});
        on_gpu(&server, &program("k", host), run)
    };
    allocate("3000000000").fails_with(&["3000000000 bytes", "memory limit of 2048 MiB"]);
    allocate("2000000000").fails_with(&["2000000000 bytes", "the card is out of memory"]);
    // The repeats run out, and the first call stands.
    assert_eq!(allocate("900000000").ok().run.as_ref().unwrap().calls, 1);
}

#[test]
fn with_no_card_the_steps_come_back_and_offer_the_simulation() {
    let server =
        Server::prepared(|command, _| _ = with_mock(command).env("CUDA_VISIBLE_DEVICES", ""));
    let trace = launch(&server, "k", ["1", "1", "0"]);
    trace.fails_with(&["There is no GPU", "sees no card"]);
    assert!(trace.run.is_none() && trace.gpu.is_some());
    assert!(
        trace
            .diagnostics
            .iter()
            .any(|it| it.fix.as_ref().is_some_and(|fix| fix.simulate == Some(true)))
    );
}

#[test]
fn the_doctor_names_the_card_and_sees_that_it_computes_nothing() {
    let data = tempfile::tempdir().unwrap();
    let ran = cli::run(with_mock(&mut binary()).args(["doctor", "--data"]).arg(data.path()));
    for line in [
        "ok       a GPU: Mock, not a card (sm_86, 1 GiB, CUDA 12.4)",
        "FAILED   running a kernel on the GPU: abs(-2) gave",
    ] {
        assert!(ran.status == 1 && ran.stdout.contains(line), "{}", ran.stdout);
    }
}

#[test]
fn views_that_overlap_are_registered_as_one() {
    let host = "func.func @main(%x: memref<8xi32>, %grid: index, %block: index, %shared: i32) {
      %low = memref.subview %x[0] [5] [1] : memref<8xi32> to memref<5xi32, strided<[1]>>
      %high = memref.subview %x[3] [5] [1] : memref<8xi32> to memref<5xi32, strided<[1], offset: 3>>
      %a = memref.cast %low : memref<5xi32, strided<[1]>> to memref<*xi32>
      %b = memref.cast %high : memref<5xi32, strided<[1], offset: 3>> to memref<*xi32>
      gpu.host_register %a : memref<*xi32>
      gpu.host_register %b : memref<*xi32>
      gpu.host_register %b : memref<*xi32>
      gpu.host_unregister %a : memref<*xi32>
      LAUNCH
      return
    }";
    let run = json!({"inputs": typed(&["zeros", "1", "1", "0"]), "repeat": 3});
    let trace = on_gpu(&mock_server(&[]), &program("k", host), run);
    let calls = &trace.ok().run.as_ref().unwrap().stderr;
    assert!(calls.contains("register 20\nregister 32\nregister 20\nlaunch"), "{calls}");
}
