//! A call of a kernel, with TensorFlow's answer.

use crate::ulp;
use lowerdeck_api::{Device, ElemType, Tensor, Trace};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{fmt, fs, path::Path};

#[derive(Deserialize)]
pub struct Golden {
    pub template: String,
    pub elem_type: ElemType,
    pub output_type: ElemType,
    pub case: String,
    pub inputs: Vec<Value>,
    #[serde(default)]
    outputs: Vec<Tensor>,
    error: Option<String>,
}

pub fn read(folder: &Path) -> anyhow::Result<Vec<Golden>> {
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().map(|it| it.path()).collect();
    files.retain(|it| it.extension().is_some_and(|it| it == "jsonl"));
    files.sort();
    let text: String = files.iter().map(fs::read_to_string).collect::<Result<_, _>>()?;
    Ok(text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

impl fmt::Display for Golden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { template, elem_type, output_type, case, .. } = self;
        write!(f, "{template} {elem_type} -> {output_type}, {case}")
    }
}

impl Golden {
    /// `extra` has more fields for it.
    pub fn request(&self, extra: &Value) -> Value {
        let mut request = extra.clone();
        request["kernel"] = json!(self.template);
        (request["elem_type"], request["output_type"]) =
            (json!(self.elem_type), json!(self.output_type));
        (request["inline_text"], request["run"]["inputs"]) = (false.into(), json!(self.inputs));
        request
    }

    pub fn failure(&self, trace: &Trace, is_for_gpu: bool) -> Option<String> {
        self.check(trace, is_for_gpu).err().map(|cause| format!("{self}: {cause}"))
    }

    fn check(&self, trace: &Trace, is_for_gpu: bool) -> Result<(), String> {
        let messages =
            || trace.diagnostics.iter().map(|it| format!("{} ", it.message)).collect::<String>();
        let run = match (&self.error, trace.first_error()) {
            (Some(cause), Some(_)) if messages().contains(cause) => return Ok(()),
            (Some(cause), _) => return Err(format!("wanted `{cause}`, got: {}", messages())),
            (None, error) => trace
                .run
                .as_ref()
                .filter(|it| it.checked && error.is_none())
                .ok_or_else(messages)?,
        };
        if (run.device == Device::Cpu) == is_for_gpu {
            return Err(format!("it ran on {:?}", run.device));
        }
        let ([got], [wanted]) = (&run.outputs[..], &self.outputs[..]) else {
            return Err("not one output".into());
        };
        if (got.dtype, &got.shape) != (wanted.dtype, &wanted.shape) {
            return Err(format!("got {} {:?}", got.dtype, got.shape));
        }
        for (index, (got, wanted)) in got.elements().iter().zip(wanted.elements()).enumerate() {
            let error = ulp::error(&self.template, self.output_type, got, wanted);
            if error > ulp::bound(&self.template, self.output_type) {
                return Err(format!("element {index} is {got}, not {wanted}: {error} ulp"));
            }
        }
        Ok(())
    }
}
