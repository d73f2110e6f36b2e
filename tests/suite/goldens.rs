//! Every kernel, for every pair of types, against TensorFlow's answers.

use crate::{
    server::{Checks, Server, files, repository, text},
    ulp,
};
use lowerdeck_api::{Device, ElemType, KernelList, Status, Tensor};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;

#[derive(Deserialize)]
pub struct Golden {
    template: String,
    elem_type: ElemType,
    output_type: ElemType,
    pub case: String,
    inputs: Value,
    #[serde(default)]
    outputs: Vec<Tensor>,
    error: Option<String>,
}

impl Golden {
    pub fn operands(&self) -> usize {
        self.inputs.as_array().unwrap().len()
    }
}

fn goldens() -> Vec<Golden> {
    let files = files(&repository().join("tests/goldens"), "jsonl");
    let text: String = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn check(server: &Server, golden: &Golden, extra: &Value) -> Result<(), String> {
    let Golden { template, elem_type, output_type, inputs, .. } = golden;
    let mut request = json!({"kernel": template, "elem_type": elem_type, "output_type": output_type,
                             "inline_text": false});
    request.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    request["run"]["inputs"] = inputs.clone();
    let trace = server.compile(request);
    match &golden.error {
        Some(cause) if trace.status == Status::Error && trace.messages().contains(cause) => {
            return Ok(());
        }
        Some(cause) => return Err(format!("wanted `{cause}`, got: {}", trace.messages())),
        None if trace.status == Status::Error => return Err(trace.messages()),
        None => {}
    }
    let run = trace.run.as_ref().unwrap();
    if (run.device == Device::Cpu) == (extra["target"] == "gpu") {
        return Err(format!("it ran on {:?}", run.device));
    }
    if !run.checked {
        return Err(trace.messages());
    }
    let ([got], [wanted]) = (&run.outputs[..], &golden.outputs[..]) else {
        return Err("not one output".into());
    };
    if (got.dtype, &got.shape) != (wanted.dtype, &wanted.shape) {
        return Err(format!("got {} {:?}", got.dtype, got.shape));
    }
    for (index, (got, wanted)) in got.elements().iter().zip(wanted.elements()).enumerate() {
        let error = ulp::error(template, *output_type, got, wanted);
        if error > ulp::bound(template, *output_type) {
            return Err(format!("element {index} is {got}, not {wanted}: {error} ulp"));
        }
    }
    Ok(())
}

/// `extra` has more fields for each request.
pub fn check_all(chosen: impl Fn(&Golden) -> bool, extra: Value) {
    // A simulation needs no toolkit, and `ptxas` would double the time. `cuda::toolkit` has that.
    let server = Server::prepared(|command, data| {
        if extra["run"]["simulate"] == true {
            command.env("LOWERDECK_CACHE", data);
        }
    });
    let mut goldens = goldens();
    goldens.retain(chosen);
    assert!(!goldens.is_empty());
    let failure = |golden: &Golden| {
        let Golden { template, elem_type, output_type, case, .. } = golden;
        let cause = check(&server, golden, &extra).err()?;
        Some(format!("{template} {elem_type} -> {output_type}, {case}: {cause}"))
    };
    assert_none_fails(&goldens, failure);
}

#[track_caller]
pub fn assert_none_fails<T>(cases: &[T], failure: impl Fn(&T) -> Option<String>) {
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} of {}:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

#[test]
fn kernels_of_one_operand() {
    check_all(|golden| golden.operands() == 1, json!({}));
}

#[test]
fn kernels_of_two_operands() {
    check_all(|golden| golden.operands() == 2, json!({}));
}

pub fn is_in_sample(golden: &Golden) -> bool {
    let sample = [
        ("sub", "f32"),
        ("div", "i16"),
        ("less", "bf16"),
        ("bias_add", "ui8"),
        ("tanh", "f32"),
        ("pow", "f64"),
    ];
    sample.contains(&(&golden.template, golden.elem_type.name()))
}

#[test]
fn specialized_for_their_shapes() {
    check_all(is_in_sample, json!({"specialize": true}));
}

/// A pass of the user's is what gives a template a twin.
#[test]
fn with_no_false_alarm_from_their_checks() {
    check_all(is_in_sample, json!({"pipeline": "cse,auto"}));
}

#[test]
fn in_tiny_tiles() {
    check_all(is_in_sample, json!({"tile_size": [5], "unroll_factors": [1], "opt_level": 0}));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn on_the_oldest_cpu() {
    let has_halves =
        |golden: &Golden| golden.template == "mul" && golden.elem_type == ElemType::F16;
    check_all(|golden| is_in_sample(golden) || has_halves(golden), json!({"cpu": "x86-64"}));
}

#[test]
fn the_catalog_has_the_goldens_types() {
    let list: KernelList =
        serde_json::from_str(&text(Server::start().get("/api/v1/kernels"))).unwrap();
    let offered = list.kernels.iter().flat_map(|kernel| {
        kernel.types.iter().map(|pair| (kernel.name.clone(), pair.elem_type, pair.output_type))
    });
    let known =
        goldens().into_iter().map(|golden| (golden.template, golden.elem_type, golden.output_type));
    let offered: BTreeSet<_> = offered.collect();
    assert_eq!(offered, known.collect());
    assert_eq!((list.kernels.len(), offered.len()), (69, 695));
}
