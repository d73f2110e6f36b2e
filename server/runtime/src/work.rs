//! How much one call does.

use crate::{Formula, Program, Symbol, input_numbers, input_shape};
use lowerdeck_api::{Device, ElemType, Run, RunRequest, Tensor, Work, element_count};

pub fn work_of(program: &Program, request: &RunRequest, run: &Run) -> Option<Work> {
    (run.calls > 0 && run.nanos.median > 0 && run.device != Device::SimulatedGpu).then_some(())?;
    let callable = program.callable(request.entry.as_deref()).ok()?;
    let input =
        |at: usize| Some((request.inputs.get(at)?, callable.inputs.get(at)?.value.as_ref()?));
    let shape = |at| input(at).and_then(|(given, of)| input_shape(given, of));
    let elements = |tensor: &Tensor| element_count(&tensor.shape).unwrap_or_default();
    let read = (0..request.inputs.len()).filter_map(|at| {
        Some(element_count(&shape(at)?)?.saturating_mul(input(at)?.1.dtype.bytes() as u64))
    });
    let written = run.tensors().map(|it| elements(it).saturating_mul(it.dtype.bytes() as u64));
    let bytes = read.chain(written).fold(0, u64::saturating_add);

    let evaluate = |formula: &Formula| {
        let mut stack = Vec::new();
        for &symbol in formula {
            let mut binary =
                |op: fn(f64, f64) -> f64| stack.pop().zip(stack.pop()).map(|(y, x)| op(x, y));
            let number = match symbol {
                Symbol::Number(number) => number,
                Symbol::Size(at, axis) => *shape(at)?.get(axis)? as f64,
                Symbol::Argument(at) => {
                    let (given, of) = input(at)?;
                    input_numbers(given, of, at as u64 + 1).next()?.as_complex().0
                }
                Symbol::Elements => run.outputs.iter().map(elements).max()? as f64,
                Symbol::Add => binary(|x, y| x + y)?,
                Symbol::Subtract => binary(|x, y| x - y)?,
                Symbol::Multiply => binary(|x, y| x * y)?,
                Symbol::Most => binary(f64::max)?,
                Symbol::Turns => binary(|x, y| (x / y).ceil().max(0.0))?,
            };
            stack.push(number);
        }
        stack.pop().filter(|it| it.is_finite()).map(|it| it as u64)
    };
    let counted = program.flops.as_ref().filter(|_| program.entry.as_ref() == Some(&callable.name));
    let (flops, nanos) = (counted.and_then(|it| evaluate(&it.formula)), run.nanos.median as f64);
    Some(Work {
        flops,
        dtype: if counted.is_some_and(|it| it.has_doubles) { ElemType::F64 } else { ElemType::F32 },
        bytes,
        gigaflops: flops.map(|it| it as f64 / nanos),
        gigabytes_per_second: bytes as f64 / nanos,
    })
}
