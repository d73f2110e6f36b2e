//! `GET /api/v1/traces/{id}/agreement` and `/changes`

use super::ones_but;
use crate::{
    links::share,
    server::{Checks, Server, refused, text, typed},
};
use lowerdeck_api::agreement::{
    Agreement, ChangeKind, Changes,
    Verdict::{Close, Different, OtherInputs, Same, Unknown},
};
use serde_json::{Value, json};

pub fn agreement(server: &Server, a: &str, b: &str) -> Agreement {
    let body = text(server.get(&format!("/api/v1/traces/{a}/agreement?with={b}")));
    serde_json::from_str(&body).expect(&body)
}

fn of_requests(server: &Server, requests: [Value; 2]) -> Agreement {
    let [a, b] = requests.map(|request| server.compile(request).ok().id.clone());
    agreement(server, &a, &b)
}

fn id_of(server: &Server, source: &str) -> String {
    server.run(source, &[]).ok().id.clone()
}

/// Gives other values at each run: the time, in its last element.
const CLOCK: &str = "func.func private @rtclock() -> f64
  func.func @main() -> tensor<70000xf64> {
    %zero = arith.constant 0.0 : f64
    %now = call @rtclock() : () -> f64
    %last = arith.constant 69999 : index
    %max = arith.constant 1.0e99 : f64
    %first = arith.constant 0 : index
    %empty = tensor.empty() : tensor<70000xf64>
    %zeros = linalg.fill ins(%zero : f64) outs(%empty : tensor<70000xf64>) -> tensor<70000xf64>
    %some = tensor.insert %max into %zeros[%first] : tensor<70000xf64>
    %fraction = arith.constant 1000.0 : f64
    %seconds = arith.remf %now, %fraction : f64
    %all = tensor.insert %seconds into %some[%last] : tensor<70000xf64>
    return %all : tensor<70000xf64>
  }";

#[test]
fn it_sees_every_element_however_many() {
    let server = Server::start();
    // All in the JSON, kept beside a summary, and too large for that.
    for count in [2_000, 100_000, 4_200_000] {
        let [a, same, near, far] = ["1.0", "1.00", "1.0000001", "0.5"]
            .map(|value| id_of(&server, &ones_but(count, count - 2, value)));
        assert_eq!(agreement(&server, &a, &same).verdict, Same);
        for (b, verdict, differing) in [(near, Close, 0), (far, Different, 1)] {
            let mut found = agreement(&server, &a, &b);
            let tally = found.findings.remove(0).tally.unwrap();
            let counts =
                [tally.seen, tally.unequal, tally.differing, tally.worst.unwrap().index[0]];
            let count = count as u64;
            assert_eq!((found.verdict, counts), (verdict, [count, 1, differing, count - 2]));
        }
    }
}

#[test]
fn it_is_about_the_runs_that_were_shown() {
    let mut server = Server::start();
    let [first, second] = [(); 2].map(|()| id_of(&server, CLOCK));
    let links = [&first, &second].map(|trace| share(&server, trace, json!([])));
    let found = agreement(&server, &first, &second);
    assert_eq!(found.findings[0].tally.clone().unwrap().worst.unwrap().index, [69_999]);
    let [plain, odd] = ["1.0", "0.5"].map(|it| id_of(&server, &ones_but(70_000, 66_000, it)));

    // A trace on the disk has only its digests. A link has its elements, also when shared again.
    server.restart(&[]);
    assert_eq!(agreement(&server, &first, &second).verdict, Unknown);
    assert!(agreement(&server, &plain, &odd).findings[0].text.contains("at [66000]"));
    let noted = share(&server, &links[0], json!([{"step": 0, "line": 1, "text": "see"}]));
    assert_eq!(agreement(&server, &noted, &links[1]), found);
    let kept =
        text(server.get(&format!("/api/v1/links/{}/elements", share(&server, &odd, json!([])))));
    assert!(kept.len() > 4 * 70_000, "{kept}");
}

#[test]
fn inputs_are_the_same_by_their_values() {
    let server = Server::start();
    let neg = |input: Value| json!({"kernel": "neg", "run": {"inputs": [input]}});
    let of = |text| json!(typed(&[text])[0]);
    let random = json!({"fill": "random", "shape": [5], "seed": 1});
    for (a, b, words) in [
        (of("iota:2x2"), of("[[0, 1], [2, 3.0]]"), ""),
        (of("zeros:3"), of("[0, 0, 0]"), ""),
        (of("ones:70000"), of("random:70000 in 1..1"), ""),
        (of("[0.1, nan]"), of("[0.100000001, nan]"), ""),
        (of("random:5"), random, ""),
        (of("random:5"), json!({"fill": "random", "shape": [5], "seed": 2}), "Input 1 at [0] is"),
        (of("iota:2x2"), of("[[0, 1], [2, 4]]"), "at [1, 1] is 3.0 in A and 4.0 in B."),
        (of("iota:2x2"), of("iota:4"), "has the shape [2, 2] in A and [4] in B."),
        (of("0"), of("-0"), "Input 1 is 0.0 in A and -0.0 in B."),
    ] {
        let found = of_requests(&server, [neg(a), neg(b)]);
        assert_eq!(found.verdict, if words.is_empty() { Same } else { OtherInputs }, "{found:?}");
        assert!(found.findings.iter().all(|it| it.text.contains(words)), "{found:?}");
    }
}

#[test]
fn another_entry_is_named_and_another_name_is_not() {
    let server = Server::start();
    let function = |(name, value)| {
        format!("func.func @{name}() -> i8 {{ %0 = arith.constant {value} : i8 return %0 : i8 }}\n")
    };
    let all = [("f", 1), ("g", 2), ("h", 1)].map(function).concat();
    let call = |entry| json!({"source": all, "run": {"entry": entry}});
    let other = of_requests(&server, [call("f"), call("g")]);
    assert_eq!(other.verdict, OtherInputs);
    assert_eq!(other.findings[0].text, "The entry is @f in A and @g in B.");
    assert_eq!(of_requests(&server, [call("f"), call("h")]).verdict, Same);
    let renamed = json!({"source": function(("k", 2)), "run": {}});
    assert_eq!(of_requests(&server, [call("f"), renamed]).verdict, Different);
}

#[test]
fn an_argument_that_one_leaves_alone_is_compared_too() {
    let server = Server::start();
    let storing = |value| {
        let source = format!(
            "func.func @f(%m: memref<?xf32>) {{
               %at = arith.constant 69999 : index
               %value = arith.constant {value} : f32
               memref.store %value, %m[%at] : memref<?xf32>
               return
             }}"
        );
        json!({"source": source, "run": {"inputs": typed(&["ones:70000"])}})
    };
    assert_eq!(of_requests(&server, ["1.0", "1.0000001"].map(storing)).verdict, Close);
    assert_eq!(
        of_requests(&server, ["2.0", "1.0"].map(storing)).findings[0].text,
        "Input 1 after the call: 1 of 70,000 elements differs, at [69999]: 2.0 in A and 1.0 in B."
    );
}

#[test]
fn it_takes_a_tolerance_and_refuses_what_it_cannot_answer() {
    let server = Server::start();
    let [a, b] = ["1.0", "1.5"].map(|value| id_of(&server, &ones_but(4, 1, value)));
    assert_eq!(agreement(&server, &a, &format!("{b}&atol=0.5")).verdict, Close);
    assert_eq!(agreement(&server, &a, &format!("{b}&rtol=4e-1")).verdict, Different);
    let unrun = server.compile(json!({"source": ones_but(4, 1, "1.0")})).id;
    for (query, status, words) in [
        (String::new(), 400, "with"),
        (format!("with={b}&rtol=-1"), 400, "`rtol` is -1"),
        (format!("with={b}&atol=nan"), 400, "`atol`"),
        (format!("with={b}&tol=1"), 400, "tol"),
        (format!("with={}", "0".repeat(32)), 410, "expired"),
        (format!("with={unrun}"), 422, "must have run"),
    ] {
        refused(server.get(&format!("/api/v1/traces/{a}/agreement?{query}")), status, words);
    }
    let body = text(server.get(&format!("/api/v1/traces/{a}/changes?with={unrun}")));
    let Changes { changes, agreement } = serde_json::from_str(&body).unwrap();
    assert_eq!((changes[0].kind, changes.len(), agreement), (ChangeKind::Run, 1, None));
}
