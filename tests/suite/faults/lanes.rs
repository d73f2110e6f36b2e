//! Seeded loads and stores of vectors of narrow integers, against an array in Rust.

use super::{dense, printed, row};
use crate::server::Server;
use fastrand::Rng;
use itertools::Itertools;
use std::fmt::Write;

const SIZE: usize = 12;
const LANES: usize = 5;

/// Each load, and the store that matches it, as they go on after `%m[%at]`.
const PAIRS: [[&str; 4]; 5] = [
    ["load", ": !m, !v", "store %new,", ": !m, !v"],
    [
        "maskedload",
        ", %mask, %new : !m, !on, !v into !v",
        "maskedstore",
        ", %mask, %new : !m, !on, !v",
    ],
    [
        "expandload",
        ", %mask, %new : !m, !on, !v into !v",
        "compressstore",
        ", %mask, %new : !m, !on, !v",
    ],
    ["transfer_read", ", %zero, %mask : !m, !v", "transfer_write %new,", ", %mask : !v, !m"],
    [
        "gather",
        "[%steps], %mask, %new : !m, !steps, !on, !v into !v",
        "scatter",
        "[%steps], %mask, %new : !m, !steps, !on, !v",
    ],
];

fn listed(items: &[impl ToString]) -> String {
    dense(&items.iter().map(ToString::to_string).collect_vec(), &[items.len()])
}

#[test]
fn they_agree_with_scalar_ones() {
    let server = Server::start();
    for bits in [1, 2, 4, 7, 24] {
        let mut random = Rng::with_seed(bits);
        let mut memory = (0..SIZE).map(|_| random.u32(..1 << bits)).collect_vec();
        let (start, mut body, mut wanted) = (listed(&memory), String::new(), Vec::new());
        for [load, after_load, store, after_store] in PAIRS {
            let is_transfer = load == "transfer_read";
            let at = if is_transfer { SIZE - 3 } else { random.usize(..=SIZE - LANES) };
            let on = (0..LANES).map(|_| load == "load" || random.u8(..3) > 0).collect_vec();
            let new = (0..LANES).map(|_| random.u32(..1 << bits)).collect_vec();
            write!(
                body,
                "scf.execute_region {{
                  %at = arith.constant {at} : index
                  %mask = arith.constant dense<{}> : !on
                  %new = arith.constant dense<{}> : !v
                  %old = vector.{load} %m[%at] {after_load}
                  vector.{store} %m[%at] {after_store}
                  %wide = arith.extui %old : !v to vector<{LANES}xi32>
                  vector.print %wide : vector<{LANES}xi32>
                  scf.yield
                }}\n",
                listed(&on),
                listed(&new),
            )
            .unwrap();
            wanted.push(row((0..LANES).map(|lane| {
                let step = match load {
                    "expandload" => on[..lane].iter().filter(|&&on| on).count(),
                    "gather" => LANES - 1 - lane,
                    _ => lane,
                };
                match memory.get_mut(at + step).filter(|_| on[lane]) {
                    Some(cell) => std::mem::replace(cell, new[lane]),
                    None if is_transfer => 0,
                    None => new[lane],
                }
            })));
        }
        wanted.extend(memory.iter().map(u32::to_string));
        let source = format!(
            "!m = memref<{SIZE}xi{bits}>
            !v = vector<{LANES}xi{bits}>
            !on = vector<{LANES}xi1>
            !steps = vector<{LANES}xi32>
            memref.global @m : !m = dense<{start}>
            func.func @main() {{
              %m = memref.get_global @m : !m
              %zero = arith.constant 0 : i{bits}
              %steps = arith.constant dense<[4, 3, 2, 1, 0]> : !steps
              {body}
              affine.for %i = 0 to {SIZE} {{
                %cell = memref.load %m[%i] : !m
                %wide = arith.extui %cell : i{bits} to i32
                vector.print %wide : i32
              }}
              return
            }}"
        );
        assert_eq!(printed(&server, &source), wanted, "{source}");
    }
}
