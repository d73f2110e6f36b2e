//! Lets a thread load and store its run of elements at once. The arithmetic stays scalar, as a
//! GPU's is, and the loop as it was serves the one run that the buffer's end cuts short.

use super::{
    placement,
    view::{is_aligned, is_plain},
};
use crate::sharing::Sharing;
use itertools::{Itertools, izip};
use lowerdeck_api::{ElemType, TypeClass};
use lowerdeck_mlir::{
    Builder, Failure, Mapping, Op, Options, Pass, Type, TypeExt, Value, attr, i64_attr,
    integer_type, keep_rolled,
};

pub const PASS: Pass = Pass {
    name: "gpu-vectorize",
    summary: "Load and store each thread's run of elements at once, up to 16 bytes",
    options: &[],
    run,
};

/// On an `scf.for` over a thread's run: how many elements a whole run has.
pub const LANES: &str = "kernel.lanes";

/// The widest access of a GPU's thread.
const BYTES: u64 = 16;

pub fn unroll_fully(for_op: Op) {
    for_op.set_attribute("loop_annotation", attr("#llvm.loop_annotation<unroll = <full = true>>"));
}

/// A load or a store of a flat buffer, at the loop's own index.
#[derive(Clone, Copy)]
struct Access {
    op: Op,
    buffer: Value,
    elem: ElemType,
}

impl Access {
    fn of(op: Op, within: Op) -> Option<Self> {
        let (&[buffer, index], "memref.load" | "memref.store") =
            (op.operands().last_chunk()?, op.name())
        else {
            return None;
        };
        let element = buffer.r#type().element();
        let fits = index == within.body().arguments()[0]
            && buffer.r#type().shape()?.len() == 1
            && element.is_number()
            && is_plain(buffer)
            && !placement::is_defined_in(buffer, within);
        fits.then_some(Self { op, buffer, elem: element.elem_type()? })
    }

    fn is_complex(self) -> bool {
        self.elem.class() == TypeClass::Complex
    }

    /// The element of a vector in memory, where no boolean is one bit and no number is complex.
    fn stored(self) -> Type {
        match self.elem == ElemType::I1 || self.is_complex() {
            true => integer_type(8 * self.elem.bytes() as u32),
            false => self.buffer.r#type().element(),
        }
    }

    /// The vector that lanes are taken from or put into.
    fn vector(self, lanes: u64) -> Type {
        match self.buffer.r#type().element().complex_part() {
            Some(part) => part.vector_of(2 * lanes),
            None => self.stored().vector_of(lanes),
        }
    }

    /// Adds `vector.load` or, given a vector, `vector.store`.
    fn whole(self, b: Builder, first: Value, lanes: u64, vector: Option<Value>) -> Option<Value> {
        let b = b.located(self.op.location());
        let cast = |value: Value, to| match value.r#type() == to {
            true => value,
            false => b.convert("vector.bitcast", value, to),
        };
        let buffer = b.relabel(self.buffer, self.buffer.r#type().with_element(self.stored()));
        let stored = self.stored().vector_of(lanes);
        let op = match vector {
            Some(vector) => b.op("vector.store", &[cast(vector, stored), buffer, first], &[]),
            None => b.op("vector.load", &[buffer, first], &[stored]),
        };
        // The buffer has an allocation of the device to itself, which begins at a multiple of 256.
        let op = op.attr("alignment", i64_attr(lanes as i64 * self.elem.bytes() as i64)).build();
        op.results().first().map(|&loaded| cast(loaded, self.vector(lanes)))
    }

    fn positions(self, b: Builder, lane: Value) -> Vec<Value> {
        if !self.is_complex() {
            return vec![lane];
        }
        let real = b.addi(lane, lane);
        vec![real, b.addi(real, b.index(1))]
    }

    fn extract(self, b: Builder, vector: Value, lane: Value) -> Value {
        let part = |at| b.lane(vector, at);
        let parts = self.positions(b, lane).into_iter().map(part).collect_vec();
        let element = self.buffer.r#type().element();
        match self.elem {
            _ if self.is_complex() => b.op("complex.create", &parts, &[element]).value(),
            ElemType::I1 => b.convert("arith.trunci", parts[0], element),
            _ => parts[0],
        }
    }

    fn insert(self, b: Builder, scalar: Value, vector: Value, lane: Value) -> Value {
        let part = |name| b.convert(name, scalar, vector.r#type().element());
        let parts = match self.elem {
            _ if self.is_complex() => vec![part("complex.re"), part("complex.im")],
            ElemType::I1 => vec![part("arith.extui")],
            _ => vec![scalar],
        };
        izip!(parts, self.positions(b, lane))
            .fold(vector, |vector, (part, at)| b.with_lane(vector, at, part))
    }
}

/// A loop's loads and stores that can be done for many turns at once: all its stores, and the loads
/// at its index. `None` if moving them to the ends of the body could change what it does.
fn accesses(of: Op, sharing: &Sharing) -> Option<(Vec<Access>, Vec<Access>)> {
    let (mut loads, mut stores, mut also_read) = (Vec::new(), Vec::<Access>::new(), Vec::new());
    // Whether a load would have to pass a store, or a check that may be its guard.
    let mut is_late = false;
    for op in of.body().contents().0 {
        match Access::of(op, of) {
            Some(store) if op.results().is_empty() => {
                stores.push(store);
                is_late = true;
            }
            Some(load) => loads.push((!is_late).then_some(load)?),
            None => {
                for effect in placement::memory_effects(op)? {
                    also_read.push(
                        effect.value.filter(|_| effect.access == lowerdeck_mlir::Access::Read)?,
                    );
                }
                is_late |= !op.find_all("cf.assert").is_empty();
            }
        }
    }
    let joined = loads.iter().chain(&stores).map(|access| access.buffer).collect_vec();
    let is_alone = |store: &Access| {
        let others = joined.iter().filter(|&&buffer| buffer != store.buffer);
        others.chain(&also_read).all(|&other| !sharing.may_share(store.buffer, other))
    };
    let is_sound = stores.iter().all(is_alone) && joined.iter().all(|&it| is_aligned(it, sharing));
    (is_sound && !stores.is_empty()).then_some((loads, stores))
}

/// How many elements of a loop fit in one access, if its accesses can be joined.
pub fn most_lanes(parallel: Op, sharing: &Sharing) -> Option<u64> {
    let (loads, stores) = accesses(parallel, sharing)?;
    Some(BYTES / loads.iter().chain(&stores).map(|access| access.elem.bytes() as u64).max()?)
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let sharing = Sharing::of(module);
    let plan = |run: Op| {
        let lanes = run.integer(LANES)?.unsigned_abs();
        run.remove_attribute(LANES);
        (1..=BYTES).contains(&lanes).then(|| Some((run, lanes, accesses(run, &sharing)?)))?
    };
    let plans = module.find_all("scf.for").into_iter().filter_map(plan).collect_vec();
    for (run, lanes, (loads, stores)) in plans.into_iter().rev() {
        vectorize(run, lanes, &loads, &stores);
    }
    Ok(())
}

fn vectorize(run: Op, lanes: u64, loads: &[Access], stores: &[Access]) {
    let (b, first) = (Builder::before(run), run.operand(0));
    keep_rolled(run);
    let is_whole = b.compare("eq", b.subi(run.operand(1), first), b.index(lanes));
    b.branch(is_whole, |b, is_whole| {
        if !is_whole {
            // A run of one is either whole or past the end.
            if lanes > 1 {
                b.copy(run, &mut Mapping::default());
            }
            return Vec::new();
        }
        let loaded =
            loads.iter().filter_map(|load| load.whole(b, first, lanes, None)).collect_vec();
        let blank =
            stores.iter().map(|store| b.op("ub.poison", &[], &[store.vector(lanes)]).value());
        let range = [b.index(0), b.index(lanes), b.index(1)];
        let each_lane = b.repeat(range, &blank.collect_vec(), |b, lane, vectors| {
            let mut mapping = Mapping::default();
            mapping.insert(run.body().arguments()[0], b.addi(first, lane));
            for (load, &vector) in izip!(loads, &loaded) {
                let b = b.located(load.op.location());
                mapping.insert(load.op.result(), load.extract(b, vector, lane));
            }
            let (mut ops, _) = run.body().contents();
            ops.retain(|&op| loads.iter().chain(stores).all(|access| access.op != op));
            for op in ops {
                b.copy(op, &mut mapping);
            }
            let insert = |(store, &vector): (&Access, &Value)| {
                let scalar = mapping.get(store.op.operand(0));
                store.insert(b.located(store.op.location()), scalar, vector, lane)
            };
            izip!(stores, vectors).map(insert).collect()
        });
        unroll_fully(each_lane);
        for (store, vector) in izip!(stores, each_lane.results()) {
            store.whole(b, first, lanes, Some(vector));
        }
        Vec::new()
    });
    run.erase();
}
