//! The module after each top-level op of a transform script. MLIR's interpreter cannot be paused,
//! so the script gets a remark after each op, and the module is copied as that is raised.

use cpu_time::ThreadTime;
use itertools::Itertools;
use lowerdeck_mlir::{Builder, Module, Op, Value, attr, intercept, silently, string_attr, ty};
use std::{cell::RefCell, rc::Rc, time::Duration};

const PAUSE: &str = "lowerdeck: pause";
/// Marks the ops that raise it.
const ADDED: &str = "lowerdeck.pause";

pub struct Part {
    pub op: &'static str,
    pub took: Duration,
    /// Absent if the op changed nothing, or left the module invalid for a later op to mend.
    pub module: Option<Module>,
}

/// Raises `number` as a remark that begins with `mark`.
pub fn remark(b: Builder, mark: &str, number: Value) -> Op {
    let remark = b.op("transform.debug.emit_param_as_remark", &[number], &[]);
    remark.attr("message", string_attr(mark.trim_end())).build()
}

pub fn number(b: Builder, value: usize) -> Op {
    let constant = b.op("transform.param.constant", &[], &[ty("!transform.param<i64>")]);
    constant.attr("value", attr(&value.to_string())).build()
}

/// `run` runs the sequence that has `ops`, on `module`. There are no parts if they are over `most`.
pub fn watch<T>(ops: &[Op], module: Op, most: usize, run: impl FnOnce() -> T) -> (T, Vec<Part>) {
    if ops.len() > most {
        return (run(), Vec::new());
    }
    for next in ops.iter().filter_map(|op| op.next()) {
        let b = Builder::before(next);
        let zero = number(b, 0);
        for added in [zero, remark(b, PAUSE, zero.result())] {
            added.set_attribute(ADDED, attr("unit"));
        }
    }
    let (parts, mut names) = (
        Rc::<RefCell<Vec<_>>>::default(),
        ops.iter().map(|it| it.name()).collect_vec().into_iter(),
    );
    let (list, mut since, mut seen) = (Rc::clone(&parts), ThreadTime::now(), module.fingerprint());
    let pause = move || {
        let (took, now) = (since.elapsed(), module.fingerprint());
        let copy = (std::mem::replace(&mut seen, now) != now).then(|| module.copy_module());
        list.borrow_mut().extend(names.next().map(|op| Part { op, took, module: copy }));
        since = ThreadTime::now();
    };
    let result = intercept(PAUSE, pause, run);
    let mut parts = parts.take();
    for part in &mut parts {
        part.module.iter().for_each(|copy| strip(copy.root()));
        part.module.take_if(|copy| silently(|| copy.root().verify()) != Some(true));
    }
    strip(module);
    (result, parts)
}

/// The script may be in the module itself.
fn strip(module: Op) {
    module.walk().into_iter().rev().filter(|op| op.attribute(ADDED).is_some()).for_each(Op::erase);
}
