//! Generated programs give the evaluator's answers under `auto`, and by one more way in turn.
//! `scripts/fuzz` tries more.

use crate::server::{Server, text};
use lowerdeck_generator::{NETWORKS, WAYS, generate};
use std::ops::Range;

fn hold(seeds: Range<u64>) {
    let (server, mut failures) = (Server::start(), Vec::new());
    for seed in seeds {
        let program = generate(seed);
        // All the ways would take too much of the time that CI has. A network is for schedules.
        let other = match seed % (2 * NETWORKS) {
            0 => 4,
            NETWORKS => 6,
            _ => 1 + seed as usize % 5,
        };
        for way in [WAYS[0], WAYS[other]] {
            let outcome = way.hold(&program, &|body| text(server.post("/api/v1/compile", body)));
            if let Err(failure) = outcome {
                let again = format!("scripts/fuzz --seed {seed} --count 1 --way {}", way.name);
                failures.push(format!("{failure}\n  {again}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

// Two tests, so that two cores share the work.

#[test]
fn the_first_half() {
    hold(0..60);
}

#[test]
fn the_second_half() {
    hold(60..120);
}
