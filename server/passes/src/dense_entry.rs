//! Lets a function that has sparse tensors among its parameters or results be called with dense ones.

use itertools::{Itertools, izip};
use lowerdeck_mlir::{
    Builder, Failure, Op, Options, Pass, Type, TypeExt, definitions, function_type, type_attr,
};

pub const PASS: Pass = Pass {
    name: "sparse-pass-dense",
    summary: "Have each function that only a run calls take and give dense tensors, and convert them",
    options: &[],
    run,
};

fn is_sparse(of: Type) -> bool {
    of.has_encoding() && of.to_string().contains("#sparse_tensor.encoding")
}

fn dense(of: Type) -> Type {
    of.shape().filter(|_| is_sparse(of)).map_or(of, |shape| of.element().tensor_of(&shape))
}

pub fn applies(op: Op) -> bool {
    let has_sparse =
        |(ins, outs): (Vec<Type>, Vec<Type>)| ins.into_iter().chain(outs).any(is_sparse);
    let is_called = |name: String| {
        let names_it = |user: Op| {
            ["callee", "value"]
                .into_iter()
                .any(|it| user.text_attribute(it).as_ref() == Some(&name))
        };
        op.parent().is_none_or(|module| module.walk().into_iter().any(names_it))
    };
    op.name() == "func.func"
        && !op.blocks().is_empty()
        && op.signature().is_some_and(has_sparse)
        && !op.symbol().is_some_and(is_called)
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for function in definitions(module).filter(|&it| applies(it)).collect_vec() {
        let Some((ins, outs)) = function.signature() else { continue };
        let b = Builder::before(function.body().ops()[0]).located(function.location());
        for argument in function.body().arguments().into_iter().filter(|it| is_sparse(it.r#type()))
        {
            let sparse = b.apply("sparse_tensor.convert", &[argument]);
            argument.replace_uses(sparse);
            argument.set_type(dense(argument.r#type()));
            sparse.producer().into_iter().for_each(|it| it.set_operand(0, argument));
        }
        for end in function.find_all("func.return") {
            for (at, result) in izip!(0.., end.operands()).filter(|it| is_sparse(it.1.r#type())) {
                let converted = Builder::before(end).convert(
                    "sparse_tensor.convert",
                    result,
                    dense(result.r#type()),
                );
                end.set_operand(at, converted);
            }
        }
        let [ins, outs] = [ins, outs].map(|types| types.into_iter().map(dense).collect_vec());
        function.set_attribute("function_type", type_attr(function_type(&ins, &outs)));
    }
    Ok(())
}
