//! The buffers that a twin knows. A pointer's shadow is the [`Block`] that it was derived from, so
//! an access is held to that block however far it strays, and also after its memory is reused.

#![allow(unsafe_code)]

use super::{origins::UNWRITTEN, sites::Site};
use crate::{
    descriptor::GLOBAL,
    fault::{Fault, raise},
};
use std::{
    collections::{BTreeMap, VecDeque},
    sync::{
        LazyLock, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

/// What `memref.alloc` may ask for with no padding.
const ALIGNMENT: usize = 64;
/// Freed memory is held back from reuse up to this much, since a pointer that was kept in memory is
/// known only by its address.
const HELD_BYTES: usize = 64 << 20;
/// A pointer to a block that ended longer ago than this many has a stale shadow.
const REMEMBERED: usize = 1 << 18;
const PAGE: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Heap,
    /// The simulated GPU's, which allocates and frees it. Unless the host may reach it too, it
    /// says that it has no room, so that each access is looked at.
    Device,
    Stack,
    Global,
    Constant,
    /// Its number, from 1.
    Argument(usize),
    /// The memory of a library, which is not checked.
    Foreign,
    Null,
    /// The pointer is itself a bad value, with this tag.
    Bad(u8),
}

/// The twin's code reads the first four fields.
#[repr(C)]
pub struct Block {
    pub start: usize,
    /// Its size, or zero once it has ended.
    pub readable: AtomicUsize,
    pub writable: AtomicUsize,
    /// A byte for each of its own.
    pub shadow: usize,
    pub size: usize,
    pub kind: Kind,
    pub made: Site,
    pub ended: OnceLock<Site>,
}

pub type BlockRef = &'static Block;

/// The stack blocks of one call.
pub type Frame = Option<Box<Vec<BlockRef>>>;

#[derive(Default)]
struct Known {
    by_start: BTreeMap<usize, BlockRef>,
    /// Freed blocks whose memory is held back, oldest first.
    held: VecDeque<BlockRef>,
    held_bytes: usize,
    retired: VecDeque<BlockRef>,
}

fn known() -> MutexGuard<'static, Known> {
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Block {
    const fn empty(kind: Kind) -> Self {
        let (readable, writable) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let made = Site::NOWHERE;
        Self {
            start: 0,
            readable,
            writable,
            shadow: 0,
            size: 0,
            kind,
            made,
            ended: OnceLock::new(),
        }
    }

    pub fn bad(tag: u8) -> BlockRef {
        static ALL: LazyLock<Vec<Block>> =
            LazyLock::new(|| (0..=u8::MAX).map(|tag| Block::empty(Kind::Bad(tag))).collect());
        &ALL[usize::from(tag)]
    }

    pub fn name(&self) -> String {
        match self.kind {
            Kind::Argument(number) => format!("input {number}"),
            Kind::Constant => "a constant".into(),
            _ => self.made.buffer(),
        }
    }

    pub fn is_the_devices_alone(&self) -> bool {
        self.kind == Kind::Device && self.readable.load(Relaxed) == 0 && self.ended.get().is_none()
    }

    pub fn set_shadow(&self, tag: u8) {
        let size =
            if self.is_the_devices_alone() { self.size } else { self.readable.load(Relaxed) };
        // SAFETY: the shadow has as many bytes as may be read.
        unsafe { (self.shadow as *mut u8).write_bytes(tag, size) }
    }

    fn end(&self, site: Site) {
        if self.ended.set(site).is_ok() {
            self.readable.store(0, Relaxed);
            self.writable.store(0, Relaxed);
            // SAFETY: it is from `calloc`, and no access reaches it from now on.
            unsafe { libc::free(self.shadow as *mut _) }
        }
    }
}

impl Known {
    /// A pointer may stand just past its block.
    fn find(&self, at: usize) -> Option<BlockRef> {
        let (_, &block) = self.by_start.range(..=at).next_back()?;
        (at - block.start <= block.size).then_some(block)
    }

    fn add(&mut self, start: usize, size: usize, kind: Kind, made: Site) -> BlockRef {
        // SAFETY: any size is allowed.
        let shadow = obtained(unsafe { libc::calloc(size.max(1), 1) } as usize, size);
        let readable = size.into();
        let writable = if kind == Kind::Constant { 0 } else { size }.into();
        let block = Block { start, readable, writable, shadow, size, made, ..Block::empty(kind) };
        let block = Box::leak(Box::new(block));
        // One of no size may share its address with another.
        if size > 0 || kind == Kind::Heap {
            // A scope may have given its stack back, for others to take.
            while let Some((&other, _)) = (self.by_start.range(..start + size).next_back())
                .filter(|(_, other)| other.start + other.size > start)
            {
                self.by_start.remove(&other);
            }
            self.by_start.insert(start, block);
        }
        block
    }

    fn retire(&mut self, block: BlockRef) {
        if self.by_start.get(&block.start).is_some_and(|&it| std::ptr::eq(it, block)) {
            self.by_start.remove(&block.start);
        }
        self.retired.push_back(block);
        if self.retired.len() > REMEMBERED
            && let Some(oldest) = self.retired.pop_front()
        {
            // SAFETY: it was leaked from a box, and is retired once. Only a twin that goes on to
            // use it after its end still looks at it, and the sandbox holds that one.
            drop(unsafe { Box::from_raw(std::ptr::from_ref(oldest).cast_mut()) });
        }
    }
}

fn obtained(address: usize, bytes: usize) -> usize {
    if address == 0 { raise(Fault::OutOfMemory { bytes }) } else { address }
}

pub fn admit_argument(start: usize, size: usize, number: usize) {
    known().add(start, size, Kind::Argument(number), Site::NOWHERE);
}

/// The block of a pointer. `shadow` is absent if the pointer came from outside, or from memory.
pub extern "C" fn find(shadow: Option<BlockRef>, at: usize) -> BlockRef {
    static NULL: Block = Block::empty(Kind::Null);
    static FOREIGN: Block = Block::empty(Kind::Foreign);
    shadow.or_else(|| known().find(at)).unwrap_or(if at < PAGE { &NULL } else { &FOREIGN })
}

/// `contents` is a tag.
pub extern "C" fn global(at: usize, size: usize, is_constant: usize, contents: usize) -> BlockRef {
    let mut known = known();
    known.by_start.get(&at).copied().filter(|_| size > 0).unwrap_or_else(|| {
        let kind = if is_constant == 0 { Kind::Global } else { Kind::Constant };
        let block = known.add(at, size, kind, Site::NOWHERE);
        if contents != 0 {
            block.set_shadow(contents as u8);
        }
        block
    })
}

pub extern "C" fn allocate(size: usize, alignment: usize, is_zeroed: usize, site: Site) -> usize {
    // The spare byte keeps a pointer just past this block out of the next.
    // SAFETY: a bad size or alignment only gives null.
    let start = unsafe { libc::memalign(alignment.max(ALIGNMENT), size.saturating_add(1)) };
    let block = known().add(obtained(start as usize, size), size, Kind::Heap, site);
    match is_zeroed {
        0 => block.set_shadow(UNWRITTEN),
        // SAFETY: the block has that size.
        _ => unsafe { start.write_bytes(0, size) },
    }
    block.start
}

pub extern "C" fn admit(at: usize, size: usize, is_shared: usize, site: Site) -> BlockRef {
    let block = known().add(at, size, Kind::Device, site);
    block.set_shadow(UNWRITTEN);
    if is_shared as u8 == 0 {
        [&block.readable, &block.writable].iter().for_each(|it| it.store(0, Relaxed));
    }
    block
}

pub extern "C" fn free(block: BlockRef, at: usize, site: Site) {
    let stop = |what: String| site.stop(format!("{} frees {what}.", site.op()));
    match (block.kind, block.ended.get()) {
        _ if at == GLOBAL => stop("a global, or a buffer on the stack".into()),
        (Kind::Null | Kind::Foreign | Kind::Bad(_), _) => return,
        (Kind::Stack, _) => stop(format!("{}, which is on the stack", block.name())),
        (Kind::Global | Kind::Constant, _) => stop(block.name()),
        (_, Some(first)) => stop(format!("{} again, after {}", block.name(), first.cite())),
        _ if at != block.start => stop(format!("an address inside {}", block.name())),
        _ => block.end(site),
    }
    let mut known = known();
    if block.kind == Kind::Device {
        known.retire(block);
    } else if block.kind == Kind::Heap {
        known.held.push_back(block);
        known.held_bytes += block.size + size_of::<Block>();
        while known.held_bytes > HELD_BYTES
            && let Some(oldest) = known.held.pop_front()
        {
            known.held_bytes -= oldest.size + size_of::<Block>();
            // SAFETY: it is from `allocate`, and leaves the list once.
            unsafe { libc::free(oldest.start as *mut _) };
            known.retire(oldest);
        }
    }
}

pub extern "C" fn push(frame: &mut Frame, at: usize, size: usize, site: Site) -> BlockRef {
    let mut known = known();
    // A scope in a loop takes the same stack in each turn.
    let again = known.by_start.get(&at).copied().filter(|it| (it.size, it.made) == (size, site));
    let block = again.unwrap_or_else(|| {
        let block = known.add(at, size, Kind::Stack, site);
        frame.get_or_insert_default().push(block);
        block
    });
    block.set_shadow(UNWRITTEN);
    block
}

pub extern "C" fn leave(frame: &mut Frame, site: Site) {
    let mut known = known();
    for block in frame.take().into_iter().flat_map(|blocks| *blocks) {
        block.end(site);
        known.retire(block);
    }
}
