//! The regions that reductions, scatters and sorts hold. They work on tensors of one element, and
//! become code on scalars.

use crate::{conversions::convert, hlo::Hlo, scalars};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Mapping, TypeExt, Value, attribute_type};
use lowerdeck_tensors::{element, only};

/// Gives what a region returns for these arguments.
pub fn apply(b: Builder, holder: Hlo, region: usize, arguments: &[Value]) -> Vec<Value> {
    let block = holder.0.region_block(region).expect("a verified op has its regions");
    let mut scalars = Mapping::default();
    // A reduction may work in a wider type than its inputs have.
    for (at, (parameter, &given)) in izip!(block.arguments(), arguments).enumerate() {
        let is_unsigned = holder.takes_unsigned(at % holder.0.results().len());
        scalars.insert(parameter, convert(b, given, element(parameter), [is_unsigned; 2]));
    }
    let scalar =
        |scalars: &Mapping, tensor: Value| scalars.find(tensor).unwrap_or_else(|| only(b, tensor));
    let mut ops = block.ops();
    let returned = ops.pop().map(|it| it.operands()).unwrap_or_default();
    for op in ops {
        let (b, x) = (b.located(op.location()), op.operands());
        let x = x.into_iter().map(|it| scalar(&scalars, it)).collect_vec();
        let is_one =
            |it: &Value| it.r#type().shape().is_some_and(|it| it.iter().all(|&it| it == Some(1)));
        let values = match (Hlo(op).name(), op.attribute("value")) {
            _ if op.results().len() != 1 || !op.results().iter().all(is_one) => {
                let types = op.results().into_iter().map(element).collect_vec();
                b.op(op.name(), &x, &types).build().results()
            }
            ("constant", Some(value)) => {
                vec![only(
                    b,
                    b.op("arith.constant", &[], &[attribute_type(value)])
                        .attr("value", value)
                        .value(),
                )]
            }
            ("reshape" | "broadcast_in_dim", _) => x,
            _ => vec![scalars::compute(b, Hlo(op), &x)],
        };
        scalars.extend(&op.results(), &values);
    }
    returned.into_iter().map(|it| scalar(&scalars, it)).collect()
}

/// The totals' first values, in the types of the results. They are the operands from `first` on.
pub fn starts(b: Builder, op: Hlo, first: usize) -> Vec<Value> {
    let start = |(at, result): (usize, Value)| {
        convert(b, only(b, op.0.operand(first + at)), element(result), [op.gives_unsigned(at); 2])
    };
    op.0.results().into_iter().enumerate().map(start).collect()
}
