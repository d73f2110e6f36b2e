//! Calls of the program's own functions, whose memrefs may be one and the same.

use super::operands::{carried, successors};
use crate::{
    machine::Value,
    program::list,
    writer::{Room, Step, Writer},
};
use std::mem;

pub const STEPS: &[(Room, Step)] = &[(Room::Scalars, call)];

fn call(w: &mut Writer) -> Option<Vec<Value>> {
    let mut arguments = carried(w);
    if w.rng.bool() {
        arguments.extend(successors(w, &arguments[..1]));
    }
    let types = w.types(&arguments);
    let was_in_callee = mem::replace(&mut w.in_callee, true);
    let body = w.block(&types, Room::Anything, |w, parameters| {
        w.scope.clear();
        w.steps(parameters);
        w.steps(&[]);
        let results = carried(w);
        w.end("return", results)
    });
    w.in_callee = was_in_callee;
    let body = body?;
    let (name, results) = (format!("@callee{}", body.arguments[0].0), w.types(&body.yields));
    let (parameters, listed) = (w.declared(&body.arguments), list(&results));
    let text = format!("func.call {name}({}) : ({}) -> ({listed})", list(&arguments), list(types));
    let results = w.op_with_blocks(&results, text, vec![body], move |m, blocks| {
        let arguments = m.all(&arguments);
        blocks[0].run(m, arguments)
    });
    w.needs(format!("func.func private {name}({parameters}) -> ({listed}) $"));
    Some(results)
}
