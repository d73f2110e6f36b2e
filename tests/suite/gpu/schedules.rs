//! Scheduled kernels give what `plain` gives on a CPU, and use memory as they should.

use crate::server::{Checks, Server, typed};
use fastrand::Rng;
use itertools::Itertools;
use lowerdeck_api::{Access, GpuRun, Trace};
use serde_json::{Value, json};

/// `relu(a b + bias)`. With `turned`, that factor is given transposed.
fn layer([m, n, k]: [&str; 3], [of, sum]: [&str; 2], turned: [bool; 2]) -> String {
    let pair = |is_turned, x, y| if is_turned { [y, x] } else { [x, y] };
    let [a, b] = [pair(turned[0], m, k), pair(turned[1], k, n)].map(|it| it.join("x"));
    let [left, right] =
        [pair(turned[0], "m", "k"), pair(turned[1], "k", "n")].map(|it| it.join(", "));
    let (zero, most) = if sum.contains('f') { ("0.0", "maximumf") } else { ("0", "maxsi") };
    format!(
        "!c = tensor<{m}x{n}x{sum}>
        func.func @main(%a: tensor<{a}x{of}>, %b: tensor<{b}x{of}>, %bias: !c) -> !c {{
          %c = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> ({left})>,
              affine_map<(m, n, k) -> ({right})>, affine_map<(m, n, k) -> (m, n)>]
              ins(%a, %b : tensor<{a}x{of}>, tensor<{b}x{of}>) outs(%bias : !c) -> !c
          %zero = arith.constant {zero} : {sum}
          %y = linalg.map ins(%c : !c) outs(%c : !c) (%it: {sum}, %old: {sum}) {{
            %most = arith.{most} %it, %zero : {sum}
            linalg.yield %most : {sum}
          }}
          return %y : !c
        }}"
    )
}

/// Small whole numbers, whose sums are exact in any order and in any type.
fn whole(random: &mut Rng, shape: &[usize]) -> Value {
    let data = (0..shape.iter().product()).map(|_| random.i8(-1..=1)).collect_vec();
    json!({"shape": shape, "data": data})
}

fn on_gpu(server: &Server, source: &str, inputs: &[Value], mut request: Value) -> Trace {
    (request["source"], request["target"]) = (source.into(), "gpu".into());
    request["run"] = json!({"inputs": inputs, "simulate": true});
    server.compile(request)
}

#[track_caller]
fn hold(server: &Server, source: &str, inputs: &[Value], request: Value) -> Trace {
    let plain =
        server.compile(json!({"source": source, "pipeline": "plain", "run": {"inputs": inputs}}));
    let trace = on_gpu(server, source, inputs, request.clone());
    assert!(trace.outputs() == plain.outputs(), "{request}\n{source}");
    trace
}

fn gpu(trace: &Trace) -> &GpuRun {
    trace.ok().run.as_ref().unwrap().gpu.as_ref().unwrap()
}

fn conflicts(trace: &Trace) -> u64 {
    gpu(trace).traffic.iter().filter_map(|it| it.bank_conflicts).sum()
}

fn bytes(trace: &Trace, access: Access) -> u64 {
    gpu(trace).traffic.iter().filter(|it| it.access == access).map(|it| it.counts.bytes).sum()
}

#[test]
fn contractions_of_any_size_type_and_tile() {
    let types = [
        ["f32"; 2],
        ["f16", "f32"],
        ["bf16", "f32"],
        ["f16"; 2],
        ["f64"; 2],
        ["i8", "i32"],
        ["i16"; 2],
    ];
    let server = Server::start();
    for seed in 0..21 {
        let (random, types) = (&mut Rng::with_seed(seed), types[seed as usize % 7]);
        let unit = random.choice([1, 8]).unwrap();
        let [m, n, k] = [(); 3].map(|()| random.usize(30..90).next_multiple_of(unit));
        let (turned, is_dynamic) = ([random.bool(), random.bool()], seed % 5 == 4);
        let sizes = [m, n, k].map(|it| if is_dynamic { "?".into() } else { it.to_string() });
        let source = layer(sizes.each_ref().map(String::as_str), types, turned);
        let shapes = [
            if turned[0] { [k, m] } else { [m, k] },
            if turned[1] { [n, k] } else { [k, n] },
            [m, n],
        ];
        let inputs = shapes.map(|it| whole(random, &it));
        let mut sizes = [("rows", [64, 128]), ("columns", [32, 64]), ("thread_rows", [4, 8])]
            .into_iter()
            .map(|(name, choices)| format!("matmul.{name}:{}", random.choice(choices).unwrap()));
        let pipeline = match seed >= 14 && types[0] != "f64" {
            true => format!(
                "name-large-ops,gpu-schedule,set-script-sizes{{sizes={}}},auto",
                sizes.join(",")
            ),
            false => "auto".into(),
        };
        let arch = random.choice(["sm_75", "sm_80", "sm_90"]).unwrap();
        let trace =
            hold(&server, &source, &inputs, json!({"pipeline": pipeline, "gpu_arch": arch}));
        assert_eq!((gpu(&trace).launched, conflicts(&trace)), (1, 0), "seed {seed}");
        let has_cores = types[0] == "f16" || (types[0] == "bf16" && arch != "sm_75");
        assert_eq!(trace.text_after("emit-ptx").contains("mma.sync"), has_cores, "seed {seed}");
    }
}

#[test]
fn a_large_matmul_reads_little_and_spills_nothing() {
    // The depth is short for the simulation's sake. Both kernels read in proportion to it.
    let source = layer(["1024", "1024", "32"], ["f32"; 2], [false; 2]);
    let inputs = [(); 3].map(|()| json!({"fill": "ones"}));
    let trace = on_gpu(&Server::start(), &source, &inputs, json!({}));
    let (start, naive) = (4 << 20, 2 * 4 * (32 << 20));
    assert_eq!(bytes(&trace, Access::GlobalLoad) - start, naive / 128);
    assert!(gpu(&trace).traffic.iter().filter_map(|it| it.coalescing).all(|it| it == 1.0));
    assert!(trace.text_after("emit-ptx").contains("fma.rn.f32") && conflicts(&trace) == 0);
    for kernel in &trace.gpu.as_ref().unwrap().kernels {
        assert_eq!((kernel.spill_store_bytes, kernel.stack_bytes), (0, 0));
        assert!(gpu(&trace).launches[0].occupancy.as_ref().unwrap().warps >= 8);
    }
}

#[test]
fn reductions_along_any_axes() {
    let kinds =
        [("f32", "addf"), ("f64", "maximumf"), ("i8", "xori"), ("i64", "addi"), ("f16", "minnumf")];
    let server = Server::start();
    for seed in 0..15 {
        let (random, (of, op)) = (&mut Rng::with_seed(seed), kinds[seed as usize % 5]);
        let mut shape = [random.usize(1..6), random.usize(20..50), random.usize(900..1100)];
        random.shuffle(&mut shape);
        let (reduced, kept): (Vec<_>, Vec<_>) =
            (0..3).partition(|at| (seed % 7 + 1) >> at & 1 == 1);
        let kept = kept.iter().map(|&at| shape[at]).collect_vec();
        let size = |it: &usize| if seed % 4 == 3 { "?x".into() } else { format!("{it}x") };
        let [x, y] =
            [&shape[..], &kept].map(|it| format!("tensor<{}{of}>", it.iter().map(size).join("")));
        let source = format!(
            "func.func @main(%x: {x}, %y: {y}) -> {y} {{
              %z = linalg.reduce {{arith.{op}}} ins(%x : {x}) outs(%y : {y}) dimensions = {reduced:?}
              return %z : {y}
            }}"
        );
        let trace =
            hold(&server, &source, &[whole(random, &shape), whole(random, &kept)], json!({}));
        assert!(trace.pipeline.contains("gpu-make-kernels"), "seed {seed}");
    }
}

#[test]
fn a_softmax_is_one_kernel_that_reads_and_writes_each_element_once() {
    let server = Server::start();
    for (rows, columns) in [(300, 100), (9, 3000)] {
        let source = format!(
            "!t = tensor<{rows}x{columns}xf32>
            func.func @main(%x: !t) -> !t {{
              %empty = tensor.empty() : !t
              %y = linalg.softmax dimension(1) ins(%x : !t) outs(%empty : !t) -> !t
              return %y : !t
            }}"
        );
        let trace = on_gpu(&server, &source, &[json!({"fill": "iota"})], json!({}));
        let counted = [Access::GlobalLoad, Access::GlobalStore].map(|it| bytes(&trace, it));
        assert_eq!((gpu(&trace).launched, counted), (1, [4 * rows * columns; 2]));
        assert!(trace.text_after("emit-ptx").contains("shfl.sync.bfly"));
        // The terms fall by e from the last, so that one has 1 - 1/e of their sum.
        let output = trace.run.as_ref().unwrap().outputs[0].elements();
        let last = output.iter().last().unwrap().as_complex().0;
        assert!((last - (1.0 - (-1f64).exp())).abs() < 1e-6);
    }
}

#[test]
fn a_transpose_coalesces_both_ways() {
    let server = Server::start();
    for (of, [m, n]) in
        [("f32", [160, 128]), ("i8", [131, 149]), ("f64", [128, 160]), ("f16", [200, 99])]
    {
        let (x, y) = (format!("tensor<{m}x{n}x{of}>"), format!("tensor<{n}x{m}x{of}>"));
        let source = format!(
            "func.func @main(%x: {x}) -> {y} {{
              %empty = tensor.empty() : {y}
              %y = linalg.transpose ins(%x : {x}) outs(%empty : {y}) permutation = [1, 0]
              return %y : {y}
            }}"
        );
        let trace = hold(&server, &source, &[whole(&mut Rng::with_seed(1), &[m, n])], json!({}));
        let shares = gpu(&trace).traffic.iter().filter_map(|it| it.coalescing).collect_vec();
        assert!(conflicts(&trace) == 0 && (m % 32 != 0 || shares == [1.0; 2]), "{of}");
    }
}

#[test]
fn buffers_stay_on_the_device_until_the_host_looks() {
    let source = |peek: &str| {
        format!(
            "!m = memref<8xi32>
            func.func @main(%x: !m, %turns: index) {{
              %zero = arith.constant 0 : index
              %one = arith.constant 1 : index
              %twice = memref.alloc() : !m
              scf.for %i = %zero to %turns step %one {{
                linalg.add ins(%x, %x : !m, !m) outs(%twice : !m)
                {peek}
                linalg.add ins(%twice, %x : !m, !m) outs(%x : !m)
              }}
              memref.dealloc %twice : !m
              return
            }}"
        )
    };
    let (server, inputs) = (Server::start(), typed(&["iota", "4"]));
    let run = |peek| {
        on_gpu(&server, &source(peek), &inputs.iter().map(|it| json!(it)).collect_vec(), json!({}))
    };
    let last = |trace: &Trace| json!(trace.run.as_ref().unwrap().written[0].tensor.data)[7].clone();
    let kept = run("");
    assert_eq!((gpu(&kept).launched, gpu(&kept).copies, last(&kept)), (8, 2, json!(7 * 81)));
    let peeked = run("%it = memref.load %twice[%one] : !m\n vector.print %it : i32");
    assert_eq!((peeked.stdout(), last(&peeked)), ("2\n6\n18\n54\n", json!(7 * 81)));
}

#[test]
fn a_mapped_script_gives_its_own_grid() {
    let source =
        std::fs::read_to_string(crate::server::repository().join("tests/gpu/foralls.mlir"));
    let trace = on_gpu(&Server::start(), &source.unwrap(), &[], json!({}));
    let launch = gpu(&trace).launches.last().unwrap();
    assert_eq!((launch.grid, launch.block), ([3, 4, 1], [8, 4, 1]));
}
