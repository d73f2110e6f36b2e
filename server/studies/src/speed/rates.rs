//! How fast a run was, beside how fast the machine copies as many bytes.

use super::timed::{Timed, rate};
use crate::{
    obstacle::{Obstacle, StudyError},
    runner::Runner,
    subject::run_of,
};
use lowerdeck_api::{
    ElemType, Fill, Input, Request, RunRequest,
    study::{Rate, Speed},
};

const COPY: &str = r#"!any = tensor<*xelem_type>
func.func @copy(%x: !any) -> !any attributes {tf_entry} {
  %y = "tf.Identity"(%x) : (!any) -> !any
  return %y : !any
}"#;

/// Times a copy that reads and writes as many bytes as the run did, in the same way.
pub async fn speed<R: Runner>(timed: &Timed, runner: &R) -> Result<Speed, StudyError<R::Error>> {
    let (kernel, target, subject) = (timed.telling_rate()?, timed.target()?, &timed.subject);
    let copy =
        copy_rate(kernel.bytes, &Request { target, ..subject.request.clone() }, runner).await?;
    let share_of_copy = kernel.gigabytes_per_second / copy.gigabytes_per_second;
    Ok(Speed { kernel, copy, share_of_copy, target, threads: timed.run.threads })
}

/// Of a copy that reads and writes so many bytes in all, on the device and the threads of `like`.
pub async fn copy_rate<R: Runner>(
    bytes: u64,
    like: &Request,
    runner: &R,
) -> Result<Rate, StudyError<R::Error>> {
    let bytes_per_element = 2 * ElemType::F32.bytes() as u64;
    let elements = bytes.div_ceil(bytes_per_element);
    let input = Input { fill: Some(Fill::Ones), shape: Some(vec![elements]), ..Input::default() };
    let (repeat, threads) = like.run.as_ref().map(|it| (it.repeat, it.threads)).unwrap_or_default();
    let (inputs, checks) = (vec![input], Some(false));
    let request = Request {
        source: Some(COPY.into()),
        elem_type: Some(ElemType::F32),
        target: like.target,
        gpu_arch: like.gpu_arch.clone(),
        run: Some(RunRequest { inputs, repeat, threads, checks, ..RunRequest::default() }),
        ..Request::default()
    };
    let run = run_of(request, runner).await.map_err(|error| error.within(Obstacle::CopyFailed))?;
    Ok(rate(elements.saturating_mul(bytes_per_element), elements, &run))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::{Fake, finish, subject};
    use lowerdeck_api::{Nanos, Run, Tensor};

    /// `less` of f64, which takes 2 ms where a copy takes 1.
    fn speed_of_less(inputs: &[&str]) -> (Result<Speed, StudyError<&'static str>>, Vec<Request>) {
        let runner = Fake::new(|request: &Request| {
            let shape = request.run.as_ref()?.inputs[0].shape.clone()?;
            let median = if request.source.as_deref() == Some(COPY) { 1 } else { 2 } * 1_000_000;
            let outputs = vec![Tensor::blank(ElemType::I1, shape)];
            Some(Run { outputs, nanos: Nanos { min: 1, median }, ..Run::default() })
        });
        let mut subject = subject("tf.Less", ElemType::F64, &[None; 2]);
        let inputs = inputs.iter().map(|it| it.parse().unwrap()).collect();
        subject.request.run = Some(RunRequest { inputs, threads: Some(3), ..Default::default() });
        let found = finish(async { speed(&Timed::of(subject, &runner).await?, &runner).await });
        (found, runner.requests())
    }

    #[test]
    fn each_input_and_output_counts_once_and_the_copy_moves_as_much() {
        let (speed, requests) = speed_of_less(&["random:1000x1000", "random:1000"]);
        let Speed { kernel, copy, share_of_copy, .. } = speed.unwrap();
        assert_eq!((kernel.bytes, copy.bytes), (9_008_000, 9_008_000));
        assert_eq!((kernel.gigabytes_per_second, kernel.elements_per_second), (4.504, 5e8));
        assert_eq!(share_of_copy, 0.5);
        let call = requests[1].run.as_ref().unwrap();
        assert_eq!(call.inputs, ["ones:1126000".parse().unwrap()]);
        assert_eq!((call.repeat, call.threads), (Some(100), Some(3)));
    }

    #[test]
    fn small_inputs_give_no_rate_and_missing_ones_are_large() {
        let (small, requests) = speed_of_less(&["random:16383", "1"]);
        let too_few = |it: &Obstacle| matches!(it, Obstacle::TooFewElements { elements: 16_383 });
        assert!(matches!(small, Err(StudyError::Obstacle(it)) if too_few(&it)));
        assert_eq!(requests.len(), 1);
        assert_eq!(speed_of_less(&[]).0.unwrap().kernel.elements, 1 << 20);
    }
}
