//! Which buffers of a program may share memory.
//!
//! Within a function, any two arguments may. Here they are followed to what its callers pass, pair
//! by pair, so that two buffers that change places from call to call or turn to turn stay two.

use itertools::{Itertools, iproduct};
use lowerdeck_mlir::{Op, Value};
use std::collections::{HashMap, HashSet};

/// How many calls deep a result is followed.
const MAX_DEPTH: usize = 3;

type Pairs = Vec<(Value, Value)>;

/// Its answers hold until a call is erased.
pub struct Sharing {
    calls: HashMap<Op, Vec<Op>>,
    /// The names of the functions that have callers which the module does not show. A run is not
    /// one of those: it gives each input a buffer of its own.
    open: HashSet<String>,
    registered: HashSet<Value>,
}

/// Where memory comes from, and the call that brought it into this function, if one did.
#[derive(Clone, Copy)]
struct Root {
    value: Value,
    call: Option<Op>,
}

impl Sharing {
    pub fn of(module: Op) -> Self {
        let mut sharing = Self::without_c_callers(module);
        let wrapped = module.find_all("func.func").into_iter();
        let wrapped = wrapped.filter(|op| op.attribute("llvm.emit_c_interface").is_some());
        sharing.open.extend(wrapped.filter_map(Op::symbol));
        sharing
    }

    /// For code that itself says that its buffers do not overlap, which binds a caller in C.
    pub fn without_c_callers(module: Op) -> Self {
        let ops = module.walk();
        let named = |name| ops.iter().filter(move |op| op.name() == name);
        let registered = named("gpu.host_register").map(|op| op.operand(0).viewed());
        Self {
            calls: ops.iter().filter_map(|&call| Some((call.callee()?, call))).into_group_map(),
            open: named("func.constant").filter_map(|op| op.text_attribute("value")).collect(),
            registered: registered.collect(),
        }
    }

    /// Whether a kernel can use a buffer where it is.
    pub fn is_reachable(&self, buffer: Value) -> bool {
        let is_the_devices = |it: Value| it.producer().is_some_and(|op| op.name() == "gpu.alloc");
        buffer.origins().into_iter().all(|it| is_the_devices(it) || self.is_registered(it))
    }

    /// Whether this very buffer is given to `gpu.host_register`.
    pub fn is_registered(&self, buffer: Value) -> bool {
        self.registered.contains(&buffer)
    }

    /// False only if two buffers that one op could use are proved to have no memory in common.
    pub fn may_share(&self, x: Value, y: Value) -> bool {
        let (mut pending, mut seen) = (vec![(x, y)], HashSet::new());
        while let Some((x, y)) = pending.pop() {
            let (x, y) = (x.viewed(), y.viewed());
            if x == y {
                return true;
            }
            if !seen.insert((x, y)) || is_newer(x, y) || is_newer(y, x) {
                continue;
            }
            let by_roots = || {
                let pairs = iproduct!(roots(x, MAX_DEPTH), roots(y, MAX_DEPTH));
                Some(pairs.map(|(x, y)| self.apart_if(x, y)).collect::<Option<Vec<_>>>()?.concat())
            };
            match carried(x, y).or_else(by_roots) {
                Some(pairs) => pending.extend(pairs),
                None => return true,
            }
        }
        false
    }

    /// Two roots are apart if each of these pairs is. `None` if there is no such proof.
    fn apart_if(&self, x: Root, y: Root) -> Option<Pairs> {
        let is_new_beside = |x: Root, y: Root| {
            x.value.is_allocation()
                && (parameter(y.value).is_some() || (y.value.is_allocation() && x.call != y.call))
        };
        if is_new_beside(x, y) || is_new_beside(y, x) || !x.value.may_alias(y.value) {
            return Some(Vec::new());
        }
        let (function, _) = parameter(x.value).or(parameter(y.value))?;
        let is_known = |value: Value| parameter(value).is_some() || is_global(value);
        let is_closed = function.symbol().is_some_and(|name| !self.open.contains(&name));
        (x.value != y.value && is_known(x.value) && is_known(y.value) && is_closed).then(|| {
            let passed =
                |value, call: Op| parameter(value).map_or(value, |(_, at)| call.operand(at));
            let calls = self.calls.get(&function).into_iter().flatten();
            calls.map(|&call| (passed(x.value, call), passed(y.value, call))).collect()
        })
    }
}

fn is_global(value: Value) -> bool {
    value.producer().is_some_and(|op| op.name() == "memref.get_global")
}

/// The function whose parameter this is, and its place.
fn parameter(value: Value) -> Option<(Op, usize)> {
    let function = value.argument_of().filter(|op| op.name() == "func.func")?;
    Some((function, function.body().arguments().iter().position(|&it| it == value)?))
}

/// Whether `buffer` was allocated when `other` was there already, even if by the same op.
fn is_newer(buffer: Value, other: Value) -> bool {
    let Some(allocation) = buffer.producer().filter(|_| buffer.is_allocation()) else {
        return false;
    };
    match other.producer() {
        Some(op) => allocation.holder_in(op.block()).is_some_and(|it| op.is_before(it)),
        None => other.argument_of().into_iter().flat_map(Op::blocks).any(|block| {
            block.arguments().contains(&other) && allocation.holder_in(block).is_some()
        }),
    }
}

/// For two values that one loop carries: what they start as, and what they go on as.
fn carried(x: Value, y: Value) -> Option<Pairs> {
    let holder = |value: Value| value.argument_of().or(value.producer());
    let is_loop = |op: &Op| matches!(op.name(), "scf.for" | "affine.for") && holder(y) == Some(*op);
    let of = holder(x).filter(is_loop)?;
    let (operands, (_, yielded)) = (of.operands(), of.body().contents());
    let initial = &operands[operands.len() - yielded.len()..];
    let lists = [of.results(), of.body().arguments()[1..].to_vec()];
    let places = |list: Vec<Value>| {
        list.iter().position(|&it| it == x).zip(list.iter().position(|&it| it == y))
    };
    let (x, y) = lists.into_iter().find_map(places)?;
    Some(vec![(initial[x], initial[y]), (yielded[x], yielded[y])])
}

/// As [`Value::origins`], and on into the functions that return them.
fn roots(buffer: Value, depth: usize) -> Vec<Root> {
    let (mut found, mut pending, mut seen) = (Vec::new(), buffer.origins(), HashSet::new());
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        let Some((call, returned)) = returned_as(value).filter(|_| depth > 0) else {
            found.push(Root { value, call: None });
            continue;
        };
        for root in returned.into_iter().flat_map(|it| roots(it, depth - 1)) {
            match parameter(root.value) {
                Some((_, at)) => pending.extend(call.operand(at).origins()),
                None => found.push(Root { call: Some(call), ..root }),
            }
        }
    }
    found
}

/// The call that gives a value, and what its function may return there.
fn returned_as(value: Value) -> Option<(Op, Vec<Value>)> {
    let call = value.producer()?;
    let function =
        call.callee().filter(|it| it.name() == "func.func" && !it.blocks().is_empty())?;
    let at = call.results().iter().position(|&it| it == value)?;
    let ends = function.blocks().into_iter().filter_map(|block| block.terminator());
    Some((call, ends.filter(|op| op.name() == "func.return").map(|op| op.operand(at)).collect()))
}
