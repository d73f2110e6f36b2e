//! How fast a run was, and how fast the machine copies as many bytes.

use super::subject::{self, Subject};
use lowerdeck_api::{
    Device, ElemType, Fill, Function, Input, Request, Run, RunRequest, element_count,
};

/// With fewer elements than this, the call's overhead is much of the time.
pub const FEWEST_ELEMENTS: u64 = 1 << 14;

const COPY: &str = r#"!any = tensor<*xelem_type>
func.func @copy(%x: !any) -> !any attributes {tf_entry} {
  %y = "tf.Identity"(%x) : (!any) -> !any
  return %y : !any
}"#;

/// What one call did, and its median time.
#[derive(Clone, Copy, PartialEq)]
pub struct Rate {
    /// Read plus written. An input counts once, however often a broadcast reads it.
    pub bytes: u64,
    /// Of the largest output.
    pub elements: u64,
    pub nanos: u64,
}

impl Rate {
    pub fn of(entry: &Function, inputs: &[Input], run: &Run) -> Self {
        let count = |shape: &[u64]| element_count(shape).unwrap_or_default();
        let shapes = subject::shapes(entry, inputs);
        let read = entry.inputs.iter().zip(&shapes).filter_map(|(parameter, shape)| {
            Some(count(shape) * parameter.value.as_ref()?.dtype.bytes() as u64)
        });
        let written = run.outputs.iter().map(|it| count(&it.shape) * it.dtype.bytes() as u64);
        Self {
            bytes: read.chain(written).sum(),
            elements: run.outputs.iter().map(|it| count(&it.shape)).max().unwrap_or_default(),
            nanos: run.nanos.median.max(1),
        }
    }

    pub fn gigabytes_per_second(self) -> f64 {
        self.bytes as f64 / self.nanos as f64
    }

    pub fn elements_per_second(self) -> f64 {
        self.elements as f64 * 1e9 / self.nanos as f64
    }
}

impl Subject {
    pub fn rate(&self) -> Rate {
        Rate::of(&self.entry, &self.call().inputs, &self.run)
    }

    /// Says why its time is not one to compare with a copy's, or to tune by.
    pub fn check_device(&self) -> Result<(), String> {
        match self.run.device {
            Device::Cpu | Device::Gpu => Ok(()),
            Device::SimulatedGpu => Err("A simulated GPU has no speed to measure.".into()),
        }
    }

    /// The side of a square of elements that is worth timing. A card needs more to be busy.
    pub fn timed_side(&self) -> u64 {
        if self.run.device == Device::Gpu { 4096 } else { 1024 }
    }
}

/// Times a copy that reads and writes as many bytes as the subject, in the same way.
pub async fn copy(subject: &Subject) -> Result<Rate, String> {
    let bytes_per_element = 2 * ElemType::F32.bytes() as u64;
    let elements = subject.rate().bytes.div_ceil(bytes_per_element);
    let input = Input { fill: Some(Fill::Ones), shape: Some(vec![elements]), ..Input::default() };
    let (inputs, checks) = (vec![input], Some(false));
    let request = Request {
        source: Some(COPY.into()),
        elem_type: Some(ElemType::F32),
        target: subject.request.target,
        gpu_arch: subject.request.gpu_arch.clone(),
        run: Some(RunRequest { entry: None, inputs, checks, ..subject.call() }),
        ..Request::default()
    };
    let nanos = subject::run(&request).await?.nanos.median.max(1);
    Ok(Rate { bytes: elements * bytes_per_element, elements, nanos })
}
