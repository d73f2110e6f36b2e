//! Whether this thread is doing the host's work or the simulated GPU's.

use std::cell::Cell;

thread_local!(static IS_DEVICE: Cell<bool> = const { Cell::new(false) });

pub fn is_device() -> bool {
    IS_DEVICE.get()
}

pub fn as_device<T>(work: impl FnOnce() -> T) -> T {
    let before = IS_DEVICE.replace(true);
    let done = work();
    IS_DEVICE.set(before);
    done
}
