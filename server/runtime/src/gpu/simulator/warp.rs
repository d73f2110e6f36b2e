//! What the lanes of a warp do together, as the PTX manual defines it.

use super::{
    current::{self, CURRENT},
    grid::WARP,
};

#[rustfmt::skip]
pub fn intrinsics() -> [(&'static str, *const ()); 21] {
    [
        ("bar.warp.sync", synchronize as _),
        ("shfl.sync.up.i32", shuffle::<UP> as _),
        ("shfl.sync.down.i32", shuffle::<DOWN> as _),
        ("shfl.sync.bfly.i32", shuffle::<BUTTERFLY> as _),
        ("shfl.sync.idx.i32", shuffle::<INDEX> as _),
        ("shfl.sync.up.f32", shuffle_float::<UP> as _),
        ("shfl.sync.down.f32", shuffle_float::<DOWN> as _),
        ("shfl.sync.bfly.f32", shuffle_float::<BUTTERFLY> as _),
        ("shfl.sync.idx.f32", shuffle_float::<INDEX> as _),
        ("vote.ballot.sync", ballot as _),
        ("vote.any.sync", any as _),
        ("vote.all.sync", all as _),
        ("redux.sync.add", reduce::<0> as _),
        ("redux.sync.and", reduce::<1> as _),
        ("redux.sync.or", reduce::<2> as _),
        ("redux.sync.xor", reduce::<3> as _),
        ("redux.sync.min", reduce::<4> as _),
        ("redux.sync.max", reduce::<5> as _),
        ("redux.sync.umin", reduce::<6> as _),
        ("redux.sync.umax", reduce::<7> as _),
        ("read.ptx.sreg.laneid", lane as _),
    ]
}

const UP: u8 = 0;
const DOWN: u8 = 1;
const BUTTERFLY: u8 = 2;
const INDEX: u8 = 3;

const REDUCTIONS: [fn(i32, i32) -> i32; 8] = [
    i32::wrapping_add,
    |x, y| x & y,
    |x, y| x | y,
    |x, y| x ^ y,
    i32::min,
    i32::max,
    |x, y| (x as u32).min(y as u32) as i32,
    |x, y| (x as u32).max(y as u32) as i32,
];

extern "C" fn lane() -> i32 {
    current::lane() as i32
}

fn exchange(mask: u32, value: u32) -> [Option<u32>; WARP] {
    current::exchange(mask, value.into(), false).map(|offer| offer.map(|it| it as u32))
}

/// Of these, it alone puts the lanes' accesses to memory in order.
extern "C" fn synchronize(mask: u32) {
    current::exchange(mask, 0, true);
}

/// `bounds` has the last lane of a segment in its low bits, and from bit 8 the mask of segments.
extern "C" fn shuffle<const MODE: u8>(mask: u32, own: u32, operand: i32, bounds: i32) -> u32 {
    let offers = exchange(mask, own);
    let (lane, operand, segment) = (lane(), operand & 31, bounds >> 8 & 31);
    let limit = lane & segment | bounds & 31 & !segment;
    let source = match MODE {
        UP => lane - operand,
        DOWN => lane + operand,
        BUTTERFLY => lane ^ operand,
        _ => lane & segment | operand & !segment,
    };
    let in_range = if MODE == UP { source >= limit } else { source <= limit };
    CURRENT.with_borrow_mut(|current| current.was_in_range = in_range);
    // What a lane that takes no part gives is undefined.
    if in_range { offers[source as usize].unwrap_or(u32::MAX) } else { own }
}

extern "C" fn shuffle_float<const MODE: u8>(mask: u32, own: f32, operand: i32, bounds: i32) -> f32 {
    f32::from_bits(shuffle::<MODE>(mask, own.to_bits(), operand, bounds))
}

pub extern "C" fn was_in_range() -> bool {
    CURRENT.with_borrow(|current| current.was_in_range)
}

/// LLVM defines only the lowest bit of a boolean argument.
extern "C" fn ballot(mask: u32, vote: u32) -> u32 {
    exchange(mask, vote & 1).iter().zip(0..).map(|(vote, lane)| vote.unwrap_or(0) << lane).sum()
}

extern "C" fn any(mask: u32, vote: u32) -> bool {
    ballot(mask, vote) != 0
}

extern "C" fn all(mask: u32, vote: u32) -> bool {
    !any(mask, !vote)
}

extern "C" fn reduce<const KIND: usize>(own: i32, mask: u32) -> i32 {
    let offers = exchange(mask, own as u32).into_iter().flatten();
    offers.map(|offer| offer as i32).reduce(REDUCTIONS[KIND]).unwrap_or(own)
}
