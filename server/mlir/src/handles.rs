//! Handles to a module's ops, blocks and values. They are `Copy`, and cannot reach freed memory.
//!
//! An op that we erase is not freed: see `erasing`. What does free ops is upstream's code at work
//! on a module, and the module's own end. Each of those begins a new era of that module, and a
//! handle from an earlier era panics when it is used. Only the handle of the module itself lasts
//! from one era to the next.

use mlir_sys::{self as sys, MlirBlock, MlirModule, MlirOperation, MlirValue};
use std::{
    cell::Cell,
    hash::{Hash, Hasher},
};

/// The era of a module that has been dropped.
const GONE: u64 = u64::MAX;

/// What outlives a module, to tell its handles so.
struct Home {
    root: MlirOperation,
    era: Cell<u64>,
}

/// Vouches for a handle, while its module is still in this era.
#[derive(Clone, Copy)]
pub(crate) struct Stamp {
    home: &'static Home,
    era: u64,
}

impl Stamp {
    fn checked(self) -> Self {
        assert!(
            self.era == self.home.era.get(),
            "a handle is used after its op may have been freed"
        );
        self
    }

    /// Each of these takes what MLIR has just given for something with this stamp.
    pub fn op(self, raw: MlirOperation) -> Op {
        Op { raw, stamp: self }
    }

    pub fn block(self, raw: MlirBlock) -> Block {
        Block { raw, stamp: self }
    }

    pub fn value(self, raw: MlirValue) -> Value {
        Value { raw, stamp: self }
    }
}

/// Owns a `builtin.module`.
pub struct Module {
    raw: MlirModule,
    home: &'static Home,
}

impl Module {
    /// # Safety
    /// The module is live, and nothing else owns it.
    pub(crate) unsafe fn from_raw(raw: MlirModule) -> Self {
        // SAFETY: as the caller promises.
        let root = unsafe { sys::mlirModuleGetOperation(raw) };
        Self { raw, home: Box::leak(Box::new(Home { root, era: Cell::new(0) })) }
    }

    pub(crate) fn raw(&self) -> MlirModule {
        self.raw
    }

    /// For a callee that frees it.
    pub(crate) fn into_raw(self) -> MlirModule {
        self.home.era.set(GONE);
        std::mem::ManuallyDrop::new(self).raw
    }

    pub fn root(&self) -> Op {
        Stamp { home: self.home, era: self.home.era.get() }.op(self.home.root)
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        self.home.era.set(GONE);
        // SAFETY: we own it, and no handle reaches it any more.
        unsafe { sys::mlirModuleDestroy(self.raw) }
    }
}

#[derive(Clone, Copy)]
pub struct Op {
    raw: MlirOperation,
    stamp: Stamp,
}

impl Op {
    pub(crate) fn stamp(self) -> Stamp {
        let (home, era) = (self.stamp.home, self.stamp.home.era.get());
        if self.raw.ptr == home.root.ptr && era != GONE {
            return Stamp { home, era };
        }
        self.stamp.checked()
    }

    /// For a call that frees no op.
    pub fn raw(self) -> MlirOperation {
        self.stamp();
        self.raw
    }

    /// For a call that may free any op inside the module.
    pub(crate) fn hand_over<T>(self, call: impl FnOnce(MlirOperation) -> T) -> T {
        let raw = self.raw();
        // Before, in case of a crash; and after, for the handles that a callback was given.
        self.end_era();
        let result = call(raw);
        self.end_era();
        result
    }

    pub(crate) fn end_era(self) {
        self.stamp.home.era.update(|era| era.saturating_add(1));
    }
}

#[derive(Clone, Copy)]
pub struct Block {
    raw: MlirBlock,
    stamp: Stamp,
}

#[derive(Clone, Copy)]
pub struct Value {
    raw: MlirValue,
    stamp: Stamp,
}

macro_rules! checked_access {
    ($($handle:ty: $raw:ty),*) => {$(
        impl $handle {
            pub(crate) fn stamp(self) -> Stamp {
                self.stamp.checked()
            }

            pub(crate) fn raw(self) -> $raw {
                self.stamp();
                self.raw
            }
        }
    )*};
}

checked_access!(Block: MlirBlock, Value: MlirValue);

/// Comparing reads no op, so a handle of any era may be a key.
macro_rules! by_address {
    ($($handle:ty),*) => {$(
        impl PartialEq for $handle {
            fn eq(&self, other: &Self) -> bool {
                self.raw.ptr == other.raw.ptr
            }
        }

        impl Eq for $handle {}

        impl Hash for $handle {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.raw.ptr.hash(state);
            }
        }
    )*};
}

by_address!(Op, Block, Value);
