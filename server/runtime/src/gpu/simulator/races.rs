//! Finds two accesses to one byte that nothing puts in order, of which one is a write.
//!
//! Each byte remembers its last write and two reads. The answer does not depend on the order in
//! which the simulator happens to run the threads.

use super::grid::WARP;

/// The widest access.
const MAX_GRAIN: usize = 16;
const THREAD_BITS: u32 = 10;
const PLACE_SHIFT: u32 = THREAD_BITS + 1;

/// Who made an access, and when. The default is of one that never was.
#[derive(Clone, Copy, Default)]
pub struct Stamp {
    time: u32,
    who: u32,
}

impl Stamp {
    pub fn thread(self) -> usize {
        self.who as usize % (1 << THREAD_BITS)
    }

    fn is_atomic(self) -> bool {
        self.who >> THREAD_BITS & 1 == 1
    }

    pub fn place(self) -> u32 {
        self.who >> PLACE_SHIFT
    }
}

/// Time moves on at each event that orders accesses.
#[derive(Default)]
pub struct Clock {
    now: u32,
    launch: u32,
    /// When each block of the launch began, and when it last published its writes with a fence.
    blocks: Vec<[u32; 2]>,
    block: u32,
    barrier: u32,
    /// For each thread of the block and each lane of its warp, when the two last met.
    met: Vec<[u32; WARP]>,
    /// When each thread last read what another had written atomically.
    acquired: Vec<u32>,
    /// When a thread of the block first did, if one has.
    first_acquired: Option<u32>,
}

impl Clock {
    fn tick(&mut self) -> u32 {
        self.now += 1;
        self.now
    }

    pub fn begin_launch(&mut self, threads: usize) {
        self.launch = self.tick();
        self.blocks.clear();
        self.met.resize(threads, [0; WARP]);
        self.acquired.resize(threads, 0);
    }

    pub fn begin_block(&mut self) {
        (self.block, self.first_acquired) = (self.tick(), None);
        self.blocks.push([self.block, 0]);
    }

    pub fn pass_barrier(&mut self) {
        self.barrier = self.tick();
    }

    /// These threads of one warp have waited for each other.
    pub fn meet(&mut self, threads: &[usize]) {
        let (now, mut known) = (self.tick(), [0; WARP]);
        for &thread in threads {
            known.iter_mut().zip(self.met[thread]).for_each(|(all, own)| *all = own.max(*all));
            known[thread % WARP] = now;
        }
        threads.iter().for_each(|&thread| self.met[thread] = known);
    }

    pub fn fence(&mut self) {
        let now = self.tick();
        self.blocks.last_mut().into_iter().for_each(|block| block[1] = now);
    }

    pub fn stamp(&self, thread: usize, is_atomic: bool, place: u32) -> Stamp {
        let place = if place >> (32 - PLACE_SHIFT) == 0 { place } else { 0 };
        let who = thread as u32 | u32::from(is_atomic) << THREAD_BITS | place << PLACE_SHIFT;
        Stamp { time: self.now, who }
    }

    /// Of an access of this launch.
    pub fn block_of(&self, stamp: Stamp) -> usize {
        self.blocks.partition_point(|&[start, _]| start <= stamp.time) - 1
    }

    /// Each block has shared memory of its own, though all have it at one address.
    #[inline]
    fn orders(&self, earlier: Stamp, thread: usize, is_shared: bool) -> bool {
        let (time, other) = (earlier.time, earlier.thread());
        let is_plain = match time < self.block {
            true => is_shared || time < self.launch,
            false => {
                time < self.barrier
                    || other == thread
                    || (other / WARP == thread / WARP && time < self.met[thread][other % WARP])
            }
        };
        is_plain || self.first_acquired.is_some_and(|at| self.is_published(earlier, thread, at))
    }

    /// It does not ask through which flag, and so may miss a race in code that has such a flag.
    fn is_published(&self, earlier: Stamp, thread: usize, first_acquired: u32) -> bool {
        (self.acquired[thread] >= self.block || first_acquired < self.barrier)
            && earlier.time < self.blocks[self.block_of(earlier)][1]
    }

    fn acquire(&mut self, thread: usize) {
        self.acquired[thread] = self.now;
        self.first_acquired.get_or_insert(self.now);
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    write: Stamp,
    reads: [Stamp; 2],
}

/// The earlier of the two accesses.
pub struct Rival {
    pub stamp: Stamp,
    pub wrote: bool,
}

/// The history of one region of memory, in cells as wide as its narrowest access.
pub struct History {
    bytes: usize,
    is_shared: bool,
    shift: u32,
    cells: Vec<Cell>,
}

impl History {
    pub fn new(bytes: usize, is_shared: bool) -> Self {
        Self { bytes, is_shared, shift: MAX_GRAIN.ilog2() + 1, cells: Vec::new() }
    }

    #[cold]
    fn refine(&mut self, shift: u32) {
        let old = |at: usize| self.cells.get(at >> (self.shift - shift)).copied();
        let cells = (0..self.bytes.div_ceil(1 << shift)).map(|at| old(at).unwrap_or_default());
        (self.cells, self.shift) = (cells.collect(), shift);
    }

    #[inline]
    pub fn note(
        &mut self,
        clock: &mut Clock,
        [offset, bytes]: [usize; 2],
        own: Stamp,
        writes: bool,
    ) -> Option<Rival> {
        let shift = (offset | bytes | MAX_GRAIN).trailing_zeros();
        if shift < self.shift {
            self.refine(shift);
        }
        let (thread, is_shared, mut rival) = (own.thread(), self.is_shared, None);
        for cell in &mut self.cells[offset >> self.shift..(offset + bytes) >> self.shift] {
            let is_open = |it: &Stamp| !clock.orders(*it, thread, is_shared);
            let races = |it: &Stamp| is_open(it) && !(it.is_atomic() && own.is_atomic());
            let (write, reads) = (cell.write, cell.reads);
            if races(&write) {
                rival = Some(Rival { stamp: write, wrote: true });
            }
            if writes {
                let read = reads.into_iter().find(races).map(|stamp| Rival { stamp, wrote: false });
                (rival, cell.write) = (rival.or(read), own);
            } else {
                // A write that comes after this read also comes after any that is before it.
                cell.reads[usize::from(is_open(&reads[0]))] = own;
            }
            if own.is_atomic() && write.is_atomic() && is_open(&write) {
                clock.acquire(thread);
            }
        }
        rival
    }
}
