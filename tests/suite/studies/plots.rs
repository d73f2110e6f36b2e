//! `POST /api/v1/plot`

use super::{answer, post};
use crate::server::{Server, refused};
use lowerdeck_api::study::{ObstacleKind, Plot, Reference};
use serde_json::{Value, json};

fn plot(server: &Server, request: Value) -> Plot {
    answer(post(server, "plot", json!({"request": request})))
}

#[test]
fn each_point_and_its_error_are_the_processors_own() {
    let server = Server::start();
    let plot = plot(&server, json!({"kernel": "sqrt"}));
    assert_eq!((plot.xs[0], plot.xs.last(), plot.xs.len() / 100), (0.0, Some(&10.0), 41));
    let accuracy = plot.accuracy.unwrap();
    assert_eq!(accuracy.reference, Reference::TemplateAtF64);
    for ((&x, y), ulps) in plot.xs.iter().zip(&plot.ys).zip(&accuracy.ulps).skip(1) {
        let root = (x as f32).sqrt();
        let wanted = (f64::from(root) - x.sqrt()) / f64::from(root.next_up() - root);
        assert_eq!(y.as_complex().0, f64::from(root));
        assert!((ulps.as_complex().0 - wanted).abs() < 1e-6, "{ulps} at {x}");
    }
    assert!((0.45..=0.5).contains(&accuracy.worst.unwrap().ulps));
}

#[test]
fn the_reference_follows_from_the_types_and_the_ops() {
    let server = Server::start();
    let reference = |request| {
        let Plot { accuracy, obstacle, .. } = plot(&server, request);
        accuracy.map(|it| it.reference).ok_or_else(|| obstacle.unwrap().kind)
    };
    let cast = json!({"kernel": "cast", "elem_type": "f32", "output_type": "f16"});
    assert_eq!(reference(cast), Ok(Reference::Input));
    assert_eq!(reference(json!({"kernel": "exp", "elem_type": "f64"})), Ok(Reference::LongDouble));
    let whole = json!({"kernel": "abs", "elem_type": "i8"});
    assert_eq!(reference(whole), Err(ObstacleKind::NoReference));
    let plain = "func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
      %y = math.absf %x : tensor<?xf32>
      return %y : tensor<?xf32>
    }";
    assert_eq!(reference(json!({"source": plain})), Err(ObstacleKind::NoReference));
}

#[test]
fn a_trace_stands_for_its_request() {
    let server = Server::start();
    let request = json!({"kernel": "log", "elem_type": "f16"});
    let trace = server.compile(request.clone()).id;
    let [of_trace, of_request] = [("trace", json!(trace)), ("request", request)]
        .map(|(key, it)| answer::<Value>(post(&server, "plot", json!({key: it, "from": -1}))));
    assert_eq!(of_trace, of_request);
    assert_eq!((&of_trace["ys"][0], &of_trace["infinities"]), (&json!("nan"), &json!(1)));
}

#[test]
fn what_cannot_be_plotted_is_refused_with_its_reason() {
    let server = Server::start();
    let abs = json!({"kernel": "abs"});
    for (body, status, words) in [
        (json!({}), 400, "either `request` or `trace`"),
        (json!({"request": abs, "trace": "x"}), 400, "either `request` or `trace`"),
        (json!({"request": abs, "form": 1}), 400, "unknown field `form`"),
        (json!({"request": {"kernel": "abs", "run": {"repeat": 0}}}), 400, "`run.repeat`"),
        (json!({"request": {"kernel": "abss"}}), 400, "no kernel `abss`"),
        (json!({"trace": "0".repeat(32)}), 410, "expired"),
        (json!({"request": {"source": "?"}}), 422, "expected operation name"),
        (json!({"request": {"kernel": "add_v2"}}), 422, "one input and one output"),
        (json!({"request": {"kernel": "abs", "run": {"entry": "g"}}}), 422, "no function `g`"),
        (json!({"request": abs, "from": 7}), 422, "From must be below To"),
    ] {
        refused(post(&server, "plot", body), status, words);
    }
    let data = "0,".repeat(17 << 20);
    let large = format!(r#"{{"request": {{"run": {{"inputs": [{{"data": [{data}0]}}]}}}}}}"#);
    refused(server.post("/api/v1/plot", &large), 413, "inputs are over the size limit");
}
