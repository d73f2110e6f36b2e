//! What the simulator stops at, and what it counts.

use super::simulate;
use crate::server::{Checks, Server};
use fastrand::Rng;
use itertools::Itertools;
use lowerdeck_api::{Access, Trace};
use serde_json::json;
use std::collections::{HashMap, HashSet};

/// The body begins on line 10.
fn kernel([blocks, threads]: [usize; 2], body: &str) -> String {
    format!(
        "!g = memref<4096xi32>
!s = memref<4096xi32, #gpu.address_space<workgroup>>
func.func @f(%data: !g) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %blocks = arith.constant {blocks} : index %threads = arith.constant {threads} : index
  gpu.launch blocks(%b, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
      threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) workgroup(%tile : !s) {{
    %own = arith.index_cast %t : index to i32 %next = arith.xori %t, %c1 : index
{body}
    gpu.terminator
  }}
  return
}}"
    )
}

fn run(server: &Server, sizes: [usize; 2], body: &str) -> Trace {
    simulate(server, json!({"source": kernel(sizes, body)}), &["iota"])
}

#[test]
fn a_race_has_both_lines_and_both_threads() {
    let server = Server::start();
    let exchange = |between: &str| {
        let body = format!(
            "memref.store %own, %tile[%t] : !s\n{between}
            %other = memref.load %tile[%next] : !s
            memref.store %other, %data[%t] : !g"
        );
        simulate(&server, json!({"source": kernel([1, 64], &body), "pipeline": "plain"}), &["iota"])
    };
    let racing = exchange("");
    racing.fails_with(&[
        "race",
        "thread 1 of block 0 writes",
        "thread 0 of block 0 reads on line 12",
    ]);
    assert_eq!(racing.place().0, 10);
    exchange("gpu.barrier").ok();
    exchange("%all = arith.constant -1 : i32 nvvm.bar.warp.sync %all : i32").ok();

    let add = "%x = memref.load %data[%t] : !g\n%y = arith.addi %x, %own : i32\nmemref.store %y, %data[%t] : !g";
    run(&server, [2, 2], add).fails_with(&["race", "Blocks run in no order"]);
    run(&server, [2, 2], "memref.store %own, %data[%c0] : !g").fails_with(&["race"]);
    // Neither of these can give another answer in another order.
    run(&server, [2, 2], "memref.store %own, %data[%t] : !g").ok();
    run(&server, [2, 2], "%x = memref.atomic_rmw addi %own, %data[%c0] : (i32, !g) -> i32").ok();
}

/// The other way: compare each access with each other one.
#[test]
fn it_finds_a_race_if_and_only_if_there_is_one() {
    let (server, mut verdicts) = (Server::start(), HashSet::new());
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let (sizes, mut body) = ([random.usize(1..3), random.usize(2..40)], String::new());
        let (mut accesses, mut epoch) = (Vec::new(), 0);
        for n in 0..random.usize(2..5) {
            if random.bool() {
                (body, epoch) = (body + "gpu.barrier\n", epoch + 1);
            }
            let (writes, is_shared) = (n == 0 || random.bool(), random.bool());
            let [by_thread, by_block, start] =
                [[1, 1, 2], [0, 100, 100], [0, 1, 50]].map(|it| random.choice(it).unwrap());
            let buffer = if is_shared { "%tile[%at{n}] : !s" } else { "%data[%at{n}] : !g" }
                .replace("{n}", &n.to_string());
            body += &format!(
                "%at{n} = affine.apply affine_map<()[t, b] -> (t * {by_thread} + b * {by_block} + {start})>()[%t, %b]\n"
            );
            body += &match writes {
                // No two writes are of one value.
                true => format!(
                    "%i{n} = affine.apply affine_map<()[t, b] -> (t + b * 64 + {})>()[%t, %b]
                    %v{n} = arith.index_cast %i{n} : index to i32\nmemref.store %v{n}, {buffer}\n",
                    5000 + 200 * n
                ),
                false => format!("%v{n} = memref.load {buffer}\ngpu.printf \"%d\", %v{n} : i32\n"),
            };
            for (block, thread) in (0..sizes[0]).cartesian_product(0..sizes[1]) {
                let place =
                    (is_shared.then_some(block), thread * by_thread + block * by_block + start);
                accesses.push((place, block, thread, epoch, writes));
            }
        }
        let races = accesses
            .iter()
            .tuple_combinations()
            .any(|(x, y)| x.0 == y.0 && (x.4 || y.4) && (x.1 != y.1 || (x.2 != y.2 && x.3 == y.3)));
        let run = json!({"inputs": [{"fill": "iota"}], "simulate": true, "checks": false});
        let trace =
            server.compile(json!({"source": kernel(sizes, &body), "target": "gpu", "run": run}));
        assert_eq!(
            trace.messages().contains("data race"),
            races,
            "seed {seed}: {}",
            trace.messages()
        );
        verdicts.insert(races);
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn a_barrier_needs_all_threads_at_one_place() {
    let server = Server::start();
    let branch = |other| {
        format!("%first = arith.cmpi eq, %t, %c0 : index\nscf.if %first {{ gpu.barrier }}\n{other}")
    };
    let early = run(&server, [1, 4], &branch(""));
    assert_eq!(
        early
            .fails_with(&["barrier that not all threads reach", "thread 1 of block 0 has ended"])
            .place()
            .0,
        11
    );
    let other = "else { memref.store %own, %data[%t] : !g gpu.barrier }";
    run(&server, [1, 4], &branch(other)).fails_with(&["waits at another on line 12"]);
}

#[test]
fn the_host_and_the_device_keep_to_their_own_memory() {
    let server = Server::start();
    let peek = |kind: &str| {
        let host = format!(
            "%it = gpu.alloc {kind} () : memref<i32> %one = arith.constant 1 : i32
            memref.store %one, %it[] : memref<i32>\n  return"
        );
        let source = kernel([1, 1], "memref.store %own, %data[%t] : !g").replace("return", &host);
        simulate(&server, json!({"source": source}), &["iota"])
    };
    assert_eq!(peek("").fails_with(&["on the host", "device's memory"]).place().0, 14);
    peek("host_shared").ok();

    let pipeline = "gpu-kernel-outlining,nvvm-attach-target,gpu.module(convert-gpu-to-nvvm),gpu-to-llvm,\
                    reconcile-unrealized-casts";
    let source = kernel([1, 1], "memref.store %own, %data[%t] : !g");
    let uncopied = simulate(&server, json!({"source": source, "pipeline": pipeline}), &["iota"]);
    assert_eq!(uncopied.fails_with(&["thread 0 of block 0", "host's memory"]).place().0, 10);
}

/// The other way: sets of sectors and of words, by the definitions.
#[test]
fn each_line_has_its_transactions_and_conflicts() {
    let server = Server::start();
    for (stride, start) in [(1, 0), (1, 3), (2, 0), (3, 1), (8, 0), (32, 0), (33, 5)] {
        let body = format!(
            "%at = affine.apply affine_map<()[t] -> (t * {stride} + {start})>()[%t]
            %x = memref.load %data[%at] : !g
            memref.store %x, %tile[%at] : !s"
        );
        let trace = run(&server, [3, 40], &body);
        let warps = [0..32, 32..40].map(|it| it.map(|lane| lane * stride + start).collect_vec());
        let sectors = warps.iter().map(|it| it.iter().map(|word| word / 8).unique().count());
        let deepest =
            |it: &Vec<usize>| it.iter().counts_by(|word| word % 32).into_values().max().unwrap();
        let conflicts = warps.iter().map(|it| deepest(it) - 1).sum::<usize>();
        let traffic = &trace.ok().run.as_ref().unwrap().gpu.as_ref().unwrap().traffic;
        let by_kind: HashMap<_, _> =
            traffic.iter().map(|it| ((it.line.unwrap(), it.access.name()), it)).collect();
        let (load, store) =
            (by_kind[&(11, Access::GlobalLoad.name())], by_kind[&(12, Access::SharedStore.name())]);
        assert_eq!((load.counts.requests, load.counts.bytes, load.counts.fewest), (6, 480, 15));
        assert_eq!(load.counts.transactions as usize, 3 * sectors.sum::<usize>());
        assert_eq!(store.bank_conflicts, Some(3 * conflicts as u64));
    }
}

/// Upstream lays these fragments out by its own reading of the PTX manual.
#[test]
fn upstreams_matrix_ops_multiply() {
    let server = Server::start();
    let by_script = "linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c)";
    let opaque = r#"
        %x = gpu.subgroup_mma_load_matrix %a[%c0, %c0] {leadDimension = 16 : index} : !a -> !gpu.mma_matrix<16x16xf16, "AOp">
        %y = gpu.subgroup_mma_load_matrix %b[%c0, %c0] {leadDimension = 16 : index} : !b -> !gpu.mma_matrix<16x16xf16, "BOp">
        %z = gpu.subgroup_mma_load_matrix %c[%c0, %c0] {leadDimension = 16 : index} : !c -> !gpu.mma_matrix<16x16xf16, "COp">
        %d = gpu.subgroup_mma_compute %x, %y, %z : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
        gpu.subgroup_mma_store_matrix %d, %c[%c0, %c0] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, !c"#;
    let script = r#"transform.named_sequence @__transform_main(%root: !transform.any_op) {
        %it = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
        transform.nvgpu.rewrite_matmul_as_mma_sync %it : (!transform.any_op) -> ()
        transform.yield
    }"#;
    for (of, [m, n, k], body) in
        [("f16", [16, 8, 16], by_script), ("f32", [16, 8, 4], by_script), ("f16", [16; 3], opaque)]
    {
        let source = format!(
            "!a = memref<{m}x{k}x{of}> !b = memref<{k}x{n}x{of}> !c = memref<{m}x{n}x{of}>
            module attributes {{transform.with_named_sequence}} {{
              func.func @f(%a: !a, %b: !b, %c: !c) {{
                %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %warp = arith.constant 32 : index
                gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
                    threads(%tx, %ty, %tz) in (%sx = %warp, %sy = %c1, %sz = %c1) {{ {body}\n gpu.terminator }}
                return
              }}
              {script}
            }}"
        );
        let random = &mut Rng::with_seed(k as u64);
        let [a, b, c] = [m * k, k * n, m * n]
            .map(|count| (0..count).map(|_| f64::from(random.i8(-5..=5))).collect_vec());
        let inputs = [&a, &b, &c].map(|it| json!({"data": it}));
        let trace = server.compile(
            json!({"source": source, "target": "gpu", "run": {"inputs": inputs, "simulate": true}}),
        );
        let wanted = (0..m * n).map(|at| {
            c[at] + (0..k).map(|it| a[at / n * k + it] * b[it * n + at % n]).sum::<f64>()
        });
        assert_eq!(
            json!(trace.ok().run.as_ref().unwrap().written[0].tensor.data),
            json!(wanted.collect_vec())
        );
        assert!(trace.text_after("emit-ptx").contains("mma.sync"));
    }
}

#[test]
fn an_asynchronous_copy_lands_when_it_is_waited_for() {
    let server = Server::start();
    let copy = |wait: &str| {
        let body = format!(
            "%at = affine.apply affine_map<()[t] -> (t * 4)>()[%t]
            %copy = nvgpu.device_async_copy %data[%at], %tile[%at], 1 : !g to !s
            %group = nvgpu.device_async_create_group %copy\n{wait}
            %x = memref.load %tile[%at] : !s
            gpu.printf \"%d \", %x : i32"
        );
        let run =
            json!({"inputs": [{"fill": "iota"}], "simulate": true, "checks": wait.is_empty()});
        server.compile(json!({"source": kernel([1, 3], &body), "target": "gpu", "run": run}))
    };
    assert_eq!(copy("nvgpu.device_async_wait %group").ok().stdout(), "0 4 8 ");
    assert_ne!(copy("").run.unwrap().stdout, "0 4 8 ");
}

#[test]
fn a_view_at_an_odd_place_is_not_read_sixteen_bytes_at_a_time() {
    let source = "func.func @f(%y: memref<64xf32>) {
      %four = arith.constant 4 : index
      %zero = arith.constant 0 : i8
      %bytes = gpu.alloc host_shared () : memref<260xi8>
      linalg.fill ins(%zero : i8) outs(%bytes : memref<260xi8>)
      %x = memref.view %bytes[%four][] : memref<260xi8> to memref<64xf32>
      linalg.exp ins(%x : memref<64xf32>) outs(%y : memref<64xf32>)
      return
    }";
    let server = Server::start();
    for source in [source.into(), source.replace("gpu.alloc host_shared ", "memref.alloc")] {
        let trace = simulate(&server, json!({"source": source}), &["zeros"]);
        assert_eq!(
            json!(trace.ok().run.as_ref().unwrap().written[0].tensor.data),
            json!(vec![1.0; 64])
        );
    }
}

#[test]
fn each_chip_gets_a_ptx_that_has_it() {
    let server = Server::start();
    for (arch, version) in [("sm_70", "7.8"), ("sm_88", "9.0"), ("sm_89", "7.8"), ("sm_120", "8.7")]
    {
        let trace = server.compile(json!({"source": kernel([1, 1], "memref.store %own, %data[%t] : !g"), "target": "gpu", "gpu_arch": arch}));
        assert!(
            trace.ok().text_after("emit-ptx").contains(&format!(".version {version}")),
            "{arch}"
        );
    }
}
