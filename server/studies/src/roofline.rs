//! The most that the machine computes and moves in a second.

use crate::{obstacle::StudyError, runner::Runner, speed::copy_rate, subject::trace_of};
use itertools::Itertools;
use lowerdeck_api::{Bandwidth, ElemType, Peaks, Request, Roofline, RunRequest};

/// Two units that each take four or five cycles need ten sums under way, and x86 has 16 registers.
const SUMS: usize = 12;
const TURNS: u64 = 1 << 16;
/// Any number of threads up to this many get equal shares, or nearly.
const TASKS: u64 = 120;
/// One of these is as wide as the CPU's registers, or fills them twice.
const VECTOR_BITS: [u64; 2] = [256, 512];
const CALLS: u32 = 5;
/// To fit the second cache, the third, and none.
const COPIES: [u64; 3] = [1 << 20, 16 << 20, 256 << 20];

pub async fn roofline<R: Runner>(runner: &R) -> Result<Roofline, StudyError<R::Error>> {
    let (f32, threads) = peak(ElemType::F32, runner).await?;
    let flops_per_second = Peaks { f32, f64: peak(ElemType::F64, runner).await?.0 };
    let mut bandwidths = Vec::new();
    for bytes in COPIES {
        let run = Some(RunRequest {
            repeat: Some((2 * COPIES[2] / bytes).min(100) as u32),
            ..RunRequest::default()
        });
        let rate = copy_rate(bytes, &Request { run, ..Request::default() }, runner).await?;
        bandwidths.push(Bandwidth { bytes, bytes_per_second: 1e9 * rate.gigabytes_per_second });
    }
    Ok(Roofline { threads, flops_per_second, bandwidths })
}

/// By the quickest call. Also gives how many threads it had.
async fn peak<R: Runner>(dtype: ElemType, runner: &R) -> Result<(f64, u32), StudyError<R::Error>> {
    let mut best = (0.0, 0);
    for bits in VECTOR_BITS {
        let lanes = bits / 8 / dtype.bytes() as u64;
        let inputs = vec!["0.5".parse().expect("it is a number")];
        let request = Request {
            source: Some(multiply_adds(dtype, lanes)),
            pipeline: Some("kernel-threads,auto".into()),
            run: Some(RunRequest {
                inputs,
                repeat: Some(CALLS),
                checks: Some(false),
                ..RunRequest::default()
            }),
            ..Request::default()
        };
        let run = trace_of(request, runner).await?.run.unwrap_or_default();
        let flops = 2 * lanes * SUMS as u64 * TURNS * TASKS;
        best = (f64::max(best.0, 1e9 * flops as f64 / run.nanos.min.max(1) as f64), run.threads);
    }
    Ok(best)
}

/// Each sum starts from a number of its own, so that LLVM cannot merge any two.
fn multiply_adds(dtype: ElemType, lanes: u64) -> String {
    let each = |between, text: &dyn Fn(usize) -> String| (0..SUMS).map(text).join(between);
    let types = each(", ", &|_| "!v".into());
    let starts = each("\n", &|at| format!("%start{at} = arith.constant dense<{at}.0> : !v"));
    let carried = each(", ", &|at| format!("%sum{at} = %start{at}"));
    let products = each("\n", &|at| {
        format!("%next{at} = llvm.intr.fmuladd(%sum{at}, %xs, %xs) : (!v, !v, !v) -> !v")
    });
    let next = each(", ", &|at| format!("%next{at}"));
    let stores = each("\n", &|at| {
        format!(
            "%at{at} = arith.constant {at} : index\nvector.store %sums#{at}, %out[%task, %at{at}, %zero] : !out, !v"
        )
    });
    format!(
        "!v = vector<{lanes}x{dtype}>
        !out = memref<{TASKS}x{SUMS}x{lanes}x{dtype}>
        func.func @main(%x: {dtype}) -> !out {{
          %zero = arith.constant 0 : index
          %one = arith.constant 1 : index
          %tasks = arith.constant {TASKS} : index
          %turns = arith.constant {TURNS} : index
          %out = memref.alloc() : !out
          scf.parallel (%task) = (%zero) to (%tasks) step (%one) {{
            %xs = vector.broadcast %x : {dtype} to !v
            {starts}
            %sums:{SUMS} = scf.for %turn = %zero to %turns step %one iter_args({carried}) -> ({types}) {{
              {products}
              scf.yield {next} : {types}
            }}
            {stores}
          }}
          return %out : !out
        }}"
    )
}
