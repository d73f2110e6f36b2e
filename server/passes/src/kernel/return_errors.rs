//! Lowers `cf.assert` for a library. Upstream's lowering aborts the process; here the function
//! tells the runtime, which keeps the message for the caller, and returns zeros. So do the
//! functions that called it.

use crate::cpu::threads::PARALLEL_FOR;
use itertools::Itertools;
use lowerdeck_mlir::{
    AttributeExt, Builder, Failure, Op, Options, Pass, Region, Symbols, Type, Value, attr,
    i64_attr, llvm_array, nested_symbol, string_attr, symbol, ty, type_attr, types_of,
};
use std::{
    collections::{HashMap, HashSet},
    iter::successors,
};

pub const PASS: Pass = Pass {
    name: "kernel-return-errors",
    summary: "Make a failed check report its message and return, instead of aborting",
    options: &[],
    run,
};

const REPORT: &str = "lowerdeck_report_error";
const TAKE: &str = "lowerdeck_take_error";
/// The start of the name of a function that only calls another, for C.
const WRAPPER: &str = "_mlir_ciface_";

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    Symbols::in_each_module(module, |mut symbols| {
        let uses = Uses::of(&symbols);
        let stuck = uses.stuck();
        let is_check = |op: &Op| op.name() == "cf.assert";
        let checking = uses.functions.iter().copied().filter(|function| !stuck.contains(function));
        let checking = checking.filter(|&function| top_level(function).any(|op| is_check(&op)));
        let failing = reach(checking.collect(), |function| uses.callers(function));
        let calls: HashSet<_> = failing.iter().flat_map(|&function| uses.calls(function)).collect();

        for &function in uses.functions.iter().filter(|function| failing.contains(function)) {
            let Some(exit) = exit_of(function) else { continue };
            let results = types_of(&exit.operands());
            let is_wrapper = function.symbol().is_some_and(|name| name.starts_with(WRAPPER));
            // From the last, so that each op moves to a new block only once.
            for op in top_level(function).collect_vec().into_iter().rev() {
                if is_check(&op) {
                    lower(op, &results, &mut symbols);
                } else if calls.contains(&op) && !is_wrapper {
                    pass_on(op, &results, &mut symbols);
                }
            }
        }
        Ok(())
    })
}

fn top_level(function: Op) -> impl Iterator<Item = Op> {
    function.blocks().into_iter().flat_map(|block| block.ops())
}

fn exit_of(function: Op) -> Option<Op> {
    top_level(function).find(|op| op.name() == "llvm.return")
}

/// `start` and all that `next` leads to.
fn reach(start: Vec<Op>, next: impl Fn(Op) -> Vec<Op>) -> HashSet<Op> {
    let (mut found, mut pending) = (HashSet::new(), start);
    while let Some(function) = pending.pop() {
        if found.insert(function) {
            pending.extend(next(function));
        }
    }
    found
}

/// The ops that name each function of a module.
struct Uses {
    functions: Vec<Op>,
    by_function: HashMap<Op, Vec<Op>>,
}

impl Uses {
    fn of(symbols: &Symbols) -> Self {
        let functions = symbols.functions("llvm.func");
        let named = |op: Op| {
            let attributes = op.attributes().into_iter().map(|(_, it)| it);
            let each = attributes.flat_map(|it| it.as_array().unwrap_or(vec![it]));
            each.filter_map(|it| symbols.get(&nested_symbol(it)?.0)).map(move |it| (it, op))
        };
        let ops = functions.first().and_then(|it| it.parent()).into_iter().flat_map(Op::walk);
        Self { by_function: ops.flat_map(named).into_group_map(), functions }
    }

    fn all(&self, function: Op) -> impl Iterator<Item = Op> {
        self.by_function.get(&function).into_iter().flatten().copied()
    }

    /// Those from which the caller can return at once.
    fn calls(&self, function: Op) -> impl Iterator<Item = Op> {
        self.all(function).filter(|&op| is_plain_call(op))
    }

    fn callers(&self, function: Op) -> Vec<Op> {
        self.calls(function).filter_map(Op::parent).collect()
    }

    /// The functions after whose return something would go on unaware. Their checks are left to
    /// abort.
    fn stuck(&self) -> HashSet<Op> {
        let is_stuck = |&function: &Op| {
            exit_of(function).is_none()
                || top_level(function).any(|op| op.name() == "llvm.intr.coro.begin")
                || !self.all(function).all(|op| is_plain_call(op) || is_task(op))
        };
        let called = self.functions.iter().flat_map(|&callee| {
            self.callers(callee).into_iter().map(move |caller| (caller, callee))
        });
        let called = called.into_group_map();
        let start = self.functions.iter().copied().filter(is_stuck).collect();
        reach(start, |caller| called.get(&caller).cloned().unwrap_or_default())
    }
}

fn is_plain_call(op: Op) -> bool {
    op.name() == "llvm.call" && op.parent().is_some_and(|holder| holder.name() == "llvm.func")
}

/// The runtime carries the error of a loop's turn to the loop's own thread.
fn is_task(address: Op) -> bool {
    let is_loop = |op: &Op| op.text_attribute("callee").is_some_and(|name| name == PARALLEL_FOR);
    address.name() == "llvm.mlir.addressof" && address.result().users().iter().all(is_loop)
}

fn lower(assertion: Op, results: &[Type], symbols: &mut Symbols) {
    let message = assertion.text_attribute("msg").unwrap_or_default() + "\0";
    let name = symbols.fresh_name("message");
    symbols.ensure(&name, |b| {
        b.op("llvm.mlir.global", &[], &[])
            .attr("sym_name", string_attr(&name))
            .attr("global_type", type_attr(llvm_array(ty("i8"), message.len() as u32)))
            .attr("linkage", attr("#llvm.linkage<private>"))
            .attr("constant", attr("unit"))
            .attr("value", string_attr(&message))
            .region(Region::default())
            .build()
    });
    return_unless(assertion.operand(0), assertion, results, |b| {
        let text = b.op("llvm.mlir.addressof", &[], &[ty("!llvm.ptr")]);
        let text = text.attr("global_name", symbol(&name)).value();
        symbols.call_in_llvm(b, REPORT, &[text], &[]);
    });
    assertion.erase();
}

/// Returns after a call that has failed. An error that the program's caller has yet to take is set
/// aside meanwhile.
fn pass_on(call: Op, results: &[Type], symbols: &mut Symbols) {
    let (pointer, next) = (ty("!llvm.ptr"), call.next().expect("a call ends no block"));
    let earlier = symbols.call_in_llvm(Builder::before(call), TAKE, &[], &[pointer]);
    let b = Builder::before(next).located(call.location());
    let error = symbols.call_in_llvm(b, TAKE, &[], &[pointer]);
    symbols.call_in_llvm(b, REPORT, &earlier, &[]);
    let null = b.op("llvm.mlir.zero", &[], &[pointer]).value();
    let equal = b.op("llvm.icmp", &[error[0], null], &[ty("i1")]).attr("predicate", i64_attr(0));
    let equal = equal.build();
    return_unless(equal.result(), equal, results, |b| {
        _ = symbols.call_in_llvm(b, REPORT, &error, &[])
    });
}

/// Goes on past `last` if `holds`. If not, does what `report` builds and returns zeros.
fn return_unless(holds: Value, last: Op, results: &[Type], report: impl FnOnce(Builder)) {
    let block = last.block();
    let failed = block.add_after();
    let passed = failed.add_after();
    let rest: Vec<_> = successors(last.next(), |op| op.next()).collect();
    rest.into_iter().for_each(|op| passed.adopt(op));
    let branch = Builder::at_end(block, last.location()).op("llvm.cond_br", &[holds], &[]);
    branch.segments(&[1, 0, 0]).successor(passed).successor(failed).build();

    let b = Builder::at_end(failed, last.location());
    report(b);
    let zeros = results.iter().map(|&of| b.op("llvm.mlir.zero", &[], &[of]).value()).collect_vec();
    b.op("llvm.return", &zeros, &[]).build();
}
