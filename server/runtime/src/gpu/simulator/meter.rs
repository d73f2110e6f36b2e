//! Counts what each warp's accesses would ask of a card's memory.
//!
//! The lanes of a warp run one after another. The nth time that each of them runs an instruction,
//! since they last waited, is one request.

use super::grid::WARP;
use lowerdeck_api::{Access, Counts};

/// Global memory moves this many bytes at a time.
const SECTOR: u32 = 32;
/// Shared memory has 32 banks, each a word wide, and serves one word of each at a time.
const WORD: u32 = 4;
const ROW: u32 = 32 * WORD;
const WIDEST: u32 = 16;
/// After so many accesses a lane lets the others catch up, which bounds the logs.
const TURN: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Instruction {
    pub place: u32,
    pub access: Access,
    pub bytes: u32,
    pub alignment: u32,
}

struct Log {
    instruction: Instruction,
    /// The low half of each address.
    lanes: [Vec<u32>; WARP],
    is_open: bool,
    counts: Counts,
}

#[derive(Default)]
pub struct Meter {
    /// Two for each instruction, since one may reach both kinds of memory.
    logs: Vec<Option<Box<Log>>>,
    open: Vec<usize>,
    thread: usize,
    in_turn: usize,
}

impl Meter {
    pub fn is_turn_over(&self) -> bool {
        self.in_turn >= TURN
    }

    #[inline]
    pub fn note(&mut self, number: usize, instruction: Instruction, address: usize) {
        let at = 2 * number + usize::from(instruction.access.is_shared());
        if at >= self.logs.len() {
            self.logs.resize_with(at + 1, || None);
        }
        let log = self.logs[at].get_or_insert_with(|| {
            let (lanes, counts) = Default::default();
            Box::new(Log { instruction, lanes, is_open: false, counts })
        });
        if !std::mem::replace(&mut log.is_open, true) {
            self.open.push(at);
        }
        log.lanes[self.thread % WARP].push(address as u32);
        self.in_turn += 1;
    }

    pub fn switch_to(&mut self, thread: usize) {
        if thread <= self.thread || thread / WARP != self.thread / WARP {
            self.settle();
        }
        (self.thread, self.in_turn) = (thread, 0);
    }

    fn settle(&mut self) {
        for at in self.open.drain(..) {
            self.logs[at].iter_mut().for_each(|log| log.settle());
        }
    }

    pub fn finish(mut self) -> impl Iterator<Item = (Instruction, Counts)> {
        self.settle();
        self.logs.into_iter().flatten().map(|log| (log.instruction, log.counts))
    }
}

impl Log {
    fn settle(&mut self) {
        let Instruction { access, bytes, alignment, .. } = self.instruction;
        // LLVM splits an access into pieces that it knows to be aligned.
        let piece = 1 << (bytes | alignment | WIDEST).trailing_zeros();
        for turn in 0..self.lanes.iter().map(Vec::len).max().unwrap_or(0) {
            for offset in (0..bytes).step_by(piece as usize) {
                let lanes: [_; WARP] = std::array::from_fn(|lane| {
                    self.lanes[lane].get(turn).map(|it| it.wrapping_add(offset))
                });
                let cost = if access.is_shared() { passes } else { sectors };
                let [transactions, fewest] = cost(&lanes, piece).map(u64::from);
                let bytes = lanes.iter().flatten().count() as u64 * u64::from(piece);
                self.counts += Counts { requests: 1, bytes, transactions, fewest };
            }
        }
        self.lanes.iter_mut().for_each(Vec::clear);
        self.is_open = false;
    }
}

/// The units of this size that the lanes touch, in order and each once.
fn units<'a>(lanes: &[Option<u32>], size: u32, room: &'a mut [u32; WARP]) -> &'a [u32] {
    let (mut count, shift) = (0, size.ilog2());
    for unit in lanes.iter().flatten().map(|address| address >> shift) {
        if count == 0 || unit > room[count - 1] {
            (room[count], count) = (unit, count + 1);
        } else if let Err(at) = room[..count].binary_search(&unit) {
            room.copy_within(at..count, at + 1);
            (room[at], count) = (unit, count + 1);
        }
    }
    &room[..count]
}

/// The sectors that a request moves, and the fewest that could hold its bytes.
fn sectors(lanes: &[Option<u32>], piece: u32) -> [u32; 2] {
    let count = |size| units(lanes, size, &mut [0; WARP]).len() as u32;
    [count(SECTOR), (count(piece) * piece).div_ceil(SECTOR)]
}

/// The passes that shared memory needs, and those that it would with no conflict. It serves
/// accesses of 8 bytes by half a warp, and those of 16 by a quarter.
fn passes(lanes: &[Option<u32>], piece: u32) -> [u32; 2] {
    let (size, room) = (piece.max(WORD), &mut [0; WARP]);
    let (banks, mut counts) = (ROW / size, [0; 2]);
    for phase in lanes.chunks(banks as usize) {
        let (mut depths, mut deepest) = ([0u8; WARP], 0);
        for unit in units(phase, size, room) {
            let depth = &mut depths[(unit & (banks - 1)) as usize];
            *depth += 1;
            deepest = u32::from(*depth).max(deepest);
        }
        counts = [counts[0] + deepest, counts[1] + deepest.min(1)];
    }
    counts
}
