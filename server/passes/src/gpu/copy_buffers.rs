//! Gives a kernel copies of the host's buffers, in the device's memory, and copies back those that
//! it may have written.
//!
//! A buffer that is written and one that overlaps it must overlap on the device too. Where that
//! cannot be ruled out, the code compares their addresses, and those that overlap share a block.

use super::{
    placement::{self, kernel_named_by},
    view::{self, Span, View},
};
use crate::sharing::Sharing;
use itertools::{Itertools, izip};
use lowerdeck_mlir::{
    Access, Builder, Effect, Failure, MemRef, Op, Options, Pass, Symbols, Type, TypeExt, Value,
};
use std::collections::HashSet;

pub const PASS: Pass = Pass {
    name: "gpu-copy-buffers",
    summary: "Copy a kernel's buffers to the device before its launch, and its results back after",
    options: &[],
    run,
};

/// A GPU's widest access, and so the most alignment that one can need.
const ALIGNMENT: i64 = 16;

/// A memref that a launch passes.
pub struct Buffer {
    pub host: Value,
    /// Among the launch's operands.
    pub places: Vec<usize>,
    pub is_written: bool,
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let sharing = Sharing::of(module);
    for launch in module.find_all("gpu.launch_func") {
        let Some(kernel) = kernel_of(launch, module) else { continue };
        for group in groups(buffers(launch, kernel), &sharing) {
            match &group[..] {
                all if all.iter().all(|buffer| sharing.is_reachable(buffer.host)) => {}
                [only] if view::is_plain(only.host) => copy_whole(launch, only),
                all if all.iter().all(|it| view::is_viewable(it.host.r#type())) => {
                    copy_bytes(launch, all);
                }
                _ => {
                    let message = "A kernel takes a memref of numbers or vectors, with strides.";
                    return Err(Failure::at(launch, message));
                }
            }
        }
    }
    Ok(())
}

pub fn kernel_of(launch: Op, module: Op) -> Option<Op> {
    let (owner, name) = kernel_named_by(launch)?;
    let kernel =
        Symbols::of(Symbols::of(module).get(&owner).filter(|it| it.name() == "gpu.module")?);
    kernel.get(&name).filter(|kernel| kernel.name() == "gpu.func")
}

pub fn buffers(launch: Op, kernel: Op) -> Vec<Buffer> {
    let (operands, parameters) = (launch.operands(), kernel.body().arguments());
    // A launch on a stream has that as its last operand.
    let end = operands.len() - launch.operand_segments().last().map_or(0, Vec::len);
    let first = end - kernel.signature().unwrap_or_default().0.len();
    let buffer = |&host: &Value| {
        let places = (first..end).filter(|&at| operands[at] == host).collect_vec();
        let is_written = !host.origins().into_iter().all(placement::is_constant)
            && may_be_written(places.iter().map(|at| parameters[at - first]).collect());
        Buffer { host, places, is_written }
    };
    let ranked = operands[first..end].iter().filter(|it| MemRef::of(it.r#type()).is_some());
    ranked.unique().map(buffer).collect()
}

fn may_be_written(mut memrefs: Vec<Value>) -> bool {
    let mut seen = HashSet::new();
    while let Some(memref) = memrefs.pop() {
        if !seen.insert(memref) {
            continue;
        }
        let writes =
            |effect: &Effect| effect.access != Access::Read && effect.value == Some(memref);
        for user in memref.users() {
            if let Some(body) = user.callee().and_then(|function| function.region_block(0)) {
                let passed = izip!(user.operands(), body.arguments());
                memrefs.extend(passed.filter(|&(given, _)| given == memref).map(|(_, it)| it));
            } else if user.may_keep(memref) || user.own_effects().iter().flatten().any(writes) {
                return true;
            } else {
                memrefs.extend(user.passes_on(memref));
            }
        }
    }
    false
}

/// Buffers of different groups may have copies of their own: nothing written in one is in another.
fn groups(buffers: Vec<Buffer>, sharing: &Sharing) -> Vec<Vec<Buffer>> {
    let mut groups: Vec<Vec<Buffer>> = Vec::new();
    for buffer in buffers {
        let meets = |other: &Buffer| {
            (buffer.is_written || other.is_written) && sharing.may_share(buffer.host, other.host)
        };
        let mut joined = groups.extract_if(.., |group| group.iter().any(meets)).concat();
        joined.push(buffer);
        groups.push(joined);
    }
    groups
}

/// Whether nothing can have been put in a buffer before this launch.
pub fn is_blank(buffer: Value, launch: Op) -> bool {
    let comes_later = |user: &Op| {
        user.holder_in(launch.block()).is_some_and(|op| op == launch || launch.is_before(op))
    };
    let is_idle = |user: &Op| {
        user.is_effect_free() && !user.may_keep(buffer) && user.passes_on(buffer).is_empty()
    };
    buffer.producer().is_some_and(|op| op.name() == "memref.alloc" && op.block() == launch.block())
        && buffer.users().iter().all(|user| comes_later(user) || is_idle(user))
}

fn after(launch: Op) -> Builder {
    Builder::before(launch.next().expect("a launch ends no block")).located(launch.location())
}

pub fn copy(b: Builder, to: Value, from: Value) {
    b.op("gpu.memcpy", &[to, from], &[]).build();
}

fn allocate(b: Builder, of: Type, sizes: &[Value]) -> Value {
    b.op("gpu.alloc", sizes, &[of]).segments(&[0, sizes.len(), 0]).value()
}

pub fn allocate_like(b: Builder, host: Value) -> Value {
    let dynamic =
        host.r#type().shape().unwrap_or_default().into_iter().positions(|it| it.is_none());
    allocate(b, host.r#type(), &dynamic.map(|axis| b.dim(host, b.index(axis as u64))).collect_vec())
}

fn copy_whole(launch: Op, &Buffer { host, ref places, is_written }: &Buffer) {
    let (b, after, is_blank) = (Builder::before(launch), after(launch), is_blank(host, launch));
    let device = allocate_like(b, host);
    places.iter().for_each(|&place| launch.set_operand(place, device));
    if !is_blank {
        copy(b, device, host);
    }
    if is_written {
        copy(after, host, device);
    }
    after.op("gpu.dealloc", &[device], &[]).build();
}

/// For each span, the least that holds it and all that it overlaps, directly or through others.
fn hulls(b: Builder, spans: impl Iterator<Item = Span>) -> Vec<Span> {
    let mut hulls: Vec<Span> = Vec::new();
    for span in spans {
        let overlaps = hulls.iter().map(|&hull| span.overlaps(b, hull)).collect_vec();
        let joined = izip!(&hulls, &overlaps)
            .fold(span, |all, (&hull, &overlaps)| all.unless(b, overlaps, all.joined(b, hull)));
        izip!(&mut hulls, overlaps).for_each(|(hull, it)| *hull = hull.unless(b, it, joined));
        hulls.push(joined);
    }
    hulls
}

/// The first buffer of each hull allocates a block for it, and the others allocate no bytes.
fn copy_bytes(launch: Op, group: &[Buffer]) {
    let (b, after) = (Builder::before(launch), after(launch));
    let views = group.iter().map(|buffer| View::of(b, buffer.host)).collect_vec();
    let hulls = hulls(b, views.iter().map(|view| view.span));
    let (mut allocated, mut blocks) = (Vec::new(), Vec::new());
    for (buffer, view, &hull) in izip!(group, &views, &hulls) {
        // Each view of a block must be as well aligned as on the host.
        let first = match group {
            [_] => hull.start,
            _ => b.and(hull.start, b.number(-ALIGNMENT, hull.start.r#type())),
        };
        let earlier = izip!(&hulls, &blocks).map(|(&it, &block)| (hull.equals(b, it), block));
        let earlier = earlier.collect_vec();
        let bytes = (earlier.iter())
            .fold(b.subi(hull.end, first), |bytes, &(is_it, _)| b.select(is_it, b.index(0), bytes));
        let own = allocate(b, view::bytes_type(), &[bytes]);
        let block = earlier.iter().fold(own, |own, &(is_it, block)| b.select(is_it, block, own));
        allocated.push(own);
        blocks.push(block);

        let (host, device) = (view.on_host(b), view.bytes_in(b, block, first));
        copy(b, device, host);
        if buffer.is_written {
            copy(after, host, device);
        }
        let rebuilt = view.rebuilt_in(b, block, first);
        buffer.places.iter().for_each(|&place| launch.set_operand(place, rebuilt));
    }
    for block in allocated {
        after.op("gpu.dealloc", &[block], &[]).build();
    }
}
