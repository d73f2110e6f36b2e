//! Strings and variants. Compiled code holds a 64-bit handle to each, and calls [`symbols`] to
//! pack tensors into one and to get them back.

mod calls;
mod tensor;
mod variant;

pub use calls::symbols;
pub use tensor::data_type;

use std::sync::{Mutex, MutexGuard, PoisonError};
use tensor::Packed;

struct Store {
    /// Handles count from 1, so that zeroed memory holds empty strings.
    strings: Vec<Vec<u8>>,
    /// Tensors on their way into a string or a variant, or out of one.
    lists: Vec<Vec<Packed>>,
}

/// How the name of each of these functions begins.
pub const PREFIX: &str = "lowerdeck_tf_";

fn store() -> MutexGuard<'static, Store> {
    static STORE: Mutex<Store> = Mutex::new(Store { strings: Vec::new(), lists: Vec::new() });
    STORE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives the handle of a new string or variant.
pub(crate) fn hold(bytes: Vec<u8>) -> u64 {
    let strings = &mut store().strings;
    strings.push(bytes);
    strings.len() as u64
}

/// Empty for a handle that stands for nothing.
fn held(handle: u64) -> Vec<u8> {
    store().strings.get((handle as usize).wrapping_sub(1)).cloned().unwrap_or_default()
}

/// The string that an element of a tensor stands for.
pub(crate) fn held_at(element: &[u8]) -> Vec<u8> {
    held(element.try_into().map_or(0, u64::from_le_bytes))
}

/// The handles that were given out up to some time.
pub(crate) struct Checkpoint(usize);

impl Checkpoint {
    pub fn now() -> Self {
        Self(store().strings.len())
    }

    /// Frees all that came after it.
    pub fn restore(&self) {
        let mut store = store();
        store.strings.truncate(self.0);
        store.lists.clear();
    }
}
