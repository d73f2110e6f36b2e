//! Builds a `gpu.launch`, and the ops that only a kernel has.

use crate::counts::{Count, Counting};
use itertools::Itertools;
use lowerdeck_mlir::{
    Builder, MemRef, Op, Type, TypeExt, TypeLike, Value, attr, integer_type, symbol, ty,
};

pub const WARP: i64 = 32;
pub const MAX_THREADS: i64 = 1024;
/// What a block may have without asking for it at the launch.
pub const MAX_SHARED_BYTES: i64 = 48 << 10;

/// `body` gets the block's coordinates and then the thread's. With no block there is no launch.
pub fn launch_grid(
    b: Builder,
    grid: [Count; 3],
    block: [i64; 3],
    body: impl FnOnce(Builder, &[Value]),
) -> Op {
    let build = |b: Builder| {
        let sizes = grid.into_iter().chain(block.map(Count::from)).map(|it| it.value(b));
        let region = b.region(&[ty("index"); 12], |b, ids| {
            body(b, ids);
            b.op("gpu.terminator", &[], &[]).build();
        });
        let launch = b.op("gpu.launch", &sizes.collect_vec(), &[]);
        launch.segments(&[0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0]).region(region).build()
    };
    let (blocks, mut made) = (b.product(grid), None);
    match blocks.known() {
        Some(1..) => made = Some(build(b)),
        _ => b.when(b.compare_with("sgt", blocks.value(b), 0), |b| made = Some(build(b))),
    }
    made.expect("either way builds it")
}

/// Along one axis. `body` gets the block's number and the thread's.
pub fn launch(
    b: Builder,
    name: &str,
    blocks: Count,
    threads: i64,
    body: impl FnOnce(Builder, Count, Count),
) {
    let launch = launch_grid(b, [blocks, 1.into(), 1.into()], [threads, 1, 1], |b, ids| {
        body(b, Count::of(ids[0], 0), Count::of(ids[3], 0));
    });
    launch.set_attribute("function", symbol(name));
}

/// A buffer that the block shares.
pub fn shared_like(b: Builder, of: MemRef) -> Value {
    let of = MemRef { space: Some(attr("#gpu.address_space<workgroup>")), ..of };
    b.op("memref.alloc", &[], &[of.to_type()]).segments(&[0, 0]).value()
}

pub fn shared(b: Builder, element: Type, shape: &[i64]) -> Value {
    let shape = shape.iter().map(|&it| Some(it as u64)).collect_vec();
    shared_like(b, MemRef::of(element.memref_of(&shape)).expect("it is a memref"))
}

pub fn barrier(b: Builder) {
    b.op("gpu.barrier", &[], &[]).build();
}

/// The value of the lane whose number differs from this one's in these bits. A shuffle moves 32
/// bits.
pub fn shuffle_xor(b: Builder, value: Value, bits: i64) -> Value {
    let (of, [narrow, wide]) = (value.r#type(), [32, 64].map(integer_type));
    let again = |value| shuffle_xor(b, value, bits);
    let through =
        |to, [there, back]: [&str; 2]| b.convert(back, again(b.convert(there, value, to)), of);
    match of.bits().unwrap_or(64) {
        _ if of.is_index() => through(wide, ["arith.index_cast"; 2]),
        32 => {
            let operands = [value, b.number(bits, narrow), b.number(WARP, narrow)];
            let shuffle = b.op("gpu.shuffle", &operands, &[of, ty("i1")]);
            shuffle.attr("mode", attr("#gpu<shuffle_mode xor>")).build().results()[0]
        }
        width if of.is_float() => through(integer_type(width), ["arith.bitcast"; 2]),
        ..32 => through(narrow, ["arith.extui", "arith.trunci"]),
        _ => {
            let shift = b.number(32, of);
            let [low, high] = [value, b.apply("arith.shrui", &[value, shift])].map(|half| {
                b.convert("arith.extui", again(b.convert("arith.trunci", half, narrow)), of)
            });
            b.or(low, b.apply("arith.shli", &[high, shift]))
        }
    }
}

/// A condition. It is absent where it is known to hold.
pub type Guard = Option<Value>;

/// Whether `index < end`, for an index that counts through whole tiles of this size.
pub fn within(b: Builder, index: Count, end: Count, tile: i64) -> Guard {
    let is_even = end.known().is_some_and(|it| it % tile == 0);
    (!is_even).then(|| b.compare("ult", index.value(b), end.value(b)))
}

pub fn both(b: Builder, x: Guard, y: Guard) -> Guard {
    x.into_iter().chain(y).reduce(|x, y| b.and(x, y))
}

pub fn when(b: Builder, guard: Guard, body: impl FnOnce(Builder)) {
    match guard {
        Some(holds) => b.when(holds, body),
        None => body(b),
    }
}

pub fn or_else(b: Builder, guard: Guard, other: Value, value: impl Fn(Builder) -> Value) -> Value {
    match guard {
        Some(holds) => b.branch(holds, |b, holds| vec![if holds { value(b) } else { other }])[0],
        None => value(b),
    }
}

/// The digits of a number, where each has its own base and the last varies fastest.
pub fn digits(b: Builder, mut number: Count, bases: &[Count]) -> Vec<Count> {
    let mut digits = vec![Count::from(0); bases.len()];
    let first = bases.iter().position(|it| !it.is(1)).unwrap_or(bases.len());
    for (at, &base) in bases.iter().enumerate().skip(first).rev() {
        digits[at] = if at == first { number } else { b.remainder(number, base) };
        number = if at == first { number } else { b.quotient(number, base) };
    }
    digits
}

/// The quotient and the remainder.
pub fn split(b: Builder, number: Count, by: i64) -> [Count; 2] {
    [b.quotient(number, by.into()), b.remainder(number, by.into())]
}

/// `x * by + y`
pub fn join(b: Builder, x: Count, by: i64, y: impl Into<Count>) -> Count {
    b.plus(b.times(x, by.into()), y.into())
}

pub fn values<const N: usize>(b: Builder, counts: [Count; N]) -> [Value; N] {
    counts.map(|it| it.value(b))
}
