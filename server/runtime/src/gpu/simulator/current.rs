//! The thread that is running: what it can see, and how it gives way.

use super::{
    grid::{WARP, name},
    memory::Memory,
    meter::Meter,
    names::Site,
    races::Clock,
};
use corosensei::Yielder;
use lowerdeck_api::Position;
use std::{cell::RefCell, collections::VecDeque, ops::Range, sync::Arc};

/// Why a thread gives way.
pub enum Pause {
    Barrier(Barrier),
    /// It offers a value to the lanes of a mask, and waits for theirs.
    Exchange {
        mask: u32,
        value: u64,
        orders_memory: bool,
    },
    /// It has run for long enough.
    Turn,
    Exit,
    /// What it did, to follow "thread 3 of block 0".
    Fault(String),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Barrier {
    pub number: u32,
    /// How many threads it waits for, if not for the whole block.
    pub count: Option<u32>,
    /// Its threads must all be at one instruction.
    pub is_aligned: bool,
}

/// A write that is a race unless it leaves these bytes as they were.
pub struct Suspect {
    pub address: usize,
    pub before: Vec<u8>,
    pub site: Site,
    pub fault: String,
}

/// A `cp.async` that has not been waited for.
#[derive(Clone)]
pub struct Transfer {
    pub to: usize,
    pub bytes: Vec<u8>,
    pub site: Site,
}

#[derive(Default)]
pub struct Current {
    pub memory: Memory,
    pub clock: Clock,
    pub meter: Meter,
    pub positions: Arc<[Option<Position>]>,
    pub grid: [u64; 3],
    pub block: [u64; 3],
    /// Its block's number and its own, in which x varies fastest.
    pub place: [u64; 2],
    /// The last instruction that it has told of.
    pub site: Site,
    pub is_watched: bool,
    pub stack: Range<usize>,
    /// What each lane offered in the exchange that has just ended.
    pub offers: [Option<u64>; WARP],
    pub was_in_range: bool,
    pub suspect: Option<Suspect>,
    /// For each thread, its groups of copies. The last is still open.
    pub transfers: Vec<VecDeque<Vec<Transfer>>>,
    pub yielder: usize,
}

thread_local!(pub static CURRENT: RefCell<Current> = RefCell::default());

impl Current {
    pub fn position(&self, place: u32) -> Option<Position> {
        *self.positions.get(place.checked_sub(1)? as usize)?
    }

    /// ` on line 3`, if that is known.
    pub fn on_line(&self, place: u32) -> String {
        self.position(place).map(|it| format!(" on line {}", it.line)).unwrap_or_default()
    }

    pub fn name(&self, [block, thread]: [u64; 2]) -> String {
        format!("thread {} of block {}", name(thread, self.block), name(block, self.grid))
    }

    /// Call it once the last write has been made.
    #[inline]
    pub fn judge_suspect(&mut self) -> Result<(), String> {
        let Some(Suspect { address, before, site, fault }) = self.suspect.take() else {
            return Ok(());
        };
        // SAFETY: the bytes were checked, and this thread has done nothing but write them since.
        if before == unsafe { std::slice::from_raw_parts(address as *const u8, before.len()) } {
            return Ok(());
        }
        self.site = site;
        Err(fault)
    }
}

/// Gives way to the other threads. After `Exit` or `Fault`, it does not return.
pub fn pause(why: Pause) {
    let yielder = CURRENT.with_borrow(|current| current.yielder);
    // SAFETY: the running thread put its yielder there, which lives as long as the thread does.
    unsafe { &*(yielder as *const Yielder<(), Pause>) }.suspend(why);
    CURRENT.with_borrow_mut(|current| current.yielder = yielder);
}

pub fn lane() -> usize {
    CURRENT.with_borrow(|current| current.place[1] as usize % WARP)
}

pub fn exchange(mask: u32, value: u64, orders_memory: bool) -> [Option<u64>; WARP] {
    pause(Pause::Exchange { mask, value, orders_memory });
    CURRENT.with_borrow(|current| current.offers)
}
