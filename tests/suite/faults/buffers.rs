//! `free-buffers`, on seeded programs that hand buffers through selects, branches, loops and calls.
//!
//! In its result each `dealloc` becomes a call that spoils the buffer and counts it. So a buffer
//! that is freed too soon changes the answer, and one that is freed twice or never changes the count.

use crate::server::{Checks, Server};
use fastrand::Rng;
use itertools::Itertools;
use regex::Regex;
use serde_json::json;
use std::fmt::Write;

/// What a buffer holds, from what the visible ones before it hold.
type Meaning = Box<dyn Fn(&[i32]) -> Vec<i32>>;

const TALLY: &str = r#"
memref.global "private" @live : memref<i32> = dense<0>
func.func private @count(%step: i32) {
  %live = memref.get_global @live : memref<i32>
  %was = memref.load %live[] : memref<i32>
  %is = arith.addi %was, %step : i32
  memref.store %is, %live[] : memref<i32>
  return
}
func.func private @make() -> memref<i32> {
  %one = arith.constant 1 : i32
  func.call @count(%one) : (i32) -> ()
  %new = memref.alloc() : memref<i32>
  return %new : memref<i32>
}
func.func private @spoil(%m: memref<i32>) {
  %junk = arith.constant -99 : i32
  %was = memref.load %m[] : memref<i32>
  %again = arith.cmpi eq, %was, %junk : i32
  %less = arith.constant -1 : i32
  %step = arith.select %again, %junk, %less : i32
  func.call @count(%step) : (i32) -> ()
  memref.store %junk, %m[] : memref<i32>
  return
}
func.func @main() -> (i32, i32) {
  %answer = func.call @answer() : () -> i32
  %live = memref.get_global @live : memref<i32>
  %left = memref.load %live[] : memref<i32>
  return %answer, %left : i32, i32
}"#;

const CONSTANTS: &str = "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n";

struct Writer {
    random: Rng,
    functions: String,
    names: usize,
}

impl Writer {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    /// Ops that end in two buffers, of any that are `visible` or new.
    fn block(&mut self, visible: &[String], depth: u32) -> (String, String, Meaning) {
        let (mut text, mut visible, mut steps) = (String::new(), visible.to_vec(), Vec::new());
        for _ in 0..self.random.usize(..4) {
            let (op, results, meaning) = self.op(&visible, depth);
            text += &op;
            visible.extend(results);
            steps.push(meaning);
        }
        let ends = [(); 2].map(|()| self.pick(&visible));
        let meaning = move |before: &[i32]| {
            let mut all = before.to_vec();
            for step in &steps {
                all.extend(step(&all));
            }
            ends.map(|at| all[at]).to_vec()
        };
        (text, ends.map(|at| &visible[at]).iter().join(", "), Box::new(meaning))
    }

    /// More often a late one.
    fn pick(&mut self, visible: &[String]) -> usize {
        self.random.usize(..visible.len()).max(self.random.usize(..visible.len()))
    }

    fn op(&mut self, visible: &[String], depth: u32) -> (String, Vec<String>, Meaning) {
        let (i, j, v) = (self.pick(visible), self.pick(visible), self.name());
        let (x, y, flag) = (&visible[i], &visible[j], self.random.bool());
        let condition = format!("{v}c = arith.constant {flag}\n");
        let (text, meaning): (_, Meaning) = match self.random.u8(..if depth == 0 { 5 } else { 11 })
        {
            0 => (format!("{v} = memref.get_global @seven : !m\n"), Box::new(|_| vec![7])),
            1 => (
                format!("{condition}{v} = arith.select {v}c, {x}, {y} : !m\n"),
                Box::new(move |all| vec![all[if flag { i } else { j }]]),
            ),
            2..5 => (
                format!(
                    "{v} = memref.alloc() : !m\n{v}x = memref.load {x}[] : !m
                    {v}y = memref.load {y}[] : !m\n{v}s = arith.addi {v}x, {v}y : i32
                    memref.store {v}s, {v}[] : !m\n"
                ),
                Box::new(move |all| vec![all[i].wrapping_add(all[j])]),
            ),
            5 | 6 => {
                let [yes, no] = [(); 2].map(|()| self.block(visible, depth - 1));
                let side =
                    |(ops, ends, _): &(_, _, _)| format!("{{\n{ops}scf.yield {ends} : !m, !m\n}}");
                let (then, otherwise) = (side(&yes), side(&no));
                let text =
                    format!("{condition}{v}:2 = scf.if {v}c -> (!m, !m) {then} else {otherwise}\n");
                return (text, results(&v), if flag { yes.2 } else { no.2 });
            }
            kind => return self.repeat(kind, visible, [i, j], depth - 1),
        };
        (text, vec![v], meaning)
    }

    /// A loop of some form, or a call, that takes two buffers to two others.
    fn repeat(
        &mut self,
        kind: u8,
        visible: &[String],
        [i, j]: [usize; 2],
        depth: u32,
    ) -> (String, Vec<String>, Meaning) {
        let (v, turns) = (self.name(), if kind == 9 { 1 } else { self.random.usize(..4) });
        let (x, y, seen) = (&visible[i], &visible[j], if kind < 9 { visible.len() } else { 0 });
        let carried = [format!("{v}a"), format!("{v}b")];
        let (ops, ends, turn) = self.block(&[&visible[..seen], &carried].concat(), depth);
        let (limit, name) = (format!("{v}n = arith.constant {turns} : index\n"), &v[1..]);
        let test = format!("{v}go = arith.cmpi slt, {v}i, {v}n : index");
        let step = format!("{v}next = arith.addi {v}i, %c1 : index");
        let mut call = |parameters: &str, body: String| {
            let head = format!("func.func private @{name}({parameters}) -> (!m, !m)");
            writeln!(self.functions, "{head} {{\n{CONSTANTS}{body}\n}}").unwrap();
            format!("{v}:2 = func.call @{name}({x}, {y}) : (!m, !m) -> (!m, !m)\n")
        };
        let text = match kind {
            7 => format!(
                "{limit}{v}:2 = scf.for {v}i = %c0 to {v}n step %c1
                iter_args({v}a = {x}, {v}b = {y}) -> (!m, !m) {{\n{ops}scf.yield {ends} : !m, !m\n}}\n"
            ),
            8 => format!(
                "{limit}{v}:3 = scf.while ({v}p = {x}, {v}q = {y}, {v}i = %c0)
                : (!m, !m, index) -> (!m, !m, index) {{
                {test}\nscf.condition({v}go) {v}p, {v}q, {v}i : !m, !m, index
                }} do {{\n^bb0({v}a: !m, {v}b: !m, {v}i: index):
                {ops}{step}\nscf.yield {ends}, {v}next : !m, !m, index\n}}\n"
            ),
            9 => call(&format!("{v}a: !m, {v}b: !m"), format!("{ops}return {ends} : !m, !m")),
            _ => call(
                "%x: !m, %y: !m",
                format!(
                    "{limit}cf.br ^head(%x, %y, %c0 : !m, !m, index)
                    ^head({v}a: !m, {v}b: !m, {v}i: index):\n{test}\ncf.cond_br {v}go, ^body, ^end
                    ^body:\n{ops}{step}\ncf.br ^head({ends}, {v}next : !m, !m, index)
                    ^end:\nreturn {v}a, {v}b : !m, !m"
                ),
            ),
        };
        let meaning = move |all: &[i32]| {
            (0..turns).fold(vec![all[i], all[j]], |pair, _| turn(&[&all[..seen], &pair].concat()))
        };
        (text, results(&v), Box::new(meaning))
    }
}

fn results(name: &str) -> Vec<String> {
    vec![format!("{name}#0"), format!("{name}#1")]
}

/// A module whose `@answer` adds up what several blocks end in, and that sum.
fn program(seed: u64) -> (String, i32) {
    let mut writer = Writer { random: Rng::with_seed(seed), functions: String::new(), names: 0 };
    let (mut body, mut total) = (String::new(), 0_i32);
    for _ in 0..4 {
        let (ops, ends, meaning) =
            writer.block(&["%seven".into()], 2 + u32::from(seed.is_multiple_of(4)));
        body += &ops;
        for (end, number) in ends.split(", ").zip(meaning(&[7])) {
            let v = writer.name();
            writeln!(
                body,
                "{v} = memref.load {end}[] : !m\n{v}t = memref.load %total[] : !m
                {v}s = arith.addi {v}, {v}t : i32\nmemref.store {v}s, %total[] : !m"
            )
            .unwrap();
            total = total.wrapping_add(number);
        }
    }
    let source = format!(
        r#"!m = memref<i32>
        memref.global "private" @seven : !m = dense<7>
        memref.global "private" @total : !m = dense<0>
        {}func.func private @answer() -> i32 {{
        {CONSTANTS}%seven = memref.get_global @seven : !m
        %total = memref.get_global @total : !m
        {body}%answer = memref.load %total[] : !m
        return %answer : i32
        }}"#,
        writer.functions
    );
    (source, total)
}

#[test]
fn each_is_freed_once_and_after_its_last_use() {
    let (server, dealloc) = (Server::start(), Regex::new(r"memref\.dealloc (\S+) : .*").unwrap());
    for seed in 0..16 {
        let (source, total) = program(seed);
        let freed = server.compile(json!({"source": source, "pipeline": "free-buffers"}));
        let freed = freed.ok().last_mlir();
        let counted = dealloc.replace_all(freed, "func.call @spoil($1) : (memref<i32>) -> ()");
        let counted = counted.replace("memref.alloc() :", "func.call @make() : () ->");
        let source = counted.replacen("module {", &format!("module {{{TALLY}"), 1);
        let request = json!({"source": source, "opt_level": 0, "run": {"checks": false}, "inline_text": false});
        let wanted = [format!("i32 [] [{total}]"), "i32 [] [0]".into()];
        assert_eq!(server.compile(request).outputs(), wanted, "seed {seed}:\n{freed}");
    }
}
