//! Every division that rounds, on every pair of numbers near the limits, against Rust's `i128`.

use crate::server::{Checks, Server};
use itertools::iproduct;
use serde_json::json;

const EDGES: [i64; 11] = [i64::MIN, i64::MIN + 1, -7, -2, -1, 0, 1, 2, 7, i64::MAX - 1, i64::MAX];

fn floor(x: i128, y: i128) -> i128 {
    (x * y.signum()).div_euclid(y.abs())
}

fn ceil(x: i128, y: i128) -> i128 {
    -floor(-x, y)
}

#[test]
fn they_round_as_they_say() {
    let server = Server::start();
    let affine = |name| format!("affine.apply affine_map<()[x, y] -> (x {name} y)>()[%x, %y]");
    let ops = [
        ("index.ceildivs %x, %y".into(), ceil as fn(i128, i128) -> i128),
        ("index.floordivs %x, %y".into(), floor),
        ("arith.ceildivsi %x, %y : index".into(), ceil),
        ("arith.floordivsi %x, %y : index".into(), floor),
        (affine("ceildiv"), ceil),
        (affine("floordiv"), floor),
        (affine("mod"), |x, y| x - y * floor(x, y)),
    ];
    for (op, answer) in ops {
        let is_defined = |&(x, y): &(i64, i64)| {
            x.checked_div(y).is_some() && (y > 0 || !op.starts_with("affine"))
        };
        let (xs, ys): (Vec<_>, Vec<_>) = iproduct!(EDGES, EDGES).filter(is_defined).unzip();
        let source = format!(
            "func.func private @divide(%x: index, %y: index) -> index {{
              %q = {op}
              return %q : index
            }}
            !list = tensor<{}xindex>
            func.func @main(%xs: !list, %ys: !list) -> !list {{
              %qs = tensor.generate {{
              ^bb0(%i: index):
                %x = tensor.extract %xs[%i] : !list
                %y = tensor.extract %ys[%i] : !list
                %q = func.call @divide(%x, %y) : (index, index) -> index
                tensor.yield %q : index
              }} : !list
              return %qs : !list
            }}",
            xs.len()
        );
        let trace = server.run(&source, &[&json!(xs).to_string(), &json!(ys).to_string()]);
        let wanted = xs.iter().zip(&ys).map(|(&x, &y)| answer(x.into(), y.into()) as i64);
        let wanted = format!("i64 [{}] {}", xs.len(), json!(wanted.collect::<Vec<_>>()));
        assert_eq!(trace.outputs(), [wanted], "{op}");
    }
}
