//! Reads and writes: each is held to its block, and is given the shadow of its bytes.

#![allow(unsafe_code)]

use super::{
    blocks::{self, Block, BlockRef, Kind},
    origins::{self, Cause, UNWRITTEN},
    sites::Site,
};
use crate::side;
use std::{cell::RefCell, slice, sync::atomic::Ordering::Relaxed};

/// Descriptors and lists of arguments are smaller than this.
const MAY_HOLD_POINTERS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Reads,
    Writes,
}

/// The shadow of the bytes at an address; nothing if they are not checked. The site's detail is the
/// size of an element.
pub fn reach(
    block: &Block,
    at: usize,
    bytes: usize,
    way: Way,
    site: Site,
) -> Option<&'static mut [u8]> {
    let offset = at.wrapping_sub(block.start);
    let room = if way == Way::Reads { &block.readable } else { &block.writable }.load(Relaxed);
    let is_remote = room == 0 && block.is_the_devices_alone();
    let room = if is_remote && side::is_device() { block.size } else { room };
    if offset < room && bytes <= room - offset {
        // SAFETY: a live block's shadow is as long as the block.
        return Some(unsafe { slice::from_raw_parts_mut((block.shadow + offset) as _, bytes) });
    }
    if block.kind == Kind::Foreign || bytes == 0 {
        return None;
    }
    let verb = if way == Way::Reads { "reads" } else { "writes" };
    let name = block.name();
    if is_remote && !side::is_device() {
        let fault = format!(
            "{name} on the host, but it is in the device's memory. Copy it with `gpu.memcpy`, or allocate it as `host_shared`."
        );
        match site == Site::NOWHERE {
            true => block.made.stop(format!("The caller {verb} {fault}")),
            false => site.stop(format!("{} {verb} {fault}", site.op())),
        }
    }
    let what = match (block.kind, block.ended.get()) {
        (Kind::Bad(tag), _) => {
            origins::blame(tag, &format!("the address in {}", site.cite()), site)
        }
        (Kind::Null, _) => "through a null pointer".into(),
        (Kind::Stack, Some(end)) => format!("{name}, whose stack was given up by {}", end.cite()),
        (_, Some(end)) => format!("{name} after it was freed, by {}", end.cite()),
        (Kind::Constant, _) if way == Way::Writes => "to a constant".into(),
        _ => {
            let element = site.detail().max(1);
            let index = |offset: usize| (offset as isize).div_euclid(element as isize);
            let (first, last) = (index(offset), index(offset.wrapping_add(bytes - 1)));
            let indices = match (element, first == last) {
                (1, false) => format!("bytes {first} to {last}"),
                (_, false) => format!("indices {first} to {last}"),
                (_, true) => format!("index {first}"),
            };
            format!("out of bounds: {indices} of {}, in {name}", block.size / element)
        }
    };
    site.stop(format!("{} {verb} {what}.", site.op()))
}

/// Fills `into` with the shadow of what a read gives.
fn read_into(into: &mut [u8], block: &Block, at: usize, site: Site) {
    let Some(shadow) = reach(block, at, into.len(), Way::Reads, site) else { return into.fill(0) };
    into.copy_from_slice(shadow);
    if let Some(first) = into.iter().position(|&tag| tag == UNWRITTEN) {
        let element = (at - block.start + first) / site.detail().max(1);
        let own = origins::tag(site, Cause::Unwritten { element, made: block.made });
        into.iter_mut().filter(|tag| **tag == UNWRITTEN).for_each(|tag| *tag = own);
    }
}

/// It lasts until the thread's next access.
fn scratch(bytes: usize, fill: impl FnOnce(&mut [u8])) -> *mut u8 {
    thread_local!(static SCRATCH: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
    SCRATCH.with_borrow_mut(|scratch| {
        scratch.resize(bytes, 0);
        fill(scratch);
        scratch.as_mut_ptr()
    })
}

/// Gives where to read the value's shadow.
pub extern "C" fn read(block: BlockRef, at: usize, bytes: usize, site: Site) -> *mut u8 {
    scratch(bytes, |into| read_into(into, block, at, site))
}

/// Gives where to write the value's shadow.
pub extern "C" fn write(block: BlockRef, at: usize, bytes: usize, site: Site) -> *mut u8 {
    let shadow = reach(block, at, bytes, Way::Writes, site);
    shadow.map_or_else(|| scratch(bytes, |_| ()), <[u8]>::as_mut_ptr)
}

/// A masked access, with an address for each lane, or zero for one that is off. If they are packed,
/// each has the first one's. `shadows` has those of the value to be written, or of what a read
/// leaves in the lanes that are off.
pub unsafe extern "C" fn lanes<const WRITES: bool>(
    block: Option<BlockRef>,
    addresses: *const usize,
    shadows: *mut u8,
    count: usize,
    is_packed: usize,
    site: Site,
) {
    // SAFETY: the twin has put that many of each on its stack.
    let (addresses, shadows) = unsafe {
        let shadows = slice::from_raw_parts_mut(shadows, count * site.detail());
        (slice::from_raw_parts(addresses, count), shadows.chunks_exact_mut(site.detail()))
    };
    let on = addresses.iter().zip(shadows).filter(|(at, _)| **at != 0);
    for (before, (at, lane)) in on.enumerate() {
        let at = at + is_packed * before * lane.len();
        let block = blocks::find(block, at);
        if !WRITES {
            read_into(lane, block, at, site);
        } else if let Some(shadow) = reach(block, at, lane.len(), Way::Writes, site) {
            shadow.copy_from_slice(lane);
        }
    }
}

/// Comes before a `memmove`. What was never written stays so in its copy.
pub extern "C" fn copy(
    target: BlockRef,
    to: usize,
    source: BlockRef,
    from: usize,
    bytes: usize,
    site: Site,
) {
    let from = reach(source, from, bytes, Way::Reads, site).map(|shadow| shadow.as_ptr());
    match (reach(target, to, bytes, Way::Writes, site), from) {
        // SAFETY: both have that many bytes.
        (Some(to), Some(from)) => unsafe { to.as_mut_ptr().copy_from(from, bytes) },
        (Some(to), None) => to.fill(0),
        (None, _) => {}
    }
}

/// Comes before a copy that the device makes.
pub extern "C" fn transfer(
    target: BlockRef,
    to: usize,
    source: BlockRef,
    from: usize,
    bytes: usize,
    site: Site,
) {
    side::as_device(|| copy(target, to, source, from, bytes, site));
}

/// Comes before a `memset`.
pub extern "C" fn fill(block: BlockRef, at: usize, bytes: usize, tag: usize, site: Site) {
    reach(block, at, bytes, Way::Writes, site).into_iter().for_each(|it| it.fill(tag as u8));
}

pub extern "C" fn reallocate(old: BlockRef, at: usize, size: usize, site: Site) -> usize {
    if old.kind == Kind::Foreign {
        // SAFETY: the program's own call, passed on.
        return unsafe { libc::realloc(at as *mut _, size) } as usize;
    }
    let (start, kept) = (blocks::allocate(size, 0, 0, site), size.min(old.size));
    copy(blocks::find(None, start), start, old, at, kept, site);
    // SAFETY: `copy` has seen that both have that many bytes.
    unsafe { libc::memcpy(start as *mut _, at as *const _, kept) };
    blocks::free(old, at, site);
    start
}

/// Code with no checks is given this block, and may write it, or those that it points to.
pub extern "C" fn expose(block: BlockRef) {
    let mut found = vec![block];
    let mut next = 0;
    while let Some(&block) = found.get(next) {
        next += 1;
        let size = block.writable.load(Relaxed);
        if size > 0 || block.is_the_devices_alone() {
            block.set_shadow(0);
        }
        let words = if size <= MAY_HOLD_POINTERS { size / size_of::<usize>() } else { 0 };
        for index in 0..words {
            // SAFETY: the word is inside a live block.
            let word = unsafe { (block.start as *const usize).add(index).read_unaligned() };
            let other = blocks::find(None, word);
            if !found.iter().any(|&it| std::ptr::eq(it, other)) {
                found.push(other);
            }
        }
    }
}
