//! `lowerdeck run --expect`, and the outputs of `lowerdeck run URL`

use super::ones_but;
use crate::{
    cli::{folder_with, lowerdeck},
    links::share,
    server::Server,
};
use serde_json::{Value, json};
use std::fs;

#[test]
fn each_output_is_held_against_its_file() {
    let folder = folder_with(ones_but(70_000, 69_000, "1.0"));
    let run = |words: &str| {
        lowerdeck(
            folder.path(),
            &[&["run", "x.mlir"], &*words.split(' ').collect::<Vec<_>>()].concat(),
        )
    };
    assert_eq!(run("-o y.npy").status, 0);
    for (value, flags, status, words) in [
        ("1.0", "", 0, "The outputs are the same."),
        ("1.0000001", "", 0, "The outputs agree but for rounding."),
        ("1.0000001", " --rtol 0", 1, "The outputs differ."),
        ("1.25", "", 1, "1 of 70,000 elements differs, at [69000]: 1.0 in y.npy and 1.25 in this"),
        ("1.25", " --atol 0.25", 0, "The outputs agree within the tolerance."),
        ("1.0", " --expect y.npy", 1, "The number of outputs is 2 in what is expected and 1"),
    ] {
        fs::write(folder.path().join("x.mlir"), ones_but(70_000, 69_000, value)).unwrap();
        let ran = run(&format!("--expect y.npy{flags}"));
        assert!(ran.status == status && ran.stdout.contains(words), "{}{}", ran.stdout, ran.stderr);
    }

    fs::write(folder.path().join("x.mlir"), ones_but(70_000, 69_000, "2.0")).unwrap();
    let ran = run("--expect y.npy --json");
    let trace: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((ran.status, &trace["agreement"]["verdict"]), (1, &json!("different")));
    let worst = json!({"index": [69_000], "values": ["1.0", "2.0"], "gap": 1.0});
    assert_eq!(trace["agreement"]["findings"][0]["tally"]["worst"], worst);
    assert_eq!(trace["run"]["outputs"][0]["first"].as_array().unwrap().len(), 1024);

    for (flags, words) in [
        ("--expect none.npy", "--expect none.npy"),
        ("--expect x.mlir", "not a .npy"),
        ("--expect y.npy --rtol -1", "`rtol` is -1"),
        ("--atol 1", "need something to compare with"),
        ("--expect y.npy --no-run", "cannot be used with"),
        ("--expect y.npy --until mlir", "run"),
    ] {
        let ran = run(flags);
        assert!(ran.status != 0 && ran.stderr.contains(words), "{flags}: {}", ran.stderr);
    }
}

#[test]
fn a_file_may_be_of_another_type() {
    let folder = folder_with("");
    let abs = |dtype, input, flag| {
        let words = ["run", "--kernel", "abs", "--elem-type", dtype, "-i", input, flag, "y.npy"];
        lowerdeck(folder.path(), &words).status
    };
    assert_eq!(abs("f64", "[0.1, 3]", "-o"), 0);
    assert_eq!(abs("f32", "[0.1, 3]", "--expect"), 0);
    assert_eq!(abs("bf16", "[0.1, 3]", "--expect"), 0);
    assert_eq!(abs("bf16", "[0.106, 3]", "--expect"), 1);
    assert_eq!(abs("i32", "[0, 3]", "--expect"), 1);
}

#[test]
fn a_replay_sees_all_that_a_link_keeps() {
    let (server, folder) = (Server::start(), folder_with(""));
    let inputs = json!([{"fill": "random", "shape": [70_000]}]);
    let trace = server.compile(json!({"kernel": "tanh", "run": {"inputs": inputs}}));
    let url = format!("{}/s/{}", server.url, share(&server, &trace.id, json!([])));
    for (flags, words) in [
        (&[][..], "The same as the link, in every step and output"),
        (&["--fast-math"], "of 70,000 elements are off, within the tolerance"),
        (&["--fast-math", "--rtol", "0"], "of 70,000 elements differ. The worst is at ["),
    ] {
        let ran = lowerdeck(folder.path(), &[&["run", &*url], flags].concat());
        assert!(ran.status == 0 && ran.stdout.contains(words), "{}{}", ran.stdout, ran.stderr);
    }
}
