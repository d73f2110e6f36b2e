//! Has a server run a program, and holds its answer against the evaluator's.

use crate::{
    array::{Array, indices},
    number::{BOOL, Elem, I64, Number},
    program::Program,
};
use serde_json::{Value as Json, json};
use std::fmt;

/// A way down that must give what the source means.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub name: &'static str,
    pipeline: &'static str,
    opt_level: u8,
    pub on_gpu: bool,
    cpu: &'static str,
}

const AUTO: Way =
    Way { name: "auto", pipeline: "auto", opt_level: 2, on_gpu: false, cpu: "native" };

/// Schedules even the smallest op, and gives the threads even the smallest tile.
const TILED: &str = "fuse-producers{least-work=0},name-large-ops{least-work=0},cpu-schedule{threads=3 grain=8},auto";

/// Likewise, for a GPU.
const KERNELS: &str = "fuse-producers{least-work=0},name-large-ops{least-work=0},gpu-schedule,auto";

pub const WAYS: [Way; 7] = [
    AUTO,
    Way { name: "plain", pipeline: "plain", ..AUTO },
    Way { name: "O0", opt_level: 0, ..AUTO },
    Way { name: "gpu", on_gpu: true, ..AUTO },
    Way { name: "tiled", pipeline: TILED, ..AUTO },
    Way { name: "avx2", cpu: "x86-64-v3", ..AUTO },
    Way { name: "gpu-tiled", pipeline: KERNELS, on_gpu: true, ..AUTO },
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The program was not lowered.
    Refused,
    /// The run crashed, or a check raised a false alarm.
    Stopped,
    Wrong,
    /// The answer is right, but the run's checks could not be had.
    Unchecked,
}

#[derive(Debug)]
pub struct Failure {
    pub fault: Fault,
    pub message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}: {}", self.fault, self.message)
    }
}

fn tensor(elem: Elem, array: &Array) -> Json {
    let item = |number: Number| match number {
        Number::Float(x) if x.is_finite() => json!(x),
        Number::Float(x) => json!(x.to_string().to_lowercase()),
        _ if elem == BOOL => json!(number.truth()),
        _ => json!(number.signed(elem).map(|n| n as i64)),
    };
    let dtype = if elem == Elem::Index { I64 } else { elem };
    let data: Vec<_> = array.items().into_iter().map(item).collect();
    json!({"dtype": dtype.to_string(), "shape": array.shape, "data": data})
}

fn number(elem: Elem, item: &Json) -> Option<Number> {
    Some(match item {
        Json::Bool(truth) => (*truth).into(),
        Json::String(name) => Number::Float(name.parse().ok()?),
        _ if elem.is_float() => elem.round(item.as_f64()?),
        _ => elem.whole(item.as_i64()?.into()),
    })
}

/// Says where an output is not what it must be.
fn difference(elem: Elem, ulps: u32, wanted: &Array, got: &Json) -> Option<String> {
    let written = tensor(elem, wanted);
    if let Some(key) = ["dtype", "shape"].into_iter().find(|key| got[key] != written[key]) {
        return Some(format!("has the {key} {}, not {}", got[key], written[key]));
    }
    let agrees = |place: usize, wanted: Number| match (number(elem, &got["data"][place]), wanted) {
        (Some(got), _) if got == wanted => true,
        (Some(Number::Float(x)), Number::Float(y)) if ulps > 0 && y.is_finite() => {
            (x - y).abs() <= f64::from(ulps) * elem.ulp(y)
        }
        _ => false,
    };
    let items = indices(&wanted.shape).zip(wanted.items());
    let (place, (index, _)) =
        items.enumerate().find(|(place, (_, item))| !agrees(*place, *item))?;
    Some(format!("has {} at {index:?}, not {}", got["data"][place], written["data"][place]))
}

impl Way {
    /// The request, less its source.
    fn request(self, program: &Program) -> Json {
        let inputs = program.inputs.iter();
        let inputs: Vec<_> = inputs.map(|(v, array)| tensor(program.ty(*v).elem, array)).collect();
        json!({
            "pipeline": self.pipeline,
            "cpu": self.cpu,
            "opt_level": self.opt_level,
            "target": if self.on_gpu { "gpu" } else { "cpu" },
            "run": {"inputs": inputs, "simulate": self.on_gpu},
        })
    }

    /// As the files of `tests/cases` have it.
    pub fn case(self, program: &Program, source_file: &str, trouble: &str) -> Json {
        let outputs = program.outputs.iter().zip(program.expected().unwrap_or_default());
        let outputs: Vec<_> =
            outputs.map(|(output, array)| tensor(program.ty(output.value).elem, &array)).collect();
        json!({
            "trouble": trouble,
            "source_file": source_file,
            "request": self.request(program),
            "expect": {"status": "ok", "outputs": outputs},
        })
    }

    /// `compile` sends the body of a request to `/api/v1/compile`, and gives that of the answer.
    pub fn hold(self, program: &Program, compile: &dyn Fn(&str) -> String) -> Result<(), Failure> {
        let mut request = self.request(program);
        request["source"] = program.to_string().into();
        let trace: Json = serde_json::from_str(&compile(&request.to_string())).unwrap_or_default();
        let fails = |fault, severity: &str| {
            let mut diagnostics = trace["diagnostics"].as_array().into_iter().flatten();
            let first = diagnostics.find(|diagnostic| diagnostic["severity"] == severity);
            let message = first.map_or(&trace["error"], |diagnostic| &diagnostic["message"]);
            Err(Failure { fault, message: message.as_str().unwrap_or_default().into() })
        };
        if trace["status"] != "ok" {
            let fault = if trace["run"].is_null() { Fault::Refused } else { Fault::Stopped };
            return fails(fault, "error");
        }
        let expected = program.expected().expect("the program's behaviour is defined");
        for (place, (output, wanted)) in program.outputs.iter().zip(&expected).enumerate() {
            let (elem, got) = (program.ty(output.value).elem, &trace["run"]["outputs"][place]);
            if let Some(difference) = difference(elem, output.ulps, wanted, got) {
                let message = format!("{} {difference}", output.value);
                return Err(Failure { fault: Fault::Wrong, message });
            }
        }
        if trace["run"]["checked"] == true { Ok(()) } else { fails(Fault::Unchecked, "warning") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sees_a_last_bit_a_sign_and_a_shape() {
        let differs = |ulps, wanted: f64, got: Json| {
            let got = json!({"dtype": "f32", "shape": [], "data": [got]});
            difference(Elem::F32, ulps, &Array::scalar(Number::Float(wanted)), &got).is_some()
        };
        assert!(!differs(0, f64::NAN, json!("nan")) && !differs(0, 0.1f32.into(), json!(0.1)));
        assert!(differs(0, 1.0, json!(1.0000001)) && !differs(1, 1.0, json!(1.0000001)));
        assert!(differs(0, 0.0, json!(-0.0)) && differs(2, f64::INFINITY, json!(1.0)));
        let row = json!({"dtype": "i8", "shape": [1], "data": [0]});
        assert!(difference(Elem::Int(8), 0, &Array::index(0), &row).is_some());
    }
}
