//! The limits that refuse a request before any work. sandbox.rs has those on a running job.

use crate::server::{Checks, Server};
use serde_json::json;

const IDENTITY: &str =
    "func.func @f(%x: tensor<?xf64>) -> tensor<?xf64> { return %x : tensor<?xf64> }";

fn nested(depth: usize) -> String {
    format!("{}{}", "module {\n".repeat(depth), "}\n".repeat(depth))
}

#[test]
fn each_limit_is_a_flag_and_refuses_by_name() {
    let flags = ["--max-source=1", "--max-nesting=10", "--max-passes=2", "--max-tensor=1"];
    let server = Server::with(&flags);
    let zeros =
        |count: u64| json!({"inputs": [{"dtype": "f64", "shape": [count], "fill": "zeros"}]});
    let padded = |bytes| IDENTITY.to_owned() + &" ".repeat(bytes - IDENTITY.len());
    let cases = [
        (json!({"source": padded(1 << 20)}), json!({"source": padded((1 << 20) + 1)})),
        (json!({"source": nested(10)}), json!({"source": nested(11)})),
        (
            json!({"source": "", "pipeline": "cse,cse"}),
            json!({"source": "", "pipeline": "cse,cse,cse"}),
        ),
        (
            json!({"source": IDENTITY, "run": zeros(1 << 17)}),
            json!({"source": IDENTITY, "run": zeros((1 << 17) + 1)}),
        ),
    ];
    for (flag, (within, over)) in flags.into_iter().zip(cases) {
        server.compile(within).ok();
        let refused = server.compile(over);
        assert_eq!(refused.fails_with(&[flag.split('=').next().unwrap()]).names(), ["source"]);
    }
}

#[test]
fn the_default_nesting_limit_is_one_that_mlir_can_take() {
    let server = Server::start();
    server.compile(json!({"source": nested(2000), "pipeline": "cse", "until": "mlir"})).ok();
    let refused = server.compile(json!({"source": nested(100_000)}));
    assert_eq!(refused.fails_with(&["nesting limit of 2000"]).place(), (2001, 8));
    let brackets = "([{<".repeat(3000);
    let quoted = format!("// {brackets}\nmodule attributes {{a.b = \"\\\"{brackets}\"}} {{}}");
    server.compile(json!({"source": quoted})).ok();
}
