//! `cp.async`: a copy from global to shared memory that lands only when its thread waits for it.

use super::{
    access::access,
    current::{CURRENT, Transfer},
    names::Way,
};
use std::collections::VecDeque;

#[rustfmt::skip]
pub fn intrinsics() -> [(&'static str, *const ()); 11] {
    [
        ("cp.async.ca.shared.global.4", whole::<4> as _),
        ("cp.async.ca.shared.global.8", whole::<8> as _),
        ("cp.async.ca.shared.global.16", whole::<16> as _),
        ("cp.async.cg.shared.global.16", whole::<16> as _),
        ("cp.async.ca.shared.global.4.s", start::<4> as _),
        ("cp.async.ca.shared.global.8.s", start::<8> as _),
        ("cp.async.ca.shared.global.16.s", start::<16> as _),
        ("cp.async.cg.shared.global.16.s", start::<16> as _),
        ("cp.async.commit.group", commit as _),
        ("cp.async.wait.group", wait as _),
        ("cp.async.wait.all", wait_for_all as _),
    ]
}

fn with_groups<T>(work: impl FnOnce(&mut VecDeque<Vec<Transfer>>) -> T) -> T {
    CURRENT.with_borrow_mut(|current| {
        let threads = current.block.iter().product::<u64>() as usize;
        current.transfers.resize_with(threads, || [Vec::new()].into());
        work(&mut current.transfers[current.place[1] as usize])
    })
}

extern "C" fn whole<const BYTES: usize>(to: usize, from: usize) {
    start::<BYTES>(to, from, BYTES as u32);
}

/// Past the bytes that it reads, it writes zeros.
extern "C" fn start<const BYTES: usize>(to: usize, from: usize, read: u32) {
    let (site, read) = (CURRENT.with_borrow(|it| it.site), BYTES.min(read as usize));
    access(from, read, BYTES, Way::READS, site);
    let mut bytes = vec![0; BYTES];
    // SAFETY: those bytes have just been checked.
    (0..read).for_each(|at| bytes[at] = unsafe { *((from + at) as *const u8) });
    with_groups(|groups| groups.back_mut().map(|it| it.push(Transfer { to, bytes, site })));
}

extern "C" fn commit() {
    with_groups(|groups| groups.push_back(Vec::new()));
}

extern "C" fn wait(may_remain: u32) {
    let is_due = |groups: &VecDeque<_>| groups.len() - 1 > may_remain as usize;
    while let Some(group) = with_groups(|it| is_due(it).then(|| it.pop_front())?) {
        for Transfer { to, bytes, site } in group {
            access(to, bytes.len(), bytes.len(), Way::writes(bytes.len()), site);
            // SAFETY: as above.
            unsafe { (to as *mut u8).copy_from(bytes.as_ptr(), bytes.len()) };
        }
    }
}

extern "C" fn wait_for_all() {
    commit();
    wait(0);
}
