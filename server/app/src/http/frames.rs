//! A request and its trace with their tensors as bytes. Each is a frame of JSON and then a frame for
//! each tensor, and a frame comes after its length in eight big-endian bytes.

use super::{
    ApiError,
    body::{self, malformed},
};
use axum::body::Bytes;
use lowerdeck_api::{Numbers, Request, Trace, element_count};

const HEADER: usize = size_of::<u64>();

fn take(body: &mut Bytes) -> Result<Bytes, ApiError> {
    let length = body.first_chunk().map(|&it| u64::from_be_bytes(it));
    let length = length.filter(|&it| it <= (body.len() - HEADER) as u64);
    let length = length.ok_or_else(|| malformed("a frame is missing, or cut short"))?;
    Ok(body.split_to(HEADER + length as usize).split_off(HEADER))
}

/// An input that has no `data` and no `fill` takes the next frame.
pub fn request(mut body: Bytes) -> Result<Request, ApiError> {
    let json = take(&mut body)?;
    body::check_inputs_size(&json, body::MAX_BESIDE_SOURCE)?;
    let mut request: Request = body::parse(&json)?;
    let inputs = request.run.iter_mut().flat_map(|run| &mut run.inputs).zip(1..);
    for (input, number) in inputs.filter(|(it, _)| it.count().is_none() && it.fill.is_none()) {
        let (frame, dtype) = (take(&mut body)?, input.dtype.filter(|it| !it.is_bytes()));
        let length = dtype
            .zip(input.shape.as_deref())
            .and_then(|(dtype, shape)| element_count(shape)?.checked_mul(dtype.bytes() as u64));
        let misfit = || {
            malformed(format!(
                "input {number} needs a `dtype` of numbers and a `shape` that take its {} bytes",
                frame.len()
            ))
        };
        let dtype = dtype.filter(|_| length == Some(frame.len() as u64)).ok_or_else(misfit)?;
        input.data = Some(Numbers::from_bytes(dtype, frame));
    }
    body.is_empty()
        .then_some(request)
        .ok_or_else(|| malformed("there are more frames than inputs that take one"))
}

/// Each tensor of the run that has `data` gives that up for a frame, and has an empty list there.
pub fn of_trace(mut trace: Trace) -> Result<Vec<Bytes>, ApiError> {
    let tensors =
        trace.run.iter_mut().flat_map(|run| run.tensors_mut()).filter(|it| it.data.is_some());
    let payloads: Vec<_> = tensors
        .filter_map(|tensor| {
            let bytes = tensor.payload().cloned();
            tensor.data = Some(Numbers::new());
            bytes
        })
        .collect();
    let frames =
        [serde_json::to_vec(&trace).map_err(malformed)?.into()].into_iter().chain(payloads);
    Ok(frames
        .flat_map(|it: Bytes| [Bytes::copy_from_slice(&(it.len() as u64).to_be_bytes()), it])
        .collect())
}
