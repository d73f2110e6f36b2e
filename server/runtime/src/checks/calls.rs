//! Carries the shadows of arguments and results across calls, whose types stay as they are.
//!
//! A caller sends under its callee's address, and a callee under the next address. Code with no
//! checks sends nothing, so what comes from there is taken to be good.

use std::cell::{Cell, UnsafeCell};

/// What does not fit is taken to be good.
pub const CHANNEL_BYTES: usize = 1 << 14;
/// Before this, a byte tells whether anything was sent.
pub const CHANNEL_START: usize = 8;

static NOTHING: [u8; CHANNEL_BYTES] = [0; CHANNEL_BYTES];

thread_local! {
    static KEY: Cell<usize> = const { Cell::new(0) };
    static CHANNEL: Box<UnsafeCell<[u8; CHANNEL_BYTES]>> = Box::new([1; CHANNEL_BYTES].into());
}

fn channel() -> *mut u8 {
    CHANNEL.with(|channel| channel.get().cast())
}

/// Gives where to write the shadows.
pub extern "C" fn send(key: usize) -> *mut u8 {
    KEY.set(key);
    channel()
}

/// Gives where to read them.
pub extern "C" fn receive(key: usize) -> *const u8 {
    if KEY.replace(0) == key { channel() } else { NOTHING.as_ptr() }
}
