//! Views of one buffer, in kernels, against the same loop in Rust.

use super::simulate;
use crate::server::{Checks, Server};
use fastrand::Rng;
use itertools::Itertools;
use lowerdeck_api::Trace;
use serde_json::json;

const SIZE: i64 = 40;
const ANY: &str = "memref<?xi32, strided<[?], offset: ?>>";

#[derive(Clone, Copy, Debug)]
struct View {
    first: i64,
    step: i64,
}

impl View {
    fn random(random: &mut Rng, count: i64) -> Self {
        let step: i64 = random.choice([1, 1, 1, 2, 3, -1, -2]).unwrap();
        let reach = step.abs() * (count - 1);
        let low = random.i64(0..(SIZE - reach).min(2 * count));
        Self { first: if step < 0 { low + reach } else { low }, step }
    }

    fn at(self, index: i64) -> usize {
        (self.first + index * self.step) as usize
    }

    /// The ops that make `%name` of `%m` or of `%bytes`, in one of several ways, and its type.
    fn text(self, random: &mut Rng, name: &str, count: i64) -> (String, String) {
        let Self { first, step } = self;
        if step == 1 && random.bool() {
            let of = format!("memref<{count}xi32>");
            let ops = format!(
                "%{name}_at = arith.constant {} : index
                 %{name} = memref.view %bytes[%{name}_at][] : !bytes to {of}",
                4 * first
            );
            return (ops, of);
        }
        let own = format!("memref<{count}xi32, strided<[{step}], offset: {first}>>");
        let part = format!("memref.subview %m[{first}] [{count}] [{step}] : !all to {own}");
        let cast = format!(
            "%{name}_part = {part}\n%{name}_any = memref.cast %{name}_part : {own} to {ANY}"
        );
        match random.u8(..3) {
            0 => (format!("%{name} = {part}"), own),
            1 => {
                (format!("{cast}\n%{name} = memref.cast %{name}_any : {ANY} to {ANY}"), ANY.into())
            }
            _ => {
                let other = format!("%{name}_else = memref.cast %spare : !all to {ANY}");
                let select = format!("arith.select %yes, %{name}_any, %{name}_else : {ANY}");
                (format!("{cast}\n{other}\n%{name} = {select}"), ANY.into())
            }
        }
    }
}

/// Turn `i` does `a[i] = 3 * a[i] + b[i]`, and then `c[i] += a[i] + b[i]`.
fn body(dialect: &str, [a, b, c]: &[String; 3]) -> String {
    format!(
        "%x = {dialect}.load %a[%i] : {a}
         %y = {dialect}.load %b[%i] : {b}
         %thrice = arith.muli %x, %three : i32
         %sum = arith.addi %thrice, %y : i32
         {dialect}.store %sum, %a[%i] : {a}
         %again = {dialect}.load %b[%i] : {b}
         %z = {dialect}.load %c[%i] : {c}
         %both = arith.addi %sum, %again : i32
         %all = arith.addi %z, %both : i32
         {dialect}.store %all, %c[%i] : {c}"
    )
}

fn expected(form: &str, [a, b, c]: [View; 3], count: i64) -> Vec<i32> {
    let mut m = (0..SIZE as i32).collect_vec();
    for [a, b, c] in (0..count).map(|i| [a, b, c].map(|view| view.at(i))) {
        m[a] = m[a].wrapping_mul(3).wrapping_add(m[b]);
        if form != "linalg" {
            m[c] = m[c].wrapping_add(m[a]).wrapping_add(m[b]);
        }
    }
    m
}

/// An `scf.parallel` has no one result if a turn touches what another writes.
fn has_a_race([a, b, c]: [View; 3], count: i64) -> bool {
    (0..count).permutations(2).any(|turns| {
        let touched = [a, b, c].map(|view| view.at(turns[1]));
        [a, c].iter().any(|written| touched.contains(&written.at(turns[0])))
    })
}

fn program(random: &mut Rng, form: &str, views: [View; 3], count: i64) -> String {
    let made = [0, 1, 2].map(|at| views[at].text(random, ["a", "b", "c"][at], count));
    let types = made.clone().map(|(_, of)| of);
    let [a, b, c] = &types;
    let work = match form {
        "scf" => format!(
            "%c0 = arith.constant 0 : index
             %c1 = arith.constant 1 : index
             %n = arith.constant {count} : index
             scf.parallel (%i) = (%c0) to (%n) step (%c1) {{ {} }}",
            body("memref", &types)
        ),
        "affine" => format!("affine.for %i = 0 to {count} {{ {} }}", body("affine", &types)),
        _ => format!(
            "linalg.generic {{indexing_maps = [#same, #same], iterator_types = [\"parallel\"]}}
                 ins(%b : {b}) outs(%a : {a}) {{
             ^bb0(%y: i32, %x: i32):
               %thrice = arith.muli %x, %three : i32
               %sum = arith.addi %thrice, %y : i32
               linalg.yield %sum : i32
             }}"
        ),
    };
    let work = format!("%three = arith.constant 3 : i32\n{work}");
    let (callee, call) = match random.bool() {
        true => (String::new(), work),
        false => (
            format!("func.func private @work(%a: {a}, %b: {b}, %c: {c}) {{ {work}\nreturn }}"),
            format!("func.call @work(%a, %b, %c) : ({a}, {b}, {c}) -> ()"),
        ),
    };
    format!(
        "!all = memref<{SIZE}xi32>
         !bytes = memref<{}xi8>
         #same = affine_map<(i) -> (i)>
         {callee}
         func.func @main(%spare: !all, %yes: i1) -> !all {{
           %bytes = memref.alloc() : !bytes
           %start = arith.constant 0 : index
           %m = memref.view %bytes[%start][] : !bytes to !all
           linalg.copy ins(%spare : !all) outs(%m : !all)
           {}
           {call}
           return %m : !all
         }}",
        4 * SIZE,
        made.iter().map(|(ops, _)| ops).format("\n")
    )
}

/// How many threads wrote in each launch.
fn threads(trace: &Trace) -> Vec<u64> {
    let gpu = trace.ok().run.as_ref().unwrap().gpu.iter();
    let writers = |launch: &lowerdeck_api::Launch| {
        launch.writes.iter().flat_map(|it| it.writers.iter().flatten()).unique().count() as u64
    };
    gpu.flat_map(|gpu| &gpu.launches).map(writers).collect()
}

#[test]
fn views_of_one_buffer_keep_their_meaning() {
    let (server, mut random) = (Server::start(), Rng::with_seed(14));
    for form in ["scf", "scf", "affine", "linalg"].repeat(8) {
        let count = random.i64(2..10);
        let views = loop {
            let [a, b, c] = [(); 3].map(|()| View::random(&mut random, count));
            let views = [a, if random.u8(..4) == 0 { a } else { b }, c];
            if form != "scf" || !has_a_race(views, count) {
                break views;
            }
        };
        let source = program(&mut random, form, views, count);
        let trace = simulate(&server, json!({"source": source}), &["iota", "true"]);
        let wanted = format!("i32 [{SIZE}] {}", json!(expected(form, views, count)));
        assert_eq!(trace.outputs(), [wanted], "{source}");
        // The simulation takes threads in order, so only their number shows a race.
        let most = threads(&trace).into_iter().skip(1).max().unwrap_or(0);
        let [a, b, _] = views;
        let races = has_a_race(if form == "linalg" { [a, b, a] } else { views }, count);
        assert!(if form == "scf" { most > 1 } else { most <= 1 || !races }, "{most}: {source}");
    }
}

#[test]
fn buffers_that_change_places_stay_two() {
    let source = "!row = memref<6xi32>
    func.func private @step(%from: !row, %to: !row) {
      affine.for %i = 1 to 6 {
        %x = affine.load %from[%i - 1] : !row
        affine.store %x, %to[%i] : !row
      }
      return
    }
    func.func private @make() -> !row {
      %new = memref.alloc() : !row
      %zero = arith.constant 0 : i32
      affine.store %zero, %new[0] : !row
      return %new : !row
    }
    func.func @main(%a: !row) -> !row {
      %b = call @make() : () -> !row
      %last:2 = affine.for %turn = 0 to 2 iter_args(%from = %a, %to = %b) -> (!row, !row) {
        func.call @step(%from, %to) : (!row, !row) -> ()
        affine.yield %to, %from : !row, !row
      }
      return %last#0 : !row
    }";
    let trace = simulate(&Server::start(), json!({"source": source}), &["[1, 2, 3, 4, 5, 6]"]);
    assert_eq!(trace.outputs(), ["i32 [6] [1,0,1,2,3,4]"]);
    assert_eq!(threads(&trace), [5, 5]);
    assert!(!trace.text_after("gpu-copy-buffers").contains("memref.view"));
}

#[test]
fn a_view_may_lie_before_its_base() {
    let of = "memref<?x3xi16, strided<[-4, -1]>, 1>";
    let source = format!(
        "func.func @main(%m: {of}) -> {of} {{
           linalg.add ins(%m, %m : {of}, {of}) outs(%m : {of})
           return %m : {of}
         }}"
    );
    let server = Server::start();
    let run = |input| simulate(&server, json!({"source": source}), &[input]);
    let trace = run("iota:2x3");
    assert_eq!(
        (trace.outputs(), threads(&trace)),
        (vec!["i16 [2,3] [0,2,4,6,8,10]".into()], vec![6])
    );
    assert_eq!(run("zeros:0x3").outputs(), ["i16 [0,3] []"]);
}
